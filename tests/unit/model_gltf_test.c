// Reading glTF and GLB files.
#include "model_checks.h"

// A unit square, and everything else that the tests' accessors refer to.
typedef struct square_buffer {
    struct {
        float position[3];
        float normal[3];
    } vertices[4];        // at 0
    uint16_t indices[6];  // at 96
    uint8_t colors[4][4]; // at 108
    uint16_t uvs[4][2];   // at 124
    int8_t packed[4][4];  // at 140
} square_buffer;

static const square_buffer square = {
    {{{0, 0, 0}, {0, 0, 2}},
     {{1, 0, 0}, {0, 0, 2}},
     {{0, 1, 0}, {0, 0, 2}},
     {{1, 1, 0}, {0, 0, 2}}},
    {0, 1, 2, 2, 1, 3},
    {{255, 0, 0, 255}, {0, 128, 0, 64}},
    {{0, 0}, {65535, 0}, {0, 65535}, {65535, 65535}},
    {{-128, -127, 0}, {127, -127, 0}, {-127, 127, 0}, {127, 127, 0}},
};

static const char *const square_json =
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],\n"
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1}, 'indices': 2}]}],\n"
    "'buffers': [{'uri': 'a%20b.bin', 'byteLength': 156}],\n"
    "'bufferViews': [{'buffer': 0, 'byteLength': 96, 'byteStride': 24},\n"
    " {'buffer': 0, 'byteOffset': 96, 'byteLength': 44},\n"
    " {'buffer': 0, 'byteOffset': 140, 'byteLength': 16, 'byteStride': 4}],\n"
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
    " {'bufferView': 0, 'byteOffset': 12, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
    " {'bufferView': 1, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'},\n"
    " {'bufferView': 1, 'byteOffset': 12, 'componentType': 5121, 'normalized': true, 'count': 4,"
    " 'type': 'VEC4'},\n"
    " {'bufferView': 1, 'byteOffset': 28, 'componentType': 5123, 'normalized': true, 'count': 4,"
    " 'type': 'VEC2'},\n"
    " {'bufferView': 2, 'componentType': 5120, 'normalized': true, 'count': 4, 'type': 'VEC3'}]}";

// Writes the square to a new file, with each pair of texts applied as an edit. Returns its name.
#define edited(...) write_edited(__VA_ARGS__, (const char *)NULL)
static const char *write_edited(const char *first, ...) {
    static int serial;
    const char *name = sandbox_format("%d.gltf", serial++);
    sandbox_write(name, square_json);
    va_list edits;
    va_start(edits, first);
    for (const char *old_text = first; old_text; old_text = va_arg(edits, const char *)) {
        sandbox_edit(name, old_text, va_arg(edits, const char *));
    }
    va_end(edits);
    sandbox_write_json(name, sandbox_read(name));
    return name;
}

static void start(void) {
    sandbox_write_bytes("a b.bin", (gft_bytes){(const uint8_t *)&square, sizeof square});
    engine_start(SET);
    gft_test_step(1);
}

TEST(interleaved_and_normalized_attributes_become_vertices) {
    start();
    const gft_model_data *model =
        model_from(edited("'NORMAL': 1", "'NORMAL': 1, 'COLOR_0': 3, 'TEXCOORD_0': 4"));
    REQUIRE(model->triangles == 2 && model->mesh_count == 1 && model->meshes[0].vertex_count == 4);
    const gft_vertex *second = corner_of(model->meshes, 1);
    assert_vec3(second->position, 1, 0, 0);
    assert_vec3(second->normal, 0, 0, 1);
    assert_true(second->uv.x == 1 && second->uv.y == 0);
    assert_memory_equal(second->color, square.colors[1], 4);
    assert_near(front_area(model->meshes), 1, 0);

    model = model_from(edited("'POSITION': 0", "'POSITION': 5"));
    assert_vec3(model->bounds.min, -1, -1, 0);
    assert_vec3(model->bounds.max, 1, 1, 0);
    assert_memory_equal(corner_of(model->meshes, 0)->color, "\xff\xff\xff\xff", 4);
}

