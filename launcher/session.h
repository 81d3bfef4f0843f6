// What `run` and `view` share: their options, and a run from its start to its files.
#ifndef LAUNCHER_SESSION_H
#define LAUNCHER_SESSION_H

#include "commands.h"

#include <graft/runtime.h>

enum { MAX_OVERRIDES = 256 };

typedef struct session {
    gft_runtime_desc desc;
    const char *overrides[MAX_OVERRIDES];
    const char *operand; // the set, or the file to view
    const char *screenshot;
    const char *dump;
    // These three are `graft view`'s alone.
    const char *eye;
    const char *clip;
    bool skeleton;
    char port_setting[32];
} session;

#define PLAYER_HELP \
    "\nOptions:\n" \
    "  --headless             no display and no sound device; render offscreen\n" \
    "  --frames N             run N frames of exactly one fixed step each, then exit\n" \
    "  --fps N                at most N frames a second (with --frames there is no limit)\n" \
    "  --size WxH             the picture's size\n" \
    "  --screenshot FILE.png  save the last frame\n" \
    "  --dump FILE            at exit, write the world as a scene file\n" \
    "  --events FILE          write the runtime's news as JSON lines\n" \
    "  --record FILE          write all that is needed to replay the run\n" \
    "  --replay FILE          run a recording again; with --headless, at full speed\n" \
    "  --seed N               the seed of the game's random numbers\n" \
    "  --trace FILE           write a trace that Perfetto opens\n" \
    "  --inspect PORT         serve the web inspector on this machine; 0 is any free port\n" \
    "  --set MODULE.KEY=VALUE override a setting; the value is JSON, or else text\n" \
    "  --threads N            threads in all (the default is one a core)\n" \
    "  --no-avx2              take the portable paths\n" \
    "  --quiet, --verbose     log only warnings and errors, or details too\n"
#define SESSION_HELP \
    PLAYER_HELP \
    "  --release              build and run optimised modules, beside the development build\n" \
    "  --sanitize             build and run them with AddressSanitizer, likewise\n" \
    "  --no-watch             reload nothing\n" \
    "  --poll                 find changed files by polling, as network drives need\n"

// Returns STATUS_OK, or reports the wrong usage.
int session_parse(session *s, int count, char **arguments, bool is_view);
bool session_override(session *s, const char *setting);
int session_run(session *s);

#endif
