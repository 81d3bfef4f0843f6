// Reading OBJ and MTL files.
#include "model_checks.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 2 0\n"

static const char *obj_file(const char *text) {
    static int serial;
    const char *name = sandbox_format("%d.obj", serial++);
    sandbox_write(name, text);
    return name;
}

static const gft_model_data *obj(const char *text) {
    return model_from(obj_file(text));
}

TEST(corners_share_vertices_only_where_all_their_parts_agree) {
    engine_start(SET);
    const gft_mesh *mesh = obj(TRIANGLE "v 1 2 0 1 0.5 0\nvt 0.25 0.25\nvt 1\nvn 0 0 5\n"
                                        "f 1/1/1 2/1/1 3/1/1\nf -2/-2/-1 -3/-1/-1 -1/-2/-1\n"
                                        "v 9 9 9\n")
                               ->meshes;
    assert_int_equal(mesh->vertex_count, 5);
    assert_near(front_area(mesh), 2, 0);
    assert_vec3(mesh->bounds.max, 1, 2, 0);
    assert_vec3(corner_of(mesh, 0)->normal, 0, 0, 1);
    assert_true(corner_of(mesh, 0)->uv.x == 0.25f && corner_of(mesh, 0)->uv.y == 0.75f);
    assert_memory_equal(corner_of(mesh, 0)->color, "\xff\xff\xff\xff", 4);
    assert_memory_equal(corner_of(mesh, 5)->color, "\xff\x37\0\xff", 4);
}

TEST(concave_polygons_are_covered_exactly_from_any_corner_and_side) {
    // A comb of area 11 with a corner on a straight edge, and a square of 16 with a hole of 4.
    static const int comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                  {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const size_t count = GFT_COUNT(comb);
    engine_start(SET);
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const char *text = "f 1 2 3 4 5 6 7 8 9 10 11 12 13\n";
        for (size_t i = 0; i < count; i++) {
            const int *corner = comb[(turn + (turn < count ? i : count - i)) % count];
            text = sandbox_format(turn % 2 ? "%sv %d 7 %d\n" : "%sv 7 %d %d\n", text, corner[0],
                                  corner[1]);
        }
        assert_int_equal(obj(text)->triangles, count - 2);
        assert_near(front_area(obj(text)->meshes), 11, 0);
    }
    assert_near(front_area(obj("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\n"
                               "v 3 1 0\nf 1 2 3 4 1 5 6 7 8 5\n")
                               ->meshes),
                12, 0);
}

TEST(missing_normals_are_flat_unless_faces_share_a_smoothing_group) {
    const char *roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
    const float slope = gft_sqrt(0.5f);
    engine_start(SET);
    const gft_mesh *mesh = obj(sandbox_format("%ss 1\nf 1 2 3\nf 2 1 4\n", roof))->meshes;
    assert_vec3(corner_of(mesh, 0)->normal, 0, 1, 0);
    assert_vec3(corner_of(mesh, 2)->normal, slope, slope, 0);
    mesh = obj(sandbox_format("%ss 1\nf 1 2 3\ns 2\nf 2 1 4\n", roof))->meshes;
    assert_vec3(corner_of(mesh, 0)->normal, slope, slope, 0);
    mesh = obj(sandbox_format("%svn 0 0 0\ns off\nf 1//1 2//1 3//1\nf 2 1 4\n", roof))->meshes;
    assert_vec3(corner_of(mesh, 0)->normal, slope, slope, 0);
}

TEST(indices_of_stripped_normals_are_a_warning) {
    engine_start(SET);
    const char *name = obj_file(TRIANGLE "f 1//1 2//2 3//3\n");
    assert_vec3(corner_of(model_from(name)->meshes, 0)->normal, 0, 0, 1);
    assert_contains(model_info(name).warnings, "but it has none");
}

TEST(text_as_people_save_it_gives_the_same_triangle) {
    static const char *const texts[] = {
        "\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n",
        "v 0 0 0\n\xef\xbb\xbfv 1 0 0\nv\u00a00\u00a02 0\u00a0\nf 1 2 3",
        "v 0 0 0\rv 1 0 0\rv 0 2 0\rf 1 2 3",
        "\n  v\t0 0 0 # origin\n\n# C:\\art\\\nv 1 0 0 1\nv 0 \\\n2 0\ng a \\\nv 5 5 5\nf 1 2 \\ "
        "\r\n 3\n\x1a",
        "V -0 +0. .0\nV 10E-01 0e999 0\nV 0 0.000000000000000000000002e+24 1e-999\nF 1/ 2// +3\n",
        "v 0 0 0\nv 1.00000000000000000000000001 0 0\nv 0 200000000000000000000000e-23 0\nf 1 2 "
        "3\n",
    };
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(texts); i++) {
        assert_vec3(obj(texts[i])->bounds.max, 1, 2, 0);
        assert_near(front_area(obj(texts[i])->meshes), 1, 1e-6);
    }
    static const uint_least16_t wide[] = u"\ufeffmtllib \u00e9\U0001F600.mtl\n" TRIANGLE "f 1 2 3";
    sandbox_write_bytes("wide.obj", (gft_bytes){(const uint8_t *)wide, sizeof wide - 2});
    assert_vec3(model_from("wide.obj")->bounds.max, 1, 2, 0);
    assert_contains(model_info("wide.obj").warnings, "cannot read \xc3\xa9\xf0\x9f\x98\x80.mtl");
}

