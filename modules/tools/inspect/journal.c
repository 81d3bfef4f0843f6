// Keeps the commands that change the game in the journal. One is run again in the part of the frame
// in which a tool runs it: as the frame begins, or when `update` is over.
#include "state.h"

// A command's arguments are in pieces of JSON, the last of which has `more` false. Recordings hold
// the names of these two structs.
GFT_STRUCT(inspect_command_piece, (gft_name, command), (bool, more), (text(1024), arguments));
GFT_STRUCT(inspect_late_command_piece, (inspect_command_piece, piece));

// What is run while the game is held belongs to the start of the next frame.
static const gft_type *type_of_entry(void) {
    const gft_time *time = gft_frame->time();
    return time->held || time->phase <= GFT_PHASE_INPUT ? gft_type_of(inspect_command_piece)
                                                        : gft_type_of(inspect_late_command_piece);
}

// Never half a character.
static size_t length_of_piece(const char *text, size_t most) {
    size_t length = strlen(text) < most ? strlen(text) : most;
    while (length && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

void inspect_note_command(const char *name, gft_json_value arguments) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->write(writer, NULL, gft_type_of(gft_json_value), &arguments);
    if (!gft_json->finish(writer, NULL)) {
        gft_log_error("the command \"%s\" is missing from the journal: out of memory", name);
        gft_array_free(&text);
        return;
    }
    for (const char *rest = arguments ? text.items : "{}"; *rest;) {
        inspect_command_piece piece = {.command = gft_names->intern(name)};
        const size_t length = length_of_piece(rest, sizeof piece.arguments - 1);
        memcpy(piece.arguments, rest, length);
        rest += length ? length : 1;
        piece.more = *rest != '\0';
        gft_journal->note(type_of_entry(), &piece);
    }
    gft_array_free(&text);
}

bool inspect_recall_command(gft_name *name, gft_json_text *arguments) {
    arguments->count = 0;
    for (inspect_command_piece piece; gft_journal->recall(type_of_entry(), &piece);) {
        const uint32_t count = arguments->count;
        if (!gft_array_resize(arguments, count + strlen(piece.arguments))) {
            return false;
        }
        for (uint32_t i = count; i < arguments->count; i++) {
            arguments->items[i] = piece.arguments[i - count];
        }
        if (!piece.more) {
            *name = piece.command;
            return true;
        }
    }
    return false;
}