#define SPARSE(count) \
    "'type': 'VEC3', 'sparse': {'count': " count ", 'indices': {'bufferView': 1, 'byteOffset': 2," \
    " 'componentType': 5123}, 'values': {'bufferView': 0, 'byteOffset': 12}}"

TEST(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros) {
    start();
    const gft_model_data *model = model_from(edited("'type': 'VEC3'", SPARSE("1")));
    assert_vec3(corner_of(model->meshes, 1)->position, 0, 0, 2);
    assert_vec3(corner_of(model->meshes, 2)->position, 0, 1, 0);
    model = model_from(edited("'type': 'VEC3'", SPARSE("1"), "{'bufferView': 0, 'comp", "{'comp"));
    assert_vec3(model->bounds.max, 0, 0, 2);
}

TEST(strips_and_fans_keep_their_winding_and_get_flat_normals) {
    start();
    const gft_model_data *strip =
        model_from(edited(", 'NORMAL': 1}, 'indices': 2", "}, 'mode': 5"));
    assert_int_equal(strip->triangles, 2);
    assert_vec3(corner_of(strip->meshes, 3)->normal, 0, 0, 1);
    assert_near(front_area(strip->meshes), 1, 0);

    const gft_model_data *fan = model_from(edited(", 'NORMAL': 1}, 'indices': 2", "}, 'mode': 6"));
    assert_vec3(corner_of(fan->meshes, 0)->normal, 0, 0, 1);
    assert_vec3(corner_of(fan->meshes, 3)->position, 0, 1, 0);
    assert_vec3(corner_of(fan->meshes, 5)->position, 0, 0, 0);
}

TEST(nodes_and_instances_place_one_mesh_many_times) {
    start();
    const gft_model_data *model = model_from(edited(
        "'scenes': [", "'scene': 1, 'scenes': [{'nodes': [1]}, ", "[{'mesh': 0}]",
        "[{'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,20,30,1], 'children': [1], 'mesh': 0},"
        " {'translation': [0, 0, 5], 'rotation': [0, 0, 1, 1], 'scale': [2, 3, 1], 'mesh': 0}]"));
    REQUIRE(model->mesh_count == 1 && model->part_count == 2 && model->triangles == 4);
    assert_vec3(model->bounds.min, 7, 20, 30);
    assert_vec3(model->bounds.max, 11, 22, 35);

    model = model_from(edited("'mesh': 0", "'mesh': 0, 'rotation': [0, 0, 0.707, 0.707]"));
    assert_near(model->bounds.min.x, -2 * 0.707 * 0.707, 1e-6);

    model = model_from(edited("{'mesh': 0}",
                              "{'mesh': 0, 'scale': [2, 2, 2], 'extensions':"
                              " {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}"));
    assert_int_equal(model->triangles, 8);
    assert_vec3(model->bounds.max, 4, 4, 0);
}

static const char *with_material(const char *material, const char *image) {
    return edited("'NORMAL': 1}", "'NORMAL': 1, 'TEXCOORD_1': 4}, 'material': 0", "'buffers'",
                  sandbox_format("'materials': [%s], 'images': [%s], 'textures': [{'source': 0,"
                                 " 'sampler': 0}], 'samplers': [{'magFilter': 9728, 'wrapS': 33071,"
                                 " 'wrapT': 33648}], 'buffers'",
                                 material, image));
}

#define TEXTURED(transform) \
    "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 1," \
    " 'extensions': {'KHR_texture_transform': {" transform "}}}}}"

