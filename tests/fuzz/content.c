// Targets for the loaders. What loads must keep the promises of its header.
#include "fuzz.h"

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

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

void fuzz_gltf(gft_bytes input) {
    fuzz_write_parts(input, FILES("a.gltf", "a.bin"));
    load(gft_type_of(gft_model), "a.gltf", check_model);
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

static void check_sound(const void *data) {
    const gft_sound_data *sound = data;
    fuzz_require(sound->rate && sound->channels);
    fuzz_touch(sound->samples, sizeof(float) * sound->frames * sound->channels);
}

void fuzz_sound(gft_bytes input) {
    fuzz_write("a.wav", input);
    load(gft_type_of(gft_sound), "a.wav", check_sound);
}

void fuzz_actions(gft_bytes input) {
    fuzz_write("a.actions.json", input);
    gft_actions->use("a.actions.json");
    fuzz_frame();
    fuzz_require(!gft_actions->held("jump") && gft_actions->axis("right") == 0);
    gft_actions->use("none.actions.json");
    fuzz_frame();
}
