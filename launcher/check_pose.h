// Measures a model in a pose, for `check --clip`.
#ifndef LAUNCHER_CHECK_POSE_H
#define LAUNCHER_CHECK_POSE_H

#include <graft/model.h>

// `clip` is a name, or an index in digits. A null model stands for a file of another kind. It needs
// a runtime of the check set.
bool check_pose(gft_model model, const char *clip, float time, gft_box *bounds, gft_error *error);

#endif
