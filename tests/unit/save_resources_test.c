// Saves that name resources outside the content folders, opened where those files are not.
#include "saving.h"

#include <stdlib.h>

#define CONTENT TEST_SOURCE_DIR "/content/"

GFT_RESOURCE(Poem, char);
GFT_STRUCT(Looks,
    (gft_image, image),
    (gft_image, other),
    (gft_model, model),
    (gft_material, material),
    (gft_sound, sound),
    (Poem, poem));
GFT_STATE(Game, game, (Looks, looks));

static bool decode_poem(gft_load *load) {
    char *text = gft_new(load->allocator, char, load->bytes.size + 1);
    load->data = text && load->bytes.size ? memcpy(text, load->bytes.data, load->bytes.size) : text;
    return text != NULL;
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.name = "poem",
                                       .type = gft_type_of(Poem),
                                       .extensions = ".poem",
                                       .decode = decode_poem,
                                       .placeholder = decode_poem});
}

static void start_with(const char *modules, const char *player_folder) {
    sandbox_write("content/empty.txt", "");
    engine_start(sandbox_format(
        "{'modules': ['memory', 'resource', 'ecs', 'scene', 'storage'%s], 'content': ['content'],"
        " 'settings': {'storage': {'folder': '%s'}}}",
        modules, player_folder));
    gft_test_step(1);
}

static void start_in(const char *player_folder) {
    start_with(", 'image', 'model', 'material', 'sound'", player_folder);
}

static void start(void) {
    start_in("player");
}

// Twice, so that a save of what came from a save is tried too.
static void reopen_without_outside_files(void) {
    for (int i = 0; i < 2; i++) {
        save_game();
        assert_lacks(sandbox_read("game.save"), "outside");
        assert_true(gft_test_stop());
        sandbox_write("outside/.keep", "");
        sandbox_remove("outside");
        start();
        open_game();
        gft_test_step(2);
        assert_lacks(gft_test_log(), "error");
        assert_lacks(gft_test_log(), "warning");
    }
}

static uint64_t hash_of_image(gft_image handle) {
    const gft_image_data *image = gft_image_get(handle);
    assert_true(gft_resource_has_loaded(gft_handle_of(handle)));
    return gft_hash_bytes(image->pixels, (size_t)image->width * image->height * 4);
}

static gft_image load_players_image(void) {
    gft_path path;
    sandbox_copy(CONTENT "textures/stone.png", "player/face.png");
    assert_true(gft_storage->path("face.png", &path, NULL));
    return gft_image_load(path.text);
}

static gft_image paint(const char *name, uint8_t red) {
    const uint8_t pixels[] = {red, 2, 3, 255, 5, 6, 7, 8};
    return gft_images->create(name, &(gft_image_data){.width = 2, .height = 1, .pixels = pixels});
}

TEST(a_players_file_is_named_within_its_folder_wherever_that_is) {
    start();
    game->looks.image = load_players_image();
    const uint64_t expected = hash_of_image(game->looks.image);
    save_game();
    assert_contains(sandbox_read("game.save"), "\"player:face.png\"");
    assert_true(gft_test_stop());
    sandbox_move("player", "moved");
    start_in("moved");
    open_game();
    assert_true(hash_of_image(game->looks.image) == expected);
    sandbox_edit("game.save", "player:face.png", "player:../game.save");
    gft_error error;
    assert_false(gft_scene->open_save(SAVE, &error));
    assert_contains(error.message, "cannot name a player's file");
}

TEST(an_absolute_path_in_a_save_opens_only_if_that_reads_no_outside_file) {
    start();
    game->looks.image = load_players_image();
    save_game();
    assert_true(gft_test_stop());
    start();
    sandbox_edit("game.save", "player:face.png", sandbox_path("player/face.png"));
    open_game();
    assert_true(gft_resource_has_loaded(gft_handle_of(game->looks.image)));
    sandbox_copy(CONTENT "textures/stone.png", "outside/face.png");
    sandbox_edit("game.save", "player/face.png", "outside/face.png");
    assert_false(gft_scene->open_save(SAVE, NULL));
    const gft_image loaded = gft_image_load(sandbox_path("outside/face.png"));
    open_game();
    assert_true(gft_same(game->looks.image, loaded));
}