TEST(material_factors_are_read) {
    start();
    const gft_material_data *material =
        model_from(
            with_material(
                "{'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.25, 1, 0.75], "
                "'roughnessFactor':"
                " 0.25}, 'emissiveFactor': [1, 0.5, 0], 'alphaMode': 'MASK', 'alphaCutoff': 0.125,"
                " 'doubleSided': true, 'extensions': {'KHR_materials_unlit': {},"
                " 'KHR_materials_emissive_strength': {'emissiveStrength': 4}}}",
                ""))
            ->materials;
    assert_true(material->base_color.g == 0.25f && material->base_color.a == 0.75f);
    assert_true(material->metallic == 1 && material->roughness == 0.25f);
    assert_true(material->emissive.r == 4 && material->emissive.g == 2);
    assert_true(material->alpha_mode == GFT_ALPHA_MASK && material->alpha_cutoff == 0.125f);
    assert_true(material->double_sided && material->unlit);

    material =
        model_from(
            with_material(
                "{'pbrMetallicRoughness': {'metallicRoughnessTexture': {'index': 0}, "
                "'baseColorFactor':"
                " [0, 0, 0, 1]}, 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0},"
                " 'extensions': {'KHR_materials_sheen': {'sheenColorFactor': [0, 0, 1]}}}",
                "{'uri': 'absent.png'}"))
            ->materials;
    assert_true(material->metallic == 1 && material->emissive.r == 1 && !material->unlit);
    assert_true(
        !gft_is_null(material->emissive_texture.image) &&
        gft_same(material->emissive_texture.image, material->metallic_roughness_texture.image));
    assert_true(material->base_color.r == 0 && material->base_color.b > 0);
}

TEST(a_texture_has_its_image_sampler_transform_and_coordinates) {
    start();
    write_png("maps/r\xc3\xa9 d.png", 200);
    const gft_model_data *model = model_from(with_material(
        TEXTURED("'scale': [2, 3], 'offset': [0.5, 0]"), "{'uri': 'maps/r%C3%A9%20d.png'}"));
    const gft_texture *texture = &model->materials->base_color_texture;
    assert_int_equal(gft_image_get(texture->image)->pixels[0], 200);
    assert_true(texture->wrap_u == GFT_WRAP_CLAMP && texture->wrap_v == GFT_WRAP_MIRROR);
    assert_true(texture->nearest && texture->scale.y == 3 && texture->offset.x == 0.5f);
    assert_true(texture->second_uvs && model->meshes->second_uvs[model->meshes->indices[1]].x == 1);

    const char *turned =
        with_material(TEXTURED("'rotation': 1.5707963, 'scale': [2, 3], 'offset': [5, 0]"),
                      "{'uri': 'absent.png'}");
    model = model_from(turned);
    assert_near(model->materials->base_color_texture.rotation, 90, 1e-4);
    assert_contains(model_info(turned).warnings, "cannot load absent.png");
}

TEST(a_data_uri_is_a_buffer) {
    start();
    // The floats 0 0 0, 1 0 0, 0 2 0.
    const gft_model_data *model = model_from(edited(
        "a%20b.bin', 'byteLength': 156",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA',"
        " 'byteLength': 36",
        "96, 'byteStride': 24", "36", "'count': 4", "'count': 3", ", 'NORMAL': 1}, 'indices': 2",
        "}"));
    assert_vec3(model->bounds.max, 1, 2, 0);
}

static void put_chunk(FILE *file, const char *kind, gft_bytes bytes) {
    const uint32_t size = (uint32_t)bytes.size;
    REQUIRE(fwrite(&size, 4, 1, file) && fwrite(kind, 4, 1, file) &&
            fwrite(bytes.data, size, 1, file));
}

