// The commands that show the run's history, and move through it.
#include "state.h"

#include <inttypes.h>

// Of each pair of arguments, one is given.
GFT_STRUCT(inspect_seek, (int64_t, step, -1), (int64_t, frame, -1));
GFT_STRUCT(inspect_loop,
    (int64_t, from, -1), // a step
    (int64_t, from_frame, -1),
    (int64_t, to, -1),
    (int64_t, to_frame, -1));
GFT_STRUCT(inspect_record, (text(1024), file)); // with none, the timeline names it

GFT_REPORT(timeline, gft_no_arguments, none,
           "The extent of history, the place in it, and its marks") {
    const gft_timeline_status status = gft_timeline->status();
    const gft_type *type = gft_type_of(gft_timeline_status);
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->form == GFT_FORM_PLAIN) {
            gft_json->write(call->reply, field->name, field->type,
                            (const char *)&status + field->offset);
        }
    }
    gft_json->begin_array(call->reply, "marks");
    gft_timeline_mark mark;
    for (uint32_t i = 0; gft_timeline->mark_at(i, &mark); i++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_timeline_mark), &mark);
    }
    gft_json->end(call->reply);
    return true;
}

GFT_REPORT(checksum, gft_no_arguments, none, "A hash of the game, which is equal for equal games") {
    char text[24];
    (void)snprintf(text, sizeof text, "%016" PRIx64, gft_capture->checksum((gft_snapshot){0}));
    gft_json->write_text(call->reply, "checksum", text);
    return true;
}

static bool has_one(int64_t step, int64_t frame, const char *names, gft_error *error) {
    return (step < 0) != (frame < 0) ||
           gft_fail(error, "give either %s, which count from 0", names);
}

GFT_COMMAND(seek, inspect_seek, asked, "Holds the game at a step or a frame of its history") {
    return has_one(asked->step, asked->frame, "\"step\" or \"frame\"", &call->error) &&
           (asked->step >= 0 ? gft_timeline->seek((uint64_t)asked->step, &call->error)
                             : gft_timeline->seek_frame((uint64_t)asked->frame, &call->error));
}

static bool find_frame(int64_t step, int64_t frame, const char *names, uint64_t *found,
                       gft_error *error) {
    *found = (uint64_t)frame;
    return has_one(step, frame, names, error) &&
           (step < 0 || gft_timeline->frame_of_step((uint64_t)step, found, error));
}

GFT_COMMAND(loop, inspect_loop, asked,
            "Plays a span of history again and again, on the newest code and content") {
    uint64_t from = 0, to = 0;
    return find_frame(asked->from, asked->from_frame, "\"from\" or \"from_frame\"", &from,
                      &call->error) &&
           find_frame(asked->to, asked->to_frame, "\"to\" or \"to_frame\"", &to, &call->error) &&
           gft_timeline->loop(from, to, &call->error);
}

GFT_COMMAND(end_loop, gft_no_arguments, none, "Ends the loop, and holds the game at its end") {
    gft_timeline->end_loop();
    return true;
}

GFT_COMMAND(record, inspect_record, asked,
            "Writes the last stretch of history for --replay to play") {
    gft_path path;
    if (!gft_timeline->keep(asked->file[0] ? asked->file : NULL, &path, &call->error)) {
        return false;
    }
    gft_log_info("to see the last stretch again, run with --replay %s", path.text);
    gft_json->write_text(call->reply, "file", path.text);
    return true;
}

void inspect_attach_timeline(void) {
    const gft_command *const commands[] = {&timeline_command, &checksum_command, &seek_command,
                                           &loop_command,     &end_loop_command, &record_command};
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        inspect_add_control(commands[i]);
    }
}
