// graft view
#include "game.h"
#include "session.h"

#include <graft/path.h>

#include <math.h>
#include <stdlib.h>

static bool format_eye(char *setting, size_t capacity, const char *text) {
    double eye[3];
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        eye[i] = strtod(text, &end);
        if (end == text || *end != (i < 2 ? ',' : '\0') || !(fabs(eye[i]) < 1e30)) {
            return false;
        }
        text = end + 1;
    }
    return snprintf(setting, capacity, "viewer.eye=[%.9g,%.9g,%.9g]", eye[0], eye[1], eye[2]) > 0;
}

// The game that the file lies in, if its modules have a say in it and it can be built.
static bool find_game(gft_path *game, const char *file, gft_options options) {
    gft_runtime *runtime = gft_runtime_find_game(game, file) ? game_open_loaders(NULL) : NULL;
    if (!runtime) {
        return false;
    }
    const bool concerns = game_concerns(file);
    gft_runtime_destroy(runtime);
    gft_error error;
    const bool is_built = concerns && game_build_only(game->text, options, GFT_LOG_WARNING, &error);
    if (concerns && !is_built) {
        (void)fprintf(stderr, "graft: it is shown without the modules of %s: %s\n", game->text,
                      error.message);
    }
    return is_built;
}

// The game's modules only load files, and its first scene is left out.
static int view_in_game(session *s, const char *file) {
    gft_error error;
    gft_path game;
    if (s->desc.options.sanitize && !gft_runtime_sanitize(&error)) {
        return report_failure(error.message);
    }
    if (find_game(&game, file, s->desc.options)) {
        s->desc.base_set = game.text;
        s->desc.options.dormant = s->desc.options.trial = true;
        if (!session_override(s, game_overrides[0]) || !session_override(s, game_overrides[1])) {
            return report_usage("there are too many --set options");
        }
    }
    return session_run(s);
}

static int view(int count, char **arguments) {
    session s;
    const int status = session_parse(&s, count, arguments, true);
    if (status != STATUS_OK || !s.operand) {
        return status != STATUS_OK ? status : report_usage("which file is to be shown?");
    }
    char eye[128];
    if (s.eye && !format_eye(eye, sizeof eye, s.eye)) {
        return report_usage("--eye needs three numbers, X,Y,Z, not \"%s\"", s.eye);
    }
    gft_path path;
    char file[sizeof path.text + 16];
    if (!gft_runtime_absolute_path(&path, s.operand)) {
        return report_failure("the file's path is too long");
    }
    (void)snprintf(file, sizeof file, "viewer.file=%s", path.text);
    char clip[512];
    uint64_t index;
    (void)snprintf(clip, sizeof clip, "viewer.clip=%s%s",
                   s.clip && parse_number(s.clip, '\0', 0, UINT32_MAX, &index) ? "#" : "",
                   s.clip ? s.clip : "");
    if (!session_override(&s, file) || (s.eye && !session_override(&s, eye)) ||
        (s.clip && !session_override(&s, clip)) ||
        (s.skeleton && !session_override(&s, "viewer.skeleton=true"))) {
        return report_usage("there are too many --set options");
    }
    s.desc.set = GFT_BUILT_IN("view");
    return view_in_game(&s, path.text);
}

const command view_command = {
    "view", "FILE", "Show a model, image, sheet, material, scene or map, and follow edits to it",
    SESSION_HELP "  --eye X,Y,Z            put the camera there, looking at the origin\n"
                 "  --clip NAME|INDEX      play this one of the file's clips, and not the first\n"
                 "  --skeleton             draw the model's skeleton over it\n",
    view};
