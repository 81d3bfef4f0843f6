// Targets for the loaders. What loads must keep the promises of its header.
#include "fuzz.h"

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { MOST_CLIPS = 4 };

typedef void (*check_fn)(const void *data);

static void load(const gft_type *type, const char *name, check_fn check) {
    const gft_handle resource = gft_resource->load(type, name);
    const gft_resource_info info = gft_resource->info(resource);
    fuzz_require(info.state == GFT_RESOURCE_READY || (info.error && info.error[0]));
    check(gft_resource->get(type, resource));
    gft_resource->release(resource);
    fuzz_frame();
    fuzz_require(gft_resource->info(resource).state == GFT_RESOURCE_MISSING);
}

static void check_material(const void *data) {
    const gft_material_data *material = data;
    for (const gft_parameter *p = material->parameter_list; p && p->name.text; p++) {
        fuzz_touch(p, sizeof *p);
    }
}

static void check_model(const void *data) {
    const gft_model_data *model = data;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const gft_mesh *mesh = &model->meshes[m];
        gft_box bounds;
        gft_error error;
        if (!gft_mesh_check(mesh, &bounds, &error)) {
            fuzz_fail(error.message);
        }
        fuzz_require(mesh->material < model->material_count);
        fuzz_touch(mesh->tangents, mesh->tangents ? mesh->vertex_count * sizeof(gft_vec4) : 0);
        fuzz_touch(mesh->second_uvs, mesh->second_uvs ? mesh->vertex_count * sizeof(gft_vec2) : 0);
    }
    fuzz_touch(model->materials, model->material_count * sizeof *model->materials);
    fuzz_require(model->default_scene < model->scene_count);
    for (uint32_t s = 0; s < model->scene_count; s++) {
        const gft_model_scene *scene = &model->scenes[s];
        for (uint32_t p = 0; p < scene->part_count; p++) {
            fuzz_require(scene->parts[p].mesh < model->mesh_count);
        }
        fuzz_touch(scene->cameras, scene->camera_count * sizeof *scene->cameras);
        fuzz_touch(scene->lights, scene->light_count * sizeof *scene->lights);
    }
}

// It visits every vertex with its joints and targets, so an index out of range shows.
static void pose(gft_entity entity) {
    gft_box bounds;
    gft_animation->bounds(entity, &bounds);
    fuzz_require(gft_animation->reach(entity) >= 0);
}

static void play_clips(gft_model model) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_drawable, .model = model);
    const gft_rig *rig = gft_model_get(model)->rig;
    for (uint32_t i = 0; rig && i < rig->clip_count && i < MOST_CLIPS; i++) {
        gft_animator *animator = gft_add(entity, gft_animator);
        animator->clip = rig->clips[i].name;
        animator->time = rig->clips[i].duration / 3;
        animator->root_motion = GFT_ROOT_MOTION_APPLY;
        fuzz_frame();
        pose(entity);
    }
    gft_scene->destroy(entity);
}

void fuzz_gltf(gft_bytes input) {
    fuzz_write_parts(input, FILES("a.gltf", "a.bin"));
    const gft_model model = gft_model_load("a.gltf");
    play_clips(model);
    gft_resource->release(gft_handle_of(model));
    load(gft_type_of(gft_model), "a.gltf", check_model);
}

void fuzz_level(gft_bytes input) {
    fuzz_write_parts(input, FILES("a.gltf", "a.bin"));
    const gft_scene_file level = gft_scene->load("a.gltf");
    fuzz_frame();
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_drawable), 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            check_model(gft_model_get(gft_column(&block, gft_drawable, 0)[i].model));
            pose(block.entities[i]);
        }
    }
    gft_scene->unload(level);
    fuzz_frame();
    fuzz_frame();
}

void fuzz_animator(gft_bytes input) {
    static gft_model arm;
    arm = gft_is_null(arm) ? gft_model_load(FUZZ_RIG) : arm;
    fuzz_write("a.animator.json", input);
    const gft_state_machine machine = gft_state_machine_load("a.animator.json");
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_drawable, .model = arm);
    gft_set(entity, gft_animator, .machine = machine, .speed = 20);
    for (int step = 0; step < 6; step++) {
        gft_animator_set(gft_get(entity, gft_animator), "speed", (float)step);
        gft_animator_fire(gft_get(entity, gft_animator), step % 2 ? "jump" : "wave");
        fuzz_frame();
        pose(entity);
    }
    gft_scene->destroy(entity);
    gft_resource->release(gft_handle_of(machine));
    fuzz_frame();
    fuzz_require(gft_resource->info(gft_handle_of(machine)).state == GFT_RESOURCE_MISSING);
}

void fuzz_obj(gft_bytes input) {
    fuzz_write("a.obj", input);
    fuzz_write("a.mtl", gft_bytes_of("newmtl a\nKd 1 0 0\nnewmtl b\nnorm a.png\n"));
    load(gft_type_of(gft_model), "a.obj", check_model);
}

void fuzz_mtl(gft_bytes input) {
    fuzz_write("a.obj", gft_bytes_of("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\n"
                                     "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 3 2 1\n"));
    fuzz_write("a.mtl", input);
    load(gft_type_of(gft_model), "a.obj", check_model);
}

static void check_image(const void *data) {
    const gft_image_data *image = data;
    fuzz_touch(image->pixels, (size_t)image->width * image->height * 4);
}

