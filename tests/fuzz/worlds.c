// Targets for scenes and saves. A world that was accepted must run, and be saved and opened again.
#include "fuzz.h"

void fuzz_rewind(void) {
    static gft_snapshot start;
    if (gft_is_null(start)) {
        hold->captain = gft_scene->spawn("captain");
        gft_add(hold->captain, Cargo);
        gft_scene->set_parent(gft_scene->spawn("mate"), hold->captain, NULL);
        start = gft_scene->snapshot(NULL);
    }
    fuzz_require(gft_scene->restore(start, NULL));
    fuzz_frame();
}

static void exercise(void) {
    gft_error error;
    fuzz_frame();
    fuzz_frame();
    if (!gft_scene->dump(fuzz_path("dump.json"), &error) ||
        !gft_scene->save(fuzz_path("again.save"), &error) ||
        !gft_scene->open_save(fuzz_path("again.save"), &error)) {
        fuzz_fail(error.message);
    }
}

// The second part is the prefab, and the third a later save of the scene.
void fuzz_scene(gft_bytes input) {
    fuzz_write_parts(input, (const char *const[]){"a.scene.json", "b.prefab.json", "later", NULL});
    const gft_scene_file file = gft_scene->load("a.scene.json");
    if (gft_resource_has_loaded(gft_handle_of(file))) {
        char later[sizeof(gft_path)];
        (void)snprintf(later, sizeof later, "%s", fuzz_path("later"));
        fuzz_frame();
        fuzz_require(rename(later, fuzz_path("a.scene.json")) == 0);
        gft_resource->reload(gft_handle_of(file));
        fuzz_frame();
        fuzz_frame();
        fuzz_require(gft_scene->dump(fuzz_path("dump.json"), NULL));
    }
    gft_scene->unload(file);
    fuzz_rewind();
}

void fuzz_save(gft_bytes input) {
    fuzz_write("a.save", input);
    gft_error error = {""};
    if (gft_scene->open_save(fuzz_path("a.save"), &error)) {
        exercise();
    } else {
        fuzz_require(error.message[0]);
    }
    (void)remove(fuzz_path("a.save.old")); // the copy of one with values that found no place
    fuzz_rewind();
}