// A GLB of the square, with an image after it in the buffer.
static gft_bytes make_glb(uint8_t red) {
    uint8_t binary[512] = {0};
    write_png("inner.png", red);
    const gft_bytes png = sandbox_read_bytes("inner.png");
    memcpy(binary, &square, sizeof square);
    memcpy(binary + sizeof square, png.data, png.size);
    const char *name = with_material(TEXTURED(""), "{'bufferView': 3}");
    sandbox_edit(name, "\"uri\": \"a%20b.bin\", \"byteLength\": 156", "\"byteLength\": 512");
    sandbox_edit(name, "\"byteStride\": 4}",
                 "\"byteStride\": 4}, {\"buffer\": 0, \"byteOffset\": 156, \"byteLength\": 300}");
    const gft_bytes json = sandbox_read_bytes(name);
    const uint32_t header[] = {0x46546c67, 2, (uint32_t)(28 + json.size + sizeof binary)};
    FILE *file = fopen(sandbox_path("made"), "wb");
    REQUIRE(file && fwrite(header, sizeof header, 1, file));
    put_chunk(file, "JSON", json);
    put_chunk(file, "BIN", (gft_bytes){binary, sizeof binary});
    REQUIRE(fclose(file) == 0);
    return sandbox_read_bytes("made");
}

TEST(a_glb_and_its_image_reload_also_after_a_swap_of_the_module) {
    swap_prepare("model");
    start();
    sandbox_write_bytes("a.glb", make_glb(10));
    const gft_image image = model_from("a.glb")->materials->base_color_texture.image;
    assert_int_equal(gft_image_get(image)->pixels[0], 10);
    swap_module("model");
    const gft_bytes next = make_glb(20);
    sandbox_write_bytes("a.glb", (gft_bytes){next.data, next.size - 1});
    assert_contains(gft_test_await_news("resource.failed"), "cut short");
    sandbox_write_bytes("a.glb", next);
    gft_test_until(gft_image_get(image)->pixels[0] == 20);
    assert_int_equal(model_from("a.glb")->triangles, 2);
}

TEST(each_fault_is_named_with_its_place) {
    static const char *const cases[][3] = {
        {"'2.0'", "'1.0'", "it needs glTF 1.0"},
        {"'2.0'", "'2.0', 'minVersion': '2.1'", "it needs glTF 2.1"},
        {"'asset'", "'assets'", "this is not glTF"},
        {"'scenes'", "'extensionsRequired': ['KHR_materials_unlit', 'X_a'], 'scenes'",
         "requires \"X_a\","},
        {"'scenes'", "'scene': 1, 'scenes'", "scenes[1], but the file has 1"},
        {"[{'mesh': 0}]", "{}", "expected an array"},
        {"'mesh': 0", "'mesh': -2", "meshes[-2]"},
        {"'mesh': 0", "'children': [0]", "nodes[0] is in the scene twice"},
        {"'mesh': 0", "'mesh': 0, 'scale': [3e38, 1, 1], 'translation': [3e38, 0, 0]",
         "range of a float"},
        {"'indices': 2", "'indices': 6", "accessors[6], but the file has 6"},
        {"'indices': 2", "'indices': 0", "\"VEC3\", but it is used as a SCALAR"},
        {"'indices': 2", "'material': 0", "materials[0]"},
        {"'indices': 2", "'mode': 7", "the modes are 0 to 6"},
        {"5123, 'count': 6", "5126, 'count': 6", "indices need an unsigned componentType"},
        {"5123, 'count': 6", "5123, 'count': 9", "index 6 refers to vertex 255, but there are 4"},
        {"5126", "5124", "5124 is not a componentType"},
        {"'count': 4", "'count': 3", "it has 4 elements, but POSITION has 3"},
        {"'count': 4", "'count': 5", "5 elements from offset 0 do not fit"},
        {"'count': 4", "'count': 4000000000", "over the limit of 50000000"},
        {"'byteOffset': 12", "'byteOffset': 4294967295", "do not fit in a buffer view"},
        {"'byteOffset': 96", "'byteOffset': 4294967295", "do not fit in a buffer of 156"},
        {"'byteStride': 24", "'byteStride': 8", "overlap"},
        {"'buffer': 0, ", "", "it needs an index into \"buffers\""},
        {"'type': 'VEC3'", SPARSE("5"), "do not fit"},
        {"'count': 4, 'type': 'VEC3'", "'count': 1, " SPARSE("1"), "it replaces element 1"},
        {"156", "157", "it has 156 of its 157 bytes"},
        {"'uri': 'a%20b.bin', ", "", "is not a GLB's own buffer"},
        {"a%20b.bin", "absent.bin", "cannot read absent.bin"},
        {"a%20b.bin", "../a.bin", "leaves the content folders"},
        {"a%20b.bin", "a%00.bin", "cannot hold %00"},
        {"a%20b.bin", "data:;base64,A*AA", "not valid base64"},
    };
    start();
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const char *name = edited(cases[i][0], cases[i][1]);
        assert_contains(model_info(name).error, cases[i][2]);
        assert_contains(model_info(name).error, sandbox_format("%s:", name));
    }
}

