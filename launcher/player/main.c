// The program that starts a bundle. `graft bundle` copies it there under the game's name.
#include "../session.h"

int main(int count, char **arguments) {
    arguments = gft_runtime_prepare_program(arguments);
    gft_path path;
    gft_path_join(&path, "", count ? arguments[0] : "game");
    report_as(gft_path_name(path.text), NULL);
    for (int i = 1; i < count; i++) {
        if (asks_for_help(arguments[i])) {
            (void)printf("Usage: %s [OPTIONS]\n%s", gft_path_name(path.text), PLAYER_HELP);
            return STATUS_OK;
        }
    }
    session s;
    const int status = session_parse(&s, count - 1, arguments + 1, false);
    if (status != STATUS_OK || s.operand) {
        return status != STATUS_OK ? status : report_usage("unexpected \"%s\"", s.operand);
    }
    if (s.desc.options.release || s.desc.options.sanitize) {
        return report_usage("a finished game cannot be built again");
    }
    s.desc.options.shipped = true;
    return session_run(&s);
}
