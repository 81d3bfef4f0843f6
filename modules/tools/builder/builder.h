// The builder's settings and state.
#ifndef BUILDER_H
#define BUILDER_H

#include <graft/array.h>
#include <graft/module.h>
#include <graft/platform.h>

// Paths are relative to the set's folder, which is also where the commands run.
GFT_SETTINGS(builder_settings, settings,
    (array(gft_name), sources), // folders and files to watch
    (gft_name, cmake), // the build folder of the CMake project in the set's folder
    // Applies when the project is first configured, or at each build with a multi-config generator.
    (gft_name, build_type, {"Debug"}),
    (bool, optimise, true), // a Debug build, lightly; a debugger does better without
    (array(gft_name), command)); // or any other program, with its arguments

GFT_STATE(builder_state, builder,
    (gft_name, folder),
    (array(gft_name), watched),
    (array(gft_name), changed), // since the last build began
    (foreign(gft_process), process),
    (foreign(gft_claim), claim), // on the folder, during a build
    (bool, configuring), // the process is CMake's configure step, which the build follows
    (bool, wanted),
    (uint64_t, started),
    (uint64_t, ended),
    (uint64_t, settings_hash), // of what the last build was made with
    (uint64_t, fingerprint),   // of the sources when it began; 0 in a run with no supervisor
    (array(uint8_t), output),
    (text(4096), errors), // of the last build, if it failed
    (bool, errors_shown));

// Starts the next step of a build: CMake's configure step if that is due, or the build itself.
gft_process *builder_start_step(gft_error *error);

// A number that changes when a watched source does, and is the same in every process. Never 0.
uint64_t builder_fingerprint_sources(void);

// Filters a build's output in place, leaving only the compiler's messages.
void builder_filter_output(char *output);

#endif
