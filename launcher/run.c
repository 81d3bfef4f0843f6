// graft run
#include "session.h"

static int run(int count, char **arguments) {
    session s;
    int status = session_parse(&s, count, arguments, false);
    s.desc.set = s.operand ? s.operand : GFT_BUILT_IN("demo");
    s.desc.options.development = true;
    s.desc.timeline = true;
    if (s.desc.replay_file && !s.desc.extra_set) {
        s.desc.extra_set = GFT_BUILT_IN("replay");
    }
    return status != STATUS_OK || gft_runtime_supervise(&s.desc, &status) ? status
                                                                          : session_run(&s);
}

const command run_command = {
    "run", "[SET]", "Run a module set: a built-in one, a file, or a folder",
    "A folder holds its set as graft.json. With no SET, it runs the demo.\n" SESSION_HELP, run};