TEST(an_outside_file_is_embedded_with_all_that_it_reads_and_uses) {
    sandbox_copy(CONTENT "textures/stone.png", "outside/art/stone.png");
    sandbox_write("outside/ship.obj",
                  "mtllib ship.mtl\nusemtl hull\nv 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox_write("outside/ship.mtl", "newmtl hull\nKd 0.25 0 0\nmap_Kd art/stone.png\n");
    sandbox_write_json("outside/hull.material.json",
                       "{'shader': 'art/hull.glsl', 'roughness': 0.125}");
    sandbox_write("outside/art/hull.glsl", "#include \"lib/a.glsl\"\n");
    sandbox_write("outside/art/lib/a.glsl", "#include \"b.glsl\"\n");
    sandbox_write("outside/art/lib/b.glsl", "float deepest;\n");
    sandbox_write("outside/ode.poem", "roses");
    start();
    game->looks.model = gft_model_load(sandbox_path("outside/ship.obj"));
    game->looks.material = gft_material_load(sandbox_path("outside/hull.material.json"));
    game->looks.poem = Poem_load(sandbox_path("outside/ode.poem"));
    game->looks.image = gft_model_get(game->looks.model)->materials[0].base_color_texture.image;
    const uint64_t expected = hash_of_image(game->looks.image);
    reopen_without_outside_files();
    const gft_model_data *model = gft_model_get(game->looks.model);
    const gft_material_data *material = gft_material_get(game->looks.material);
    assert_near(model->bounds.max.x, 4, 0);
    assert_near(model->materials[0].base_color.r, 0.25, 0);
    assert_true(gft_same(model->materials[0].base_color_texture.image, game->looks.image));
    assert_true(hash_of_image(game->looks.image) == expected);
    assert_near(material->roughness, 0.125, 0);
    assert_contains(gft_shader_get(material->shader)->source, "deepest");
    assert_string_equal(Poem_get(game->looks.poem), "roses");
}

TEST(an_outside_file_that_has_been_deleted_is_saved_from_its_data_or_fails_the_save) {
    sandbox_copy(CONTENT "textures/stone.png", "outside/a.png");
    start();
    game->looks.image = gft_image_load(sandbox_path("outside/a.png"));
    const uint64_t expected = hash_of_image(game->looks.image);
    sandbox_remove("outside/a.png");
    reopen_without_outside_files();
    assert_true(hash_of_image(game->looks.image) == expected);
    const char *good = sandbox_read("game.save");
    sandbox_write("outside/ode.poem", "roses");
    game->looks.poem = Poem_load(sandbox_path("outside/ode.poem"));
    sandbox_remove("outside/ode.poem");
    gft_error error;
    assert_false(gft_scene->save(SAVE, &error));
    assert_contains(error.message, "cannot embed");
    assert_string_equal(sandbox_read("game.save"), good);
}

TEST(an_outside_scene_that_the_game_has_loaded_goes_on_following_its_file) {
    sandbox_write_json("outside/den.scene.json",
                       "{'entities': [{'name': 'wall', 'transform': {'scale': 2}}]}");
    start();
    gft_scene->load(sandbox_path("outside/den.scene.json"));
    save_game();
    sandbox_edit("outside/den.scene.json", "2", "3");
    gft_test_await_news("resource.reloaded");
    open_game();
    assert_near(gft_read(gft_scene->find("wall"), gft_transform)->scale.x, 3, 0);
    reopen_without_outside_files();
    assert_near(gft_read(gft_scene->find("wall"), gft_transform)->scale.x, 3, 0);
}

static gft_image first_image_in(gft_model model) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(model));
    if (info.error) {
        FAIL("%s", info.error);
    }
    return gft_model_get(model)->materials[0].base_color_texture.image;
}