// stb_image is not hardened, so the input is only one segment before a JPEG's own.
void fuzz_exif(gft_bytes input) {
    gft_file jpeg;
    fuzz_require(gft_platform->read_file(FUZZ_JPEG, (gft_allocator){0}, &jpeg, NULL));
    uint8_t file[2048] = {0xff, 0xd8, 0xff, 0xe1};
    const size_t size = input.size < 1024 ? input.size : 1024;
    file[4] = (uint8_t)((size + 2) >> 8);
    file[5] = (uint8_t)(size + 2);
    memcpy(file + 6, input.data, size);
    memcpy(file + 6 + size, jpeg.data + 2, jpeg.size - 2);
    fuzz_write("a.jpg", (gft_bytes){file, size + jpeg.size + 4});
    gft_file_free(&jpeg);
    load(gft_type_of(gft_image), "a.jpg", check_image);
}

static void check_sheet(const gft_image_data *image) {
    const gft_sprite_sheet *sheet = image->sheet;
    fuzz_require(sheet->frame_count && sheet->clip_count);
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        const gft_rect region = sheet->frames[i].region;
        fuzz_require(region.x >= 0 && region.x + region.width <= (float)image->width);
        fuzz_require(region.y >= 0 && region.y + region.height <= (float)image->height);
    }
    for (const gft_sprite_clip *clip = sheet->clips; clip < sheet->clips + sheet->clip_count;
         clip++) {
        fuzz_require(clip->name.text && clip->key_count && clip->last_frame < sheet->frame_count);
        fuzz_require(clip->duration > 0 && isfinite(clip->duration));
        for (uint32_t i = 0; i < clip->key_count; i++) {
            fuzz_require(clip->keys[i].frame < sheet->frame_count);
        }
    }
}

// What loads is also played and drawn, in slices that repeat.
void fuzz_sheet(gft_bytes input) {
    static const uint8_t pixels[64 * 32 * 4];
    static bool has_image;
    has_image =
        has_image ||
        gft_images->save_png(fuzz_path("a.png"), &(gft_image_data){64, 32, .pixels = pixels}, NULL);
    fuzz_write("a.json", input);
    const gft_image image = gft_image_load("a.json");
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_sprite, .image = image, .size = {90, 40});
    gft_set(entity, gft_animator, .clip = gft_names->intern("#0"), .speed = 9);
    if (gft_image_get(image)->sheet) {
        check_sheet(gft_image_get(image));
        fuzz_frame();
        gft_draw->compose(200, 200, (const float[16]){0});
        gft_set(entity, gft_nine_slice, 2, 2, 2, 2);
        gft_add(entity, gft_repeat);
        gft_draw->compose(200, 200, (const float[16]){0});
    }
    gft_scene->destroy(entity);
    gft_resource->release(gft_handle_of(image));
    fuzz_frame();
}

void fuzz_material(gft_bytes input) {
    fuzz_write("a.material.json", input);
    load(gft_type_of(gft_material), "a.material.json", check_material);
}

static void check_shader(const void *data) {
    const gft_shader_data *shader = data;
    uint32_t lines = 0;
    for (const char *c = shader->source; *c; c++) {
        lines += *c == '\n';
    }
    fuzz_require(lines == shader->line_count);
    fuzz_touch(shader->lines, shader->line_count * sizeof *shader->lines);
}

void fuzz_shader(gft_bytes input) {
    fuzz_write_parts(input, FILES("a.glsl", "b.glsl", "c.glsl"));
    load(gft_type_of(gft_shader), "a.glsl", check_shader);
}

// The text has every letter of the seeds.
void fuzz_font(gft_bytes input) {
    fuzz_write("a.ttf", input);
    const gft_text_style style = {
        .font = gft_font_load("a.ttf"), .size = 20, .wrap = 90, .outline = 1};
    gft_draw->text("abcdefghijkl AVH אב 开😀", (gft_vec2){0}, &style);
    const gft_draw_list *list = gft_draw->compose(200, 200, (const float[16]){0});
    for (uint32_t i = 0; i < list->page_count; i++) {
        fuzz_require(list->pages[i].rows <= GFT_GLYPHS_SIDE);
    }
    gft_resource->release(gft_handle_of(style.font));
    fuzz_frame();
}

static void check_sound(const void *data) {
    const gft_sound_data *sound = data;
    fuzz_require(sound->rate && sound->channels);
    fuzz_touch(sound->samples, sizeof(float) * sound->frames * sound->channels);
}

void fuzz_sound(gft_bytes input) {
    fuzz_write("a.wav", input);
    load(gft_type_of(gft_sound), "a.wav", check_sound);
}

static void check_music(const void *data) {
    const gft_music_data *music = data;
    fuzz_require(music->seconds >= 0);
    fuzz_touch(music->file.data, music->file.size);
}

// The first bytes choose the format, whatever the extension.
void fuzz_audio(gft_bytes input) {
    fuzz_write("a.mp3", input);
    load(gft_type_of(gft_sound), "a.mp3", check_sound);
    load(gft_type_of(gft_music), "a.mp3", check_music);
}

void fuzz_actions(gft_bytes input) {
    fuzz_write("a.actions.json", input);
    gft_actions->use("a.actions.json");
    fuzz_frame();
    fuzz_require(!gft_actions->held("jump") && gft_actions->axis("right") == 0);
    gft_actions->use("none.actions.json");
    fuzz_frame();
}
