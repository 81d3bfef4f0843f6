// The launcher's own module. It uses the same interfaces as any other, where the set has them.
#include <graft/graft.h>

GFT_MODULE(launcher, uses(json), uses(json_edit), uses(platform), uses(sets), uses(types),
           optional(renderer), optional(resource), optional(scene), optional(ecs),
           optional(animation));
