// The commands that report on the run as a whole: its status, modules, events and log.
#include "state.h"

#include <inttypes.h>

enum { MAX_LINES = 128 };

GFT_STRUCT(inspect_events, (text(128), type)); // with one, all that are kept of it
GFT_STRUCT(inspect_log, (uint64_t, after));

GFT_REPORT(status, gft_no_arguments, none, "The set, the time, and the number of entities") {
    const gft_time *time = gft_frame->time();
    char run[24];
    (void)snprintf(run, sizeof run, "%016" PRIx64, inspect->run);
    gft_json->write_text(call->reply, "run", run);
    gft_json->write_text(call->reply, "set", gft_host->set_file());
    inspect_write_number(call->reply, "frame", time->frame);
    inspect_write_number(call->reply, "step", time->step);
    inspect_write_bool(call->reply, "paused", time->paused);
    gft_json->write(call->reply, "scale", gft_type_of(float), &time->scale);
    inspect_write_number(call->reply, "entities", gft_ecs ? gft_ecs->count() : 0);
    return true;
}

// What the runtime provides is left out.
static void write_links(gft_json_writer *writer, gft_module module) {
    gft_json->begin_array(writer, "links");
    gft_module_link link;
    for (uint32_t i = 0; gft_host->module_link(module, i, &link); i++) {
        if (link.provider.text || link.role == GFT_ROLE_OPTIONAL) {
            gft_json->write(writer, NULL, gft_type_of(gft_module_link), &link);
        }
    }
    gft_json->end(writer);
}

GFT_REPORT(modules, gft_no_arguments, none, "Each module's status, and its links to the others") {
    gft_json->begin_array(call->reply, "modules");
    gft_module_info info;
    gft_module_status status;
    for (uint32_t i = 0;
         gft_host->module_at(i, &info) && gft_host->module_status(info.module, &status); i++) {
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "name", info.name);
        gft_json->write(call->reply, "status", gft_type_of(gft_module_status), &status);
        inspect_write_bool(call->reply, "has_state", info.state_type && !info.not_saved);
        write_links(call->reply, info.module);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

GFT_REPORT(events, inspect_events, asked,
           "How many events of each type there were, and the latest") {
    gft_json->begin_array(call->reply, "events");
    gft_event_tally tally;
    for (uint32_t i = 0; gft_events->tally(i, &tally); i++) {
        const bool is_asked = strcmp(gft_type_title(tally.type), asked->type) == 0;
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "type", gft_type_title(tally.type));
        inspect_write_number(call->reply, "count", tally.count);
        gft_json->begin_array(call->reply, "latest");
        for (uint32_t e = 0; e < tally.kept && (e == 0 || is_asked); e++) {
            gft_json->begin_object(call->reply, NULL);
            inspect_write_number(call->reply, "frame", tally.frames[e]);
            gft_json->write(call->reply, "fields", tally.type, tally.latest[e]);
            gft_json->end(call->reply);
        }
        gft_json->end(call->reply);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

GFT_REPORT(log, inspect_log, asked,
           "Lines of the log; give `next` as `after` for those that follow") {
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    const uint64_t count = gft_log->count();
    uint64_t number = inspect_first_unseen(asked->after, count, GFT_LOG_KEPT);
    gft_json->begin_array(call->reply, "lines");
    gft_log_line line;
    for (uint32_t i = 0; i < MAX_LINES && number < count; i++) {
        if (gft_log->recall(++number, &line)) {
            gft_json->begin_object(call->reply, NULL);
            inspect_write_number(call->reply, "frame", line.frame);
            gft_json->write_text(
                call->reply, "level",
                levels[(unsigned)(line.level - GFT_LOG_DEBUG) % GFT_COUNT(levels)]);
            gft_json->write_text(call->reply, "module", line.module);
            gft_json->write_text(call->reply, "text", line.text);
            gft_json->end(call->reply);
        }
    }
    gft_json->end(call->reply);
    inspect_write_number(call->reply, "next", number);
    return true;
}

void inspect_attach_run_reports(void) {
    inspect_add_command(&status_command);
    inspect_add_command(&modules_command);
    inspect_add_command(&events_command);
    inspect_add_command(&log_command);
}