TEST(materials_come_from_every_library_and_each_gets_a_mesh) {
    engine_start(SET);
    write_png("art/maps/old wood.png", 77);
    write_png("art/brick.png", 88);
    sandbox_write(
        "art/my things.mtl",
        "newmtl\u00a0Material\u00a0#1\nKd 0 0 0\nPr 0.25\nNs 900\nPm 1\n"
        "map_Kd -bm 1 -s 2 4 1 -o 0.5 -clamp on maps\\old wood.png \n"
        "newmtl brick\nmap_Kd C:\\Users\\me\\brick.png\nnewmtl unused\nmap_Kd absent.png\n");
    sandbox_write("more.mtl", "newmtl glass\n\tKd 1 0.5 0\n\td 0.25\n\tTr 0\n\tKe 2\n\tNs 30\n");
    const char *name = obj_file(TRIANGLE "usemtl glass\nf 1 2 3\nusemtl Material #1\nf 1 2 3\n"
                                         "usemtl glass # again\nf 3 2 1\nusemtl brick\nf 1 2 3\n"
                                         "mtllib art/my things.mtl more.mtl\n");
    const gft_model_data *model = model_from(name);
    assert_null(model_info(name).warnings);
    REQUIRE(model->mesh_count == 3 && model->meshes[0].index_count == 6);
    const gft_material_data *glass = &model->materials[model->meshes[0].material];
    assert_true(glass->base_color.g == 0.5f && glass->base_color.a == 0.25f);
    assert_true(glass->alpha_mode == GFT_ALPHA_BLEND && glass->emissive.b == 2);
    assert_near(glass->roughness, 0.5, 1e-6);
    const gft_material_data *wood = &model->materials[model->meshes[1].material];
    const gft_texture *texture = &wood->base_color_texture;
    assert_true(wood->base_color.r == 1 && wood->roughness == 0.25f && wood->metallic == 1);
    assert_int_equal(gft_image_get(texture->image)->pixels[0], 77);
    assert_true(texture->scale.y == 4 && texture->offset.x == 0.5f && texture->offset.y == -3);
    assert_int_equal(texture->wrap_v, GFT_WRAP_CLAMP);
    texture = &model->materials[model->meshes[2].material].base_color_texture;
    assert_int_equal(gft_image_get(texture->image)->pixels[0], 88);
}

TEST(what_is_wrong_with_a_library_is_a_warning_until_it_is_mended) {
    engine_start(SET);
    const char *name = obj_file("mtllib a.mtl\n" TRIANGLE "usemtl stone\nf 1 2 3\n");
    assert_true(model_from(name)->materials->base_color.r == 1);
    assert_contains(model_info(name).warnings, "cannot read a.mtl");
    sandbox_write("a.mtl", "newmtl stones\nKd 0,5 0 0\n");
    gft_test_until(strstr(model_info(name).warnings, "did you mean \"stones\"?"));
    assert_contains(model_info(name).warnings, "a.mtl:2: \"0,5\" is not a finite number; write a");
    sandbox_write("a.mtl", "newmtl stone\nKd 0.5 0 0\n");
    gft_test_until(model_from(name)->materials->base_color.r == 0.5f);
    assert_null(model_info(name).warnings);
}

TEST(each_fault_is_named_with_its_line) {
    static const char *const cases[][2] = {
        {"", "it has no faces"},
        {TRIANGLE, "it has no faces"},
        {"v 0 0", ":1: expected 3 numbers, but found 2"},
        {"\r\n\r\nv 0 nan 0", ":3: \"nan\" is not a finite number"},
        {"v 0 \\\n1e39 0", ":2: \"1e39\" is not"},
        {"v 0 1e 0", "\"1e\" is not"},
        {"v 0 1.2.3 0", "\"1.2.3\" is not"},
        {"v 0 - 0", "\"-\" is not"},
        {TRIANGLE "f 1 2", ":4: a face needs three corners"},
        {TRIANGLE "f 1 2 4", ":4: the face refers to vertex 4, but there are 3"},
        {TRIANGLE "f 0 1 2", "vertex 0"},
        {TRIANGLE "f 1 2 -4", "vertex -4"},
        {TRIANGLE "f 1 2 18446744073709551619", "vertex 18446744073709551619"},
        {TRIANGLE "vt 0 0\nf 1/1 2/1 3/2", "texture coordinate 2, but there are 1"},
        {TRIANGLE "vn 0 0 1\nf 1//1 2//1 3//2", "normal 2"},
        {"f 1 2 3", ":1: there is a face, but the file has no vertices"},
        {TRIANGLE "f 1 2 3x", "\"3x\" is not a corner"},
        {TRIANGLE "f 1 2 //", "\"//\" is not a corner"},
    };
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        assert_contains(model_info(obj_file(cases[i][0])).error, cases[i][1]);
    }
    sandbox_write_bytes("zeros.obj", (gft_bytes){(const uint8_t *)TRIANGLE "f 1 2 3\n\0\0", 34});
    assert_contains(model_info("zeros.obj").error, "it has a zero at byte 32");
}

