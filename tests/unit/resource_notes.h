// A small kind of resource for the resource tests. A note is text whose words may be commands:
// "read:PATH" appends that file, "use:PATH" depends on that note, "embed:TEXT" embeds a note,
// "warn" warns, "large" takes a mebibyte, and "broken" fails.
#ifndef TEST_RESOURCE_NOTES_H
#define TEST_RESOURCE_NOTES_H

#include "support/swap.h"

#include <graft/graft.h>

#define SET_WITH(settings) \
    "{'modules': ['memory', 'resource'], 'content': ['first', 'second']," \
    " 'settings': {'resource': {" settings "}}}"
#define SET SET_WITH("'cache_bytes': 0")

typedef struct note_data {
    char text[256];
    gft_handle other; // the last one used or embedded
} note_data;

GFT_RESOURCE(note, note_data);

static int note_loads;

static bool obey(gft_load *load, const char *word, note_data *data) {
    gft_bytes bytes;
    if (strncmp(word, "read:", 5) == 0) {
        if (!gft_resource->read(load, word + 5, &bytes, NULL, &load->error)) {
            return false;
        }
        const size_t length = strlen(data->text);
        (void)snprintf(data->text + length, sizeof data->text - length, "+%s", bytes.data);
    } else if (strncmp(word, "use:", 4) == 0) {
        data->other = gft_resource->depend(load, gft_type_of(note), word + 4, NULL);
    } else if (strncmp(word, "embed:", 6) == 0) {
        data->other = gft_resource->embed(load, gft_type_of(note), "inner", gft_bytes_of(word + 6));
    } else if (strcmp(word, "warn") == 0) {
        gft_resource->warn(load, "mind the gap");
    } else if (strcmp(word, "large") == 0) {
        REQUIRE(gft_new(load->allocator, char, 1 << 20));
    }
    return !strstr(word, "broken") || strchr(word, ':') || gft_fail(&load->error, "it is broken");
}

static bool load_note(gft_load *load) {
    note_data *data = gft_new(load->allocator, note_data, 1);
    char words[sizeof data->text];
    REQUIRE(data);
    note_loads++;
    (void)snprintf(data->text, sizeof data->text, "%s",
                   load->bytes.data ? (const char *)load->bytes.data : "placeholder");
    memcpy(words, data->text, sizeof words);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!obey(load, word, data)) {
            return false;
        }
    }
    load->data = data;
    return true;
}

static bool recognize_note(gft_bytes bytes) {
    return bytes.size >= 4 && memcmp(bytes.data, "NOTE", 4) == 0;
}

static inline void add_note_loader(void) {
    gft_resource->loader(&(gft_loader){.name = "notes",
                                       .type = gft_type_of(note),
                                       .extensions = ".note .memo",
                                       .recognize = recognize_note,
                                       .load = load_note,
                                       .placeholder = load_note});
}

// Starts the set with the loader, and runs the first frame.
static inline void start_notes(const char *set) {
    sandbox_write("first/.keep", "");
    sandbox_write("second/.keep", "");
    engine_start(set);
    add_note_loader();
    gft_test_step(1);
    note_loads = 0;
}

#define info_of(handle) gft_resource->info(gft_handle_of(handle))
#define text_of(handle) (note_get(gft_handle_as(note, handle))->text)
#define await_text(handle, wanted) gft_test_until(strcmp(text_of(handle), wanted) == 0)

#endif
