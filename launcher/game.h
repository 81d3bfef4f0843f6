// What several commands do with a user's game: build it, and use its modules on one of its files.
#ifndef LAUNCHER_GAME_H
#define LAUNCHER_GAME_H

#include "commands.h"

// The set that a command takes if it is given none: the working directory's, or else `kit`.
const char *game_here(void);

// Starts a runtime in which only the set's builder runs, so that its libraries are built and are
// found where they were built. NULL if it cannot start, or the build fails.
gft_runtime *game_build(const char *set, gft_options options, gft_log_level log_level,
                        gft_error *error);
// The same, for a caller that has no use for the runtime.
bool game_build_only(const char *set, gft_options options, gft_log_level log_level,
                     gft_error *error);
// False, with the cause, if the running set's build or one of its modules has failed.
bool game_is_sound(gft_error *error);

// Starts the set that has every built-in loader. NULL on failure.
gft_runtime *game_open_loaders(gft_error *error);
// Whether a game's modules can have a say in the file. They have none in a model, a picture, a
// sound or a font, so looking at one from elsewhere never runs code that came with it. It needs the
// loaders.
bool game_concerns(const char *file);

// The settings that keep a game's own first scene out, and make its components count.
extern const char *const game_overrides[2];

#endif