TEST(an_image_within_a_model_comes_back_without_the_model_being_named) {
    const gft_bytes png = sandbox_read_bytes(CONTENT "textures/planet.png");
    char *text = malloc(gft_base64_size(png.size));
    REQUIRE(text);
    gft_base64_encode(png, text);
    sandbox_write_json(
        "content/a.gltf",
        sandbox_format(
            "{'asset': {'version': '2.0'}, 'images': [{'uri': 'data:image/png;base64,%s'}],"
            " 'textures': [{'source': 0}], 'materials': [{'pbrMetallicRoughness': "
            "{'baseColorTexture': {'index': 0}}}],"
            " 'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
            " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
            " 'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}]}",
            text));
    free(text);
    sandbox_copy(sandbox_path("content/a.gltf"), "outside/b.gltf");
    start();
    game->looks.image = first_image_in(gft_model_load("a.gltf"));
    game->looks.other = first_image_in(gft_model_load(sandbox_path("outside/b.gltf")));
    const uint64_t expected = hash_of_image(game->looks.image);
    reopen_without_outside_files();
    assert_true(hash_of_image(game->looks.image) == expected &&
                hash_of_image(game->looks.other) == expected);
}

static bool make_material(gft_load *load) {
    gft_material_data *material = gft_new(load->allocator, gft_material_data, 1);
    gft_parameter *parameters = gft_new(load->allocator, gft_parameter, 2);
    REQUIRE(material && parameters);
    *material = gft_defaults(gft_material_data);
    material->metallic = 0.75f;
    material->shader = gft_shader_load("memory:glint");
    material->parameter_list = parameters;
    parameters[0] = (gft_parameter){.name = gft_names->intern("mask"), .value = {1, 2, 3, 4}};
    memcpy(&parameters[0].texture.image, load->bytes.data, sizeof(gft_image));
    load->data = material;
    return true;
}

static bool make_shader(gft_load *load) {
    static const gft_shader_line line = {.number = 1};
    static const gft_shader_data shader = {
        .source = "float glint;\n", .lines = &line, .line_count = 1};
    load->data = &shader;
    return true;
}

static bool make_sound(gft_load *load) {
    static const float samples[] = {0.5f, -0.25f};
    static const gft_sound_data sound = {
        .samples = samples, .frames = 2, .channels = 1, .rate = 8000};
    load->data = &sound;
    return true;
}

static gft_handle create(const gft_type *type, const char *name, gft_bytes bytes,
                         gft_load_fn make) {
    const gft_handle made = gft_resource->create(type, name, bytes, make);
    assert_true(gft_resource_has_loaded(made));
    return made;
}

static void make_looks(void) {
    const gft_vertex vertices[] = {
        {.position = {0}}, {.position = {3, 0, 0}}, {.position = {0, 1, 0}, .color = {9}}};
    const uint32_t indices[] = {0, 1, 2};
    const gft_vec2 uvs[] = {{0, 0}, {0, 0}, {0.5f, 0}};
    const gft_image mask = paint("mask", 77);
    create(gft_type_of(gft_shader), "glint", (gft_bytes){0}, make_shader);
    const gft_handle handles[] = {
        create(gft_type_of(gft_material), "skin", (gft_bytes){(const uint8_t *)&mask, sizeof mask},
               make_material),
        create(gft_type_of(gft_sound), "beep", (gft_bytes){0}, make_sound),
        create(gft_type_of(Poem), "ode", gft_bytes_of("violets"), decode_poem),
        create(gft_type_of(gft_image), "tile.png", sandbox_read_bytes(CONTENT "textures/stone.png"),
               NULL)};
    game->looks =
        (Looks){gft_images->create("sun", &(gft_image_data){.width = 1,
                                                            .height = 1,
                                                            .radiance = (const float[]){40, 2, 1}}),
                gft_handle_as(gft_image, handles[3]),
                gft_models->create("wedge", &(gft_mesh){.vertices = vertices,
                                                        .indices = indices,
                                                        .vertex_count = 3,
                                                        .index_count = 3,
                                                        .second_uvs = uvs}),
                gft_handle_as(gft_material, handles[0]),
                gft_handle_as(gft_sound, handles[1]),
                gft_handle_as(Poem, handles[2])};
}

