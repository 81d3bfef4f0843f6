// The builder's settings and state.
#ifndef BUILDER_H
#define BUILDER_H

#include <graft/array.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/sets.h>
#include <graft/types.h>

// Paths are relative to the file that gives them, whose folder is also where its command runs.
GFT_SETTINGS(builder_settings, settings,
    (array(gft_name), sources) help("The folders and files to watch"),
    (gft_name, cmake) help("The build folder of the CMake project beside the set"),
    (gft_name, build_type, {"Debug"}) help("CMake's name for how it is built"),
    (bool, optimise, true) help("Optimises a Debug build lightly; a debugger does better without"),
    (array(gft_name), command) help("In place of `cmake`: a program, and its arguments"));

// A folder that is built: the game's, or that of a set which it extends.
GFT_STRUCT(builder_project,
    (gft_name, folder),
    (uint32_t, file), // the index of the set's file that has brought it
    (builder_settings, settings), // whose paths are absolute
    (gft_name, command_folder),
    (gft_name, usual_type), // the kind of build that the `cmake` folder is for
    (bool, usually_optimises, true),
    (gft_name, build), // the folder that CMake builds in
    (array(gft_name), headers), // the folders of them that the set offers it
    (array(gft_name), outside_headers), // those that are among no project's sources
    (bool, wanted));

// What the set asks to have built. Each project comes after those that it extends.
GFT_STRUCT(builder_plan,
    (array(builder_project), projects),
    (array(gft_redirect), redirects));

GFT_STRUCT(builder_source, (gft_name, path), (uint32_t, project), (bool, is_outside));

GFT_STATE(builder_state, builder,
    (gft_name, folder), // the set's
    (builder_plan, plan),
    (bool, plan_is_stale), // the set has been saved during a build
    (array(builder_source), watched),
    (array(gft_name), changed), // since the last build began
    (uint32_t, current), // the project that is being built
    (foreign(gft_process), process),
    (foreign(gft_claim), claim), // on the project's folder, during its build
    (bool, configuring), // the process is CMake's configure step, which the build follows
    (bool, is_under_way), // the first of the wanted projects has begun, and the last has not ended
    (bool, awaits_save), // since a build has failed
    (uint64_t, started),
    (uint64_t, ended),
    (uint64_t, fingerprint),   // of the sources when it began; 0 in a run with no supervisor
    (array(uint8_t), output),
    (text(4096), errors), // of the last build, if it failed
    (bool, errors_shown));

// Works out the plan from the set's files. The caller releases it, also on failure.
bool builder_read_plan(builder_plan *plan, gft_error *error);
// Gives each project its `build` and its `outside_headers`, and each redirect its end.
bool builder_place_builds(builder_plan *plan, gft_error *error);

// Whether the path is that one, or lies below it.
static inline bool builder_is_within(gft_name path, gft_name outer) {
    return path.text == outer.text || gft_path_below(gft_name_text(outer), path.text);
}

static inline gft_name builder_path_in(gft_name folder, const char *name) {
    gft_path path;
    return gft_names->intern(gft_path_join(&path, gft_name_text(folder), name) ? path.text : NULL);
}

// Starts the next step of a build: CMake's configure step if that is due, or the build itself.
gft_process *builder_start_step(const builder_project *project, gft_error *error);

// Watches the plan's sources in place of the former ones, which stay if this fails.
bool builder_watch_sources(const builder_plan *plan, gft_error *error);
// A number that changes when a watched source does, and is the same in every process. Never 0.
uint64_t builder_fingerprint_sources(void);
// The same for a project's `outside_headers`; 0 if it has none.
uint64_t builder_fingerprint_headers(const builder_project *project);

// Filters a build's output in place, leaving only the compiler's messages.
void builder_filter_output(char *output);

#endif