TEST(the_placeholder_is_a_closed_cube) {
    start();
    const gft_model_data *cube = gft_model_get(gft_model_load("absent.glb"));
    assert_int_equal(cube->triangles, 12);
    assert_near(front_area(cube->meshes), 6, 0);
    for (uint32_t i = 0; i < cube->meshes->vertex_count; i++) {
        const gft_vertex *vertex = &cube->meshes->vertices[i];
        assert_near(gft_vec3_dot(vertex->position, vertex->normal), 0.5, 0);
    }
}

TEST(points_lines_loops_and_strips_become_lists) {
    static const char *const corners[] = {"0123", "0123", "01122330", "011223"};
    start();
    for (int mode = 0; mode < 4; mode++) {
        const gft_model_data *model =
            model_from(edited("'indices': 2", sandbox_format("'mode': %d", mode)));
        const gft_mesh *mesh = model->meshes;
        assert_true(model->triangles == 0 && model->bounds.max.y == 1);
        assert_int_equal(mesh->topology, mode ? GFT_TOPOLOGY_LINES : GFT_TOPOLOGY_POINTS);
        REQUIRE(mesh->index_count == strlen(corners[mode]));
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            assert_int_equal(mesh->indices[i], corners[mode][i] - '0');
        }
    }
}

TEST(tangents_are_read_or_else_made_for_a_normal_texture) {
    start();
    assert_null(model_from(edited("", ""))->meshes->tangents);
    const gft_model_data *model =
        model_from(with_material("{'normalTexture': {'index': 0, 'texCoord': 1, 'scale': 2},"
                                 " 'occlusionTexture': {'index': 0, 'strength': 0.5}}",
                                 "{'uri': 'absent.png'}"));
    assert_true(model->materials->normal_scale == 2 &&
                model->materials->occlusion_strength == 0.5f);
    // The square's coordinates grow upwards, so its texture is upside down.
    const gft_vec4 made = model->meshes->tangents[3];
    assert_true(made.x == 1 && made.y == 0 && made.z == 0 && made.w == -1);
    model = model_from(
        with_material("{'extensions': {'KHR_materials_clearcoat': {'clearcoatNormalTexture':"
                      " {'index': 0, 'texCoord': 1}}}}",
                      "{'uri': 'absent.png'}"));
    REQUIRE(model->meshes->tangents);
    assert_memory_equal(&model->meshes->tangents[3], &made, sizeof made);
    model = model_from(edited("'NORMAL': 1", "'NORMAL': 1, 'TANGENT': 3"));
    assert_true(model->meshes->tangents[1].y == 1 && model->meshes->tangents[1].w == 1);
}