static void assert_made_looks(void) {
    const gft_model_data *model = gft_model_get(game->looks.model);
    const gft_material_data *material = gft_material_get(game->looks.material);
    assert_near(gft_image_get(game->looks.image)->radiance[0], 40, 0);
    assert_true(gft_resource_has_loaded(gft_handle_of(game->looks.other)));
    assert_true(model->triangles == 1 && model->meshes[0].vertices[2].color[0] == 9);
    assert_near(model->bounds.max.x + model->meshes[0].second_uvs[2].x, 3.5, 0);
    assert_near(material->metallic + material->parameter_list[0].value.w, 4.75, 0);
    assert_string_equal(gft_shader_get(material->shader)->source, "float glint;\n");
    assert_null(material->parameter_list[1].name.text);
    assert_int_equal(gft_image_get(material->parameter_list[0].texture.image)->pixels[0], 77);
    assert_near(gft_sound_get(game->looks.sound)->samples[1], -0.25, 0);
    assert_string_equal(Poem_get(game->looks.poem), "violets");
}

TEST(resources_that_were_made_in_code_come_back_in_a_new_process) {
    start();
    make_looks();
    reopen_without_outside_files();
    assert_made_looks();
}

TEST(embedded_resources_pass_through_a_run_that_cannot_load_them) {
    start();
    make_looks();
    save_game();
    assert_true(gft_test_stop());
    start_with("", "player");
    open_game();
    save_game();
    assert_true(gft_test_stop());
    start();
    open_game();
    assert_made_looks();
}

TEST(a_stored_value_holds_its_resources_as_a_save_does) {
    start();
    make_looks();
    assert_true(gft_storage->write("looks.json", gft_type_of(Looks), &game->looks, NULL));
    assert_true(gft_test_stop());
    start();
    assert_true(gft_storage->read("looks.json", gft_type_of(Looks), &game->looks, NULL));
    assert_made_looks();
}

TEST(a_save_replaces_what_has_been_painted_since_unless_it_is_refused) {
    start();
    game->looks.image = paint("canvas", 1);
    save_game();
    const char *good = sandbox_read("game.save");
    const gft_image canvas = paint("canvas", 200);
    sandbox_edit("game.save", "\"states\"", "\"estates\"");
    assert_false(gft_scene->open_save(SAVE, NULL));
    assert_int_equal(gft_image_get(canvas)->pixels[0], 200);
    sandbox_write("game.save", good);
    open_game();
    assert_true(gft_same(game->looks.image, canvas));
    assert_int_equal(gft_image_get(canvas)->pixels[0], 1);
}

TEST(embedded_data_that_is_damaged_gives_an_error_and_the_placeholder) {
    start();
    make_looks();
    save_game();
    const char *good = sandbox_read("game.save");
    const char *data =
        strstr(strstr(good, "\"name\": \"memory:wedge\""), "\"data\": \"") + strlen("\"data\": \"");
    const size_t length = strcspn(data, "\"");
    assert_true(gft_test_stop());
    start();
    for (size_t kept = 0; kept < length - 4; kept += length / 16) {
        sandbox_write("game.save", sandbox_format("%.*s%s", (int)((size_t)(data - good) + kept),
                                                  good, data + length));
        gft_test_clear_log();
        open_game();
        assert_contains(gft_test_log(), "Failed to load memory:wedge");
        assert_int_equal(gft_model_get(game->looks.model)->triangles, 12);
    }
}

