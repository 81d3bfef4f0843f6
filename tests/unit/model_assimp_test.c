// The formats that the optional assimp module adds.
// Labels: only-linux
#include "model_checks.h"

#include <unistd.h>

#define ASSIMP_SET \
    "{'modules': ['memory', 'resource', 'model', 'image'], 'content': ['.']," \
    " 'optional_modules': ['assimp', 'absent']}"

#define STL \
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\nendloop\n" \
    "endfacet\nendsolid a\n"

static const char ply[] =
    "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\n"
    "property float z\r\nproperty uchar red\r\nproperty uchar green\r\nproperty uchar blue\r\n"
    "element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
    "0 0 0 255 0 0\r\n2 0 0 255 0 0\r\n0 1 0 255 0 0\r\n3 0 1 2\r\n";

static const char collada[] =
    "<?xml version='1.0'?><COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh>"
    "<source id='p'><float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array>"
    "<technique_common><accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"
    "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
    "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles>"
    "</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='s'><node>"
    "<scale>2 1 1</scale><instance_geometry url='#g'/></node></visual_scene>"
    "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";

// In centimetres, as FBX files are.
static const char fbx[] =
    "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
    "P: 'UnitScaleFactor', 'double', 'Number', '',1\n}\n}\nObjects: {\n"
    "Geometry: 1, 'Geometry::', 'Mesh' {\nVertices: *9 {\na: 0,0,0,200,0,0,0,100,0\n}\n"
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nLayerElementMaterial: 0 {\n"
    "MappingInformationType: 'AllSame'\nReferenceInformationType: 'IndexToDirect'\n"
    "Materials: *1 {\na: 0\n}\n}\n"
    "Layer: 0 {\nLayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n"
    "}\nModel: 2, 'Model::m', 'Mesh' {\n}\n"
    "Material: 3, 'Material::m', '' {\n}\nTexture: 4, 'Texture::t', '' {\n"
    "RelativeFilename: 'C:\\art\\skin.png'\n}\n}\nConnections: {\nC: 'OO',2,0\nC: 'OO',1,2\n"
    "C: 'OO',3,2\nC: 'OP',4,3, 'DiffuseColor'\n}\n";

TEST(each_format_gives_the_same_triangle_in_metres) {
    const char *const files[][2] = {{"a.STL", STL},
                                    {"marked.stl", "\xef\xbb\xbf" STL},
                                    {"a.ply", ply},
                                    {"a.dae", collada},
                                    {"a.fbx", fbx}};
    engine_start(ASSIMP_SET);
    write_png("skin.png", 66);
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        sandbox_write_json(files[i][0], files[i][1]);
        const gft_model_data *model = model_from(files[i][0]);
        assert_int_equal(model->triangles, 1);
        assert_vec3(model->bounds.max, 2, 1, 0);
        assert_near(front_area(model->meshes), 1, 1e-5);
    }
    assert_memory_equal(model_from("a.ply")->meshes->vertices->color, "\xff\0\0\xff", 4);
    const gft_model_data *model = model_from("a.fbx");
    const gft_image skin = model->materials[model->meshes->material].base_color_texture.image;
    assert_int_equal(gft_image_get(skin)->pixels[0], 66);
}

TEST(a_broken_save_keeps_the_model_also_after_a_swap_of_the_module) {
    swap_prepare("assimp");
    sandbox_write("a.stl", STL);
    engine_start(ASSIMP_SET);
    const gft_model model = gft_model_load("a.stl");
    swap_module("assimp");
    sandbox_write("a.stl", "sol");
    assert_contains(gft_test_await_news("resource.failed"), "cut short after 3 bytes");
    assert_int_equal(gft_model_get(model)->triangles, 1);
}

#define BINARY_PLY(order) \
    "ply\nformat binary_" order "_endian 1.0\nelement vertex 3\nproperty uchar x\n" \
    "property uchar y\nproperty uchar z\nelement face 1\n" \
    "property list ushort uchar vertex_indices\nend_header\n\0\0\0\2\0\0\0\1\0"

static void assert_only_whole_loads(const char *ending, const char *text, size_t size,
                                    size_t slack) {
    static int count;
    for (size_t cut = 1; cut <= size; cut++) {
        const char *name = sandbox_format("%d.%s", count++, ending);
        sandbox_write_bytes(name, (gft_bytes){(const uint8_t *)text, cut});
        if (cut < size - slack) {
            assert_contains(model_info(name).error, "cut short");
        } else {
            assert_int_equal(model_from(name)->triangles, 1);
        }
    }
}

TEST(a_ply_or_stl_file_that_is_cut_short_anywhere_is_refused) {
    static const char little[] = BINARY_PLY("little") "\3\0\0\1\2";
    static const char big[] = BINARY_PLY("big") "\0\3\0\1\2";
    static const char solid[134] = {'s', 'o', 'l', 'i', 'd', [80] = 1, [111] = 0x40, [127] = 0x40};
    engine_start(ASSIMP_SET);
    assert_only_whole_loads("ply", ply, strlen(ply), strlen("\r\n"));
    assert_only_whole_loads("ply", little, sizeof little - 1, 0);
    assert_only_whole_loads("ply", big, sizeof big - 1, 0);
    assert_only_whole_loads("stl", STL, strlen(STL), strlen(" a\n"));
    assert_only_whole_loads("stl", solid, sizeof solid, 0);
}

int main(void) {
    if (access(TEST_MODULE_DIR "/assimp.so", R_OK) != 0) {
        print_message("assimp is not installed\n");
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_format_gives_the_same_triangle_in_metres),
        WITH_ENGINE(a_broken_save_keeps_the_model_also_after_a_swap_of_the_module),
        WITH_ENGINE(a_ply_or_stl_file_that_is_cut_short_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(images));
