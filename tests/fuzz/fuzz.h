// What the fuzzer's targets share. A target calls fuzz_require on what must hold for any input.
#ifndef FUZZ_H
#define FUZZ_H

#include <graft/graft.h>
#include <graft/http.h>
#include <graft/runtime.h>

typedef struct fuzz_target {
    const char *name;
    const char *modules; // of the set that runs throughout, as JSON; NULL for no run
    void (*feed)(gft_bytes input);
} fuzz_target;

// A component with a field of every kind.
GFT_ENUM(Mood, MOOD_CALM, MOOD_ANGRY);
GFT_STRUCT(Stop, (gft_entity, at), (text(8), note, "none"), (array(int8_t), marks));
GFT_STRUCT(Cargo,
    (int, count, 3),
    (uint64_t, serial),
    (double, weight),
    (bool, sealed),
    (Mood, mood),
    (gft_name, label),
    (gft_color, paint),
    (gft_quat, turn),
    (gft_model, model),
    (fixed(float, 3), sizes),
    (array(Stop), route),
    (map(Stop), depots),
    (table(Stop), bays));
GFT_STATE(Hold, hold, (Cargo, cargo), (gft_entity, captain));

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *what);

// harness.c
extern gft_runtime *fuzz_runtime;
gft_runtime *fuzz_start(const char *modules, const char *replay);
void fuzz_frame(void);
// A path in the content folder, good until the next call.
const char *fuzz_path(const char *name);
void fuzz_write(const char *name, gft_bytes bytes);
// Writes the parts of `input`, which lines of "----" divide, as the files that `names` lists up to
// a NULL. Those past the last part are left empty.
void fuzz_write_parts(gft_bytes input, const char *const *names);
// Reads every byte, for the sanitizer to see.
void fuzz_touch(const void *bytes, size_t size);

// content.c
void fuzz_gltf(gft_bytes input);
void fuzz_level(gft_bytes input);
void fuzz_animator(gft_bytes input);
void fuzz_obj(gft_bytes input);
void fuzz_mtl(gft_bytes input);
void fuzz_material(gft_bytes input);
void fuzz_shader(gft_bytes input);
void fuzz_exif(gft_bytes input);
void fuzz_sheet(gft_bytes input);
void fuzz_sound(gft_bytes input);
void fuzz_font(gft_bytes input);
void fuzz_audio(gft_bytes input);
void fuzz_actions(gft_bytes input);

// tilemaps.c
void fuzz_tilemap(gft_bytes input);

// worlds.c
void fuzz_scene(gft_bytes input);
void fuzz_save(gft_bytes input);
// Puts back the world of the first call.
void fuzz_rewind(void);

// runs.c
void fuzz_set(gft_bytes input);
void fuzz_replay(gft_bytes input);
void fuzz_events(gft_bytes input);
void fuzz_library(gft_bytes input);
void fuzz_touch_name(const char *name, void *context);
void fuzz_touch_variable(const char *name, uintptr_t offset, void *context);

// documents.c
void fuzz_json(gft_bytes input);

// dlls.c
void fuzz_dll(gft_bytes input);

// requests.c
extern const gft_http_api fuzz_http;
void fuzz_request(gft_bytes input);

#endif