TEST(every_scene_has_its_parts_cameras_and_lights) {
    start();
    const gft_model_data *model = model_from(edited(
        "[{'nodes': [0]}], 'nodes': [{'mesh': 0}]",
        "[{'nodes': [0, 1]}, {'name': 'lit', 'nodes': [0, 2, 3]}], 'scene': 1,"
        "'nodes': [{'mesh': 0}, {'mesh': 0, 'camera': 0}, {'camera': 1, 'translation': [0, 0, 5]},"
        " {'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
        "'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 4, 'ymag': 2, 'zfar': 9}},"
        " {'type': 'perspective', 'perspective': {'yfov': 1.5707963, 'znear': 0.5}}],"
        "'extensionsRequired': ['KHR_lights_punctual'], 'extensions': {'KHR_lights_punctual':"
        " {'lights': [{'type': 'spot', 'color': [1, 0, 0], 'intensity': 7, 'spot': {}}]}}"));
    REQUIRE(model->scene_count == 2 && model->default_scene == 1 && model->triangles == 2);
    const gft_model_scene *first = &model->scenes[0], *lit = &model->scenes[1];
    REQUIRE(first->part_count == 2 && first->camera_count == 1 && first->light_count == 0);
    assert_true(first->cameras->orthographic && first->cameras->height == 4);
    assert_true(first->cameras->aspect == 2 && first->cameras->far_clip == 9);
    REQUIRE(lit->parts == model->parts && lit->camera_count == 1 && lit->light_count == 1);
    assert_string_equal(lit->name.text, "lit");
    assert_near(lit->cameras->field_of_view, 90, 1e-4);
    assert_true(lit->cameras->transform.rows[2].w == 5 && lit->cameras->near_clip == 0.5f);
    assert_true(lit->lights->kind == GFT_LIGHT_SPOT && lit->lights->intensity == 7);
    assert_true(lit->lights->color.g == 0 && lit->lights->range == 0);
    assert_near(lit->lights->outer_cone, 45, 1e-4);
}

TEST(morph_targets_are_added_by_the_weights_of_their_mesh) {
    start();
    const char *name =
        edited("'indices': 2}]", "'indices': 2, 'targets': [{'POSITION': 1},"
                                 " {'POSITION': 0}, {'POSITION': 0}]}], 'weights': [0.25, 2]");
    assert_vec3(model_from(name)->bounds.min, 0, 0, 0.5f);
    assert_vec3(model_from(name)->bounds.max, 3, 3, 0.5f);
}

// Loads the file with a little more room each time, until it and all that it uses have loaded.
static void load_with_growing_room(const char *name) {
    static gft_allocator ballast[1024];
    const gft_allocator_desc desc = {.kind = GFT_ALLOCATOR_ARENA, .domain = GFT_DOMAIN_RESOURCES};
    size_t count = 0;
    do {
        REQUIRE(count < GFT_COUNT(ballast));
        ballast[count] = gft_memory->create(&desc, NULL);
    } while (gft_new(ballast[count++], char, 1));
    int failures = 0;
    for (bool whole = false; !whole; failures += !whole) {
        REQUIRE(count > 0);
        gft_memory->destroy(ballast[--count]);
        const gft_handle model = gft_resource->load(NULL, name);
        const gft_resource_info info = gft_resource->info(model);
        whole = !info.error && !info.warnings;
        if (!whole) {
            const char *reason = info.error ? info.error : info.warnings;
            assert_true(strstr(reason, "out of memory") || strstr(reason, "no room"));
        }
        assert_true(info.error || gft_model_get(gft_handle_as(gft_model, model))->triangles == 2);
        gft_resource->release(model);
        gft_resource->trim();
        gft_test_step(1);
        assert_true(gft_is_null(gft_resource->next((gft_handle){0})));
    }
    assert_true(failures > 3);
    while (count) {
        gft_memory->destroy(ballast[--count]);
    }
}