static bool make_poem(gft_load *load) {
    load->data = "daisies";
    return true;
}

static void pack_poem(gft_packing *packing, const void *data) {
    gft_resource->pack_bytes(packing, data, strlen(data), 1);
}

static void add_packer(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(Poem), .pack = pack_poem, .unpack = decode_poem});
}

static void make_poem_in_a_frame(void) {
    if (gft_is_null(game->looks.poem)) {
        const gft_handle poem = create(gft_type_of(Poem), "ode", (gft_bytes){0}, make_poem);
        game->looks.poem = gft_handle_as(Poem, poem);
    }
}

TEST(a_type_of_the_games_own_is_embedded_through_its_packer_and_a_warning_asks_for_one) {
    start();
    gft_frame->hook(GFT_PHASE_UPDATE, "make", make_poem_in_a_frame);
    gft_test_step(1);
    save_game();
    assert_contains(gft_test_log(), "memory:ode is saved by its name alone");
    add_packer();
    save_game();
    assert_true(gft_test_stop());
    start();
    add_packer();
    open_game();
    assert_string_equal(Poem_get(game->looks.poem), "daisies");
}

static bool is_loaded(const char *path) {
    gft_resource->trim();
    gft_test_step(3);
    for (gft_handle at = {0}; at = gft_resource->next(at), !gft_is_null(at);) {
        if (strcmp(gft_resource->info(at).path, path) == 0) {
            return true;
        }
    }
    return false;
}

TEST(a_saves_resources_go_when_nothing_names_them) {
    sandbox_write("content/ode.poem", "O");
    start();
    REQUIRE(gft_scene->save(sandbox_path("empty.save"), NULL));
    game->looks.poem = Poem_load("ode.poem");
    gft_add(gft_scene->spawn("sign"), Looks)->image = gft_images->create(
        "sign", &(gft_image_data){.width = 1, .height = 1, .pixels = (const uint8_t *)"RGBA"});
    save_game();
    assert_true(gft_test_stop());
    start();
    open_game();
    gft_test_step(3);
    assert_true(is_loaded("ode.poem") && is_loaded("memory:sign"));
    REQUIRE(gft_scene->open_save(sandbox_path("empty.save"), NULL));
    gft_test_step(3);
    assert_false(is_loaded("ode.poem") || is_loaded("memory:sign"));
    assert_lacks(gft_test_log(), "warning");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_players_file_is_named_within_its_folder_wherever_that_is),
        WITH_ENGINE(an_absolute_path_in_a_save_opens_only_if_that_reads_no_outside_file),
        WITH_ENGINE(an_outside_file_is_embedded_with_all_that_it_reads_and_uses),
        WITH_ENGINE(an_outside_file_that_has_been_deleted_is_saved_from_its_data_or_fails_the_save),
        WITH_ENGINE(an_outside_scene_that_the_game_has_loaded_goes_on_following_its_file),
        WITH_ENGINE(an_image_within_a_model_comes_back_without_the_model_being_named),
        WITH_ENGINE(resources_that_were_made_in_code_come_back_in_a_new_process),
        WITH_ENGINE(embedded_resources_pass_through_a_run_that_cannot_load_them),
        WITH_ENGINE(a_stored_value_holds_its_resources_as_a_save_does),
        WITH_ENGINE(a_save_replaces_what_has_been_painted_since_unless_it_is_refused),
        WITH_ENGINE(embedded_data_that_is_damaged_gives_an_error_and_the_placeholder),
        WITH_ENGINE(
            a_type_of_the_games_own_is_embedded_through_its_packer_and_a_warning_asks_for_one),
        WITH_ENGINE(a_saves_resources_go_when_nothing_names_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), optional(images), optional(models),
           uses(storage), uses(frame), state(game), attach);