TEST(a_half_written_library_keeps_the_last_good_colours) {
    static const char *const saves[] = {"newmtl stone\nKd 0.25 0", "newmtl stone\n", "newmtl st",
                                        ""};
    engine_start(SET);
    sandbox_write("a.mtl", "newmtl stone\nKd 0.5 0 0\n");
    const char *name = obj_file("mtllib a.mtl\n" TRIANGLE "usemtl stone\nf 1 2 3\n");
    const gft_model model = gft_model_load(name);
    for (size_t i = 0; i < GFT_COUNT(saves); i++) {
        sandbox_write("a.mtl", saves[i]);
        gft_test_await_news("resource.failed");
        assert_true(gft_model_get(model)->materials->base_color.r == 0.5f);
    }
    sandbox_write("a.mtl", "newmtl stone\nKd 0.25 0 0\n");
    gft_test_until(gft_model_get(model)->materials->base_color.r == 0.25f);
    sandbox_edit(name, "usemtl stone", "usemtl unknown");
    gft_test_until(gft_model_get(model)->materials->base_color.r == 1);
}

TEST(lines_points_and_further_maps_are_kept) {
    engine_start(SET);
    write_png("n.png", 1);
    write_png("e.png", 2);
    sandbox_write("a.mtl", "newmtl m\nmap_Bump -bm 0.5 n.png\nmap_Ke e.png\n");
    const gft_model_data *model =
        model_from(obj_file("mtllib a.mtl\n" TRIANGLE
                            "vt 0 0\nvt 1 0\nvt 0 1\nl 1 2 3\np -1\nusemtl m\nf 1/1 2/2 3/3\n"));
    REQUIRE(model->mesh_count == 3 && model->triangles == 1);
    const gft_mesh *meshes = model->meshes;
    assert_true(meshes[0].topology == GFT_TOPOLOGY_LINES && meshes[0].index_count == 4);
    assert_true(meshes[1].topology == GFT_TOPOLOGY_POINTS && meshes[1].index_count == 1);
    assert_true(meshes[2].tangents[0].x == 1 && meshes[2].tangents[0].w == 1);
    const gft_material_data *material = &model->materials[meshes[2].material];
    assert_true(material->normal_scale == 0.5f && material->emissive.r == 1);
    assert_int_equal(gft_image_get(material->normal_texture.image)->pixels[0], 1);
    assert_int_equal(gft_image_get(material->emissive_texture.image)->pixels[0], 2);
}

TEST(a_library_that_is_named_again_is_read_once) {
    engine_start(SET);
    sandbox_write("a.mtl", "newmtl a\nKd 1 0 0\n");
    const gft_model model = gft_model_load(
        obj_file("mtllib a.mtl\nmtllib a.mtl a.mtl\n" TRIANGLE "usemtl a\nf 1 2 3\n"));
    assert_near(gft_model_get(model)->materials->base_color.g, 0, 0);
    const uint32_t holders = 1, files = 2;
    gft_resource_link links[8];
    assert_int_equal(gft_resource->links(gft_handle_of(model), links, GFT_COUNT(links)),
                     holders + files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(corners_share_vertices_only_where_all_their_parts_agree),
        WITH_ENGINE(concave_polygons_are_covered_exactly_from_any_corner_and_side),
        WITH_ENGINE(missing_normals_are_flat_unless_faces_share_a_smoothing_group),
        WITH_ENGINE(indices_of_stripped_normals_are_a_warning),
        WITH_ENGINE(text_as_people_save_it_gives_the_same_triangle),
        WITH_ENGINE(materials_come_from_every_library_and_each_gets_a_mesh),
        WITH_ENGINE(what_is_wrong_with_a_library_is_a_warning_until_it_is_mended),
        WITH_ENGINE(each_fault_is_named_with_its_line),
        WITH_ENGINE(a_half_written_library_keeps_the_last_good_colours),
        WITH_ENGINE(lines_points_and_further_maps_are_kept),
        WITH_ENGINE(a_library_that_is_named_again_is_read_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(images));