TEST(running_out_of_memory_anywhere_in_a_load_is_an_error_that_leaves_nothing_behind) {
    engine_start(
        "{'modules': ['memory', 'resource', 'model', 'image'], 'content': ['.'], 'settings':"
        " {'memory': {'domains': [{'name': 'resources', 'budget_mb': 0.5}]}}}");
    sandbox_write_bytes("a b.bin", (gft_bytes){(const uint8_t *)&square, sizeof square});
    sandbox_write_bytes("a.glb", make_glb(10));
    write_png("n.png", 1);
    sandbox_write("a.mtl", "newmtl m\nnorm n.png\n");
    sandbox_write("a.obj",
                  "mtllib a.mtl\nusemtl m\ns 1\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    gft_test_step(1);
    load_with_growing_room("a.glb");
    load_with_growing_room("a.obj");
}

GFT_STRUCT(scenery, (gft_model, model), (gft_material, material));

TEST(a_requested_scene_is_ready_only_with_its_model_material_and_images) {
    engine_start_with("{'extends': 'check', 'content': ['.'],"
                      " 'settings': {'resource': {'pacing': 'stream'}}}",
                      (gft_options){.threads = 2});
    sandbox_write_bytes("a b.bin", (gft_bytes){(const uint8_t *)&square, sizeof square});
    sandbox_write_bytes("a.glb", make_glb(10));
    write_png("b.png", 20);
    sandbox_write_json("b.material.json", "{'normal_texture': {'image': 'b.png'}}");
    sandbox_write_json("a.scene.json", "{'entities': [{'scenery':"
                                       " {'model': 'a.glb', 'material': 'b.material.json'}}]}");
    const gft_handle scene = gft_resource->request(NULL, "a.scene.json");
    gft_test_until(gft_resource->info(scene).state != GFT_RESOURCE_LOADING);
    assert_null(gft_resource->info(scene).error);
    int ready = 0;
    for (gft_handle at = gft_resource->next((gft_handle){0}); !gft_is_null(at);
         at = gft_resource->next(at)) {
        ready += gft_resource->info(at).state == GFT_RESOURCE_READY;
    }
    assert_int_equal(ready, 5);
    gft_resource->release(scene);
    gft_test_step(1);
    assert_true(gft_is_null(gft_resource->next((gft_handle){0})));
}

TEST(many_small_primitives_take_only_their_own_vertices_from_one_large_accessor) {
    start();
    const char *primitives = "";
    for (int i = 0; i < 100; i++) {
        primitives = sandbox_format("%s{'attributes': {'POSITION': 6, 'NORMAL': 7}, 'indices': 2},",
                                    primitives);
    }
    const gft_model_data *model = model_from(
        edited("'primitives': [", sandbox_format("'primitives': [%s", primitives), "'VEC3'}]}",
               "'VEC3'}, {'componentType': 5126, 'count': 1000000, " SPARSE(
                   "1") "},"
                        " {'componentType': 5126, 'count': 1000000, 'type': 'VEC3'}]}"));
    REQUIRE(model->mesh_count == 101);
    const gft_mesh *mesh = &model->meshes[99];
    assert_int_equal(mesh->vertex_count, 4);
    assert_vec3(corner_of(mesh, 3)->position, 0, 0, 0);
    assert_vec3(corner_of(mesh, 4)->position, 0, 0, 2);
    assert_int_equal(mesh->indices[4], mesh->indices[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(interleaved_and_normalized_attributes_become_vertices),
        WITH_ENGINE(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros),
        WITH_ENGINE(strips_and_fans_keep_their_winding_and_get_flat_normals),
        WITH_ENGINE(nodes_and_instances_place_one_mesh_many_times),
        WITH_ENGINE(material_factors_are_read),
        WITH_ENGINE(a_texture_has_its_image_sampler_transform_and_coordinates),
        WITH_ENGINE(a_data_uri_is_a_buffer),
        WITH_ENGINE(a_glb_and_its_image_reload_also_after_a_swap_of_the_module),
        WITH_ENGINE(each_fault_is_named_with_its_place),
        WITH_ENGINE(the_placeholder_is_a_closed_cube),
        WITH_ENGINE(points_lines_loops_and_strips_become_lists),
        WITH_ENGINE(tangents_are_read_or_else_made_for_a_normal_texture),
        WITH_ENGINE(every_scene_has_its_parts_cameras_and_lights),
        WITH_ENGINE(morph_targets_are_added_by_the_weights_of_their_mesh),
        WITH_ENGINE(
            running_out_of_memory_anywhere_in_a_load_is_an_error_that_leaves_nothing_behind),
        WITH_ENGINE(a_requested_scene_is_ready_only_with_its_model_material_and_images),
        WITH_ENGINE(many_small_primitives_take_only_their_own_vertices_from_one_large_accessor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(resource), uses(images));
