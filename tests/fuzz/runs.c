// Targets for what the runtime reads itself: sets, recordings and libraries. No set is run, and no
// library loaded, since both are code.
#include "fuzz.h"

#include "platform/library.h"

enum { MOST_FRAMES = 20 };

void fuzz_set(gft_bytes input) {
    fuzz_write_parts(input, (const char *const[]){"a.json", "b.json", NULL});
    Cargo settings = gft_defaults(Cargo);
    gft_path file;
    gft_error error = {""};
    fuzz_require(gft_runtime_read_settings(fuzz_runtime, fuzz_path("a.json"), "ship",
                                           gft_type_of(Cargo), &settings, &file, &error) ||
                 error.message[0]);
    gft_types->release(gft_type_of(Cargo), &settings, 1);
}

// A run of no libraries, since each new run would load them afresh.
void fuzz_replay(gft_bytes input) {
    fuzz_write("a.replay", input);
    char path[sizeof(gft_path)];
    (void)snprintf(path, sizeof path, "%s", fuzz_path("a.replay"));
    gft_runtime *runtime = fuzz_start("", path);
    for (int frame = 0; runtime && frame < MOST_FRAMES && gft_runtime_step(runtime); frame++) {
        for (gft_input_event event; gft_journal->recall(gft_type_of(gft_input_event), &event);) {
            fuzz_touch(event.text, strlen(event.text));
        }
        fuzz_require(gft_frame->time()->scale >= 0 && isfinite(gft_frame->time()->dt));
    }
    if (runtime) {
        gft_runtime_destroy(runtime);
    }
}

// What the input module makes of a recording's events. Each line is one.
void fuzz_events(gft_bytes input) {
    for (size_t at = 0, length = 0; at < input.size; at += length + 1) {
        const uint8_t *end = memchr(input.data + at, '\n', input.size - at);
        length = end ? (size_t)(end - input.data) - at : input.size - at;
        gft_json_document *line = gft_json->parse((gft_bytes){input.data + at, length}, "", NULL);
        gft_input_event event = {0};
        if (line && gft_json->read(&(gft_json_reader){.document = line}, gft_json->root(line),
                                   gft_type_of(gft_input_event), &event, NULL)) {
            gft_input->feed(&event);
        }
        gft_json->close(line);
    }
    fuzz_frame();
    fuzz_touch(gft_input->text(), strlen(gft_input->text()));
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        fuzz_require(gft_input->amount((gft_key)key) >= 0 && gft_input->amount((gft_key)key) <= 1);
    }
}

void fuzz_touch_name(const char *name, GFT_UNUSED void *context) {
    fuzz_touch(name, strlen(name));
}

void fuzz_touch_variable(const char *name, GFT_UNUSED uintptr_t offset, void *context) {
    fuzz_touch_name(name, context);
}

void fuzz_library(gft_bytes input) {
    gft_error error;
    if (os_library_check(input, &error)) {
        os_library_variables(input, fuzz_touch_variable, NULL);
        os_library_exports(input, fuzz_touch_name, NULL);
        os_library_needs(input, fuzz_touch_name, NULL);
        (void)os_library_layout_of(input, "gft_module_desc");
    }
}
