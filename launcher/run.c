// graft run and graft edit
#include "session.h"

static int run_set(int count, char **arguments, bool starts_editing) {
    session s;
    int status = session_parse(&s, count, arguments, false);
    if (status == STATUS_OK && starts_editing && (s.desc.record_file || s.desc.replay_file)) {
        status = report_usage("a level cannot be edited in a run with --record or --replay");
    } else if (status == STATUS_OK && starts_editing &&
               !session_override(&s, "editor.editing=true")) {
        status = report_usage("there are too many --set options");
    }
    s.desc.set = s.operand ? s.operand : GFT_BUILT_IN("demo");
    s.desc.options.development = true;
    s.desc.timeline = true;
    if (s.desc.replay_file && !s.desc.extra_set) {
        s.desc.extra_set = GFT_BUILT_IN("replay");
    }
    gft_error error;
    if (status == STATUS_OK && s.desc.options.sanitize && !gft_runtime_sanitize(&error)) {
        return report_failure(error.message);
    }
    return status != STATUS_OK || gft_runtime_supervise(&s.desc, &status) ? status
                                                                          : session_run(&s);
}

static int run(int count, char **arguments) {
    return run_set(count, arguments, false);
}

static int edit(int count, char **arguments) {
    return run_set(count, arguments, true);
}

const command edit_command = {"edit", "[SET]", "Run a module set, and begin in the level editor",
                              "It is `graft run` with the editor open. F10 switches between "
                              "editing and playing.\n" SESSION_HELP,
                              edit};

const command run_command = {
    "run", "[SET]", "Run a module set: a built-in one, a file, or a folder",
    "A folder holds its set as graft.json. With no SET, it runs the demo.\n" SESSION_HELP, run};
