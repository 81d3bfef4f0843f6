// Writes the grid as exporters would, and loads it into indexed triangles that are ready to draw.
#include "terrain.h"

#include "workshop.h"

#ifdef BENCH_ASSIMP
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <malloc.h>
#endif

typedef struct grid_vertex {
    gft_vec3 position;
    gft_vec3 normal;
    gft_vec2 uv;
} grid_vertex;

static gft_path file;
static gft_model loaded;

static grid_vertex vertex_at(uint32_t index, uint32_t side) {
    const uint32_t row = index / (side + 1);
    const float x = (float)(index % (side + 1)), z = (float)row;
    return (grid_vertex){{x, gft_sin(x / 9) * gft_cos(z / 7), z},
                         gft_vec3_normalize(gft_vec3_make(gft_cos(x / 9), 9, gft_sin(z / 7))),
                         {x / (float)side, z / (float)side}};
}

static uint32_t index_at(uint32_t corner, uint32_t side) {
    const uint32_t steps[] = {0, side + 1, 1, 1, side + 1, side + 2};
    return corner / 6 + corner / 6 / side + steps[corner % 6];
}

static FILE *create(const char *name) {
    file = workshop_path(name);
    FILE *out = fopen(file.text, "wb");
    GFT_ASSERT(out);
    return out;
}

void terrain_write_obj(const char *name, uint32_t side) {
    FILE *out = create(name);
    for (uint32_t i = 0; i < (side + 1) * (side + 1); i++) {
        const grid_vertex v = vertex_at(i, side);
        (void)fprintf(out, "v %f %f %f\nvt %f %f\nvn %.4f %.4f %.4f\n", v.position.x, v.position.y,
                      v.position.z, v.uv.x, v.uv.y, v.normal.x, v.normal.y, v.normal.z);
    }
    for (uint32_t i = 0; i < side * side * 6; i++) {
        const uint32_t index = index_at(i, side) + 1;
        (void)fprintf(out, "%s %u/%u/%u%s", i % 3 ? "" : "f", index, index, index,
                      i % 3 == 2 ? "\n" : "");
    }
    GFT_ASSERT(fclose(out) == 0);
}

void terrain_write_glb(const char *name, uint32_t side) {
    const uint32_t vertices = (side + 1) * (side + 1), indices = side * side * 6;
    const uint32_t vertex_bytes = vertices * (uint32_t)sizeof(grid_vertex);
    const uint32_t size = vertex_bytes + indices * 4;
    char json[1024];
    const int length = snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"indices\":3,\"attributes\":"
        "{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2}}]}],\"buffers\":[{\"byteLength\":%u}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u,\"byteStride\":32},"
        "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\"}"
        ","
        "{\"bufferView\":0,\"byteOffset\":24,\"componentType\":5126,\"count\":%u,\"type\":\"VEC2\"}"
        ","
        "{\"bufferView\":1,\"componentType\":5125,\"count\":%u,\"type\":\"SCALAR\"}]}",
        size, vertex_bytes, vertex_bytes, indices * 4, vertices, vertices, vertices, indices);
    memset(json + length, ' ', sizeof json - (size_t)length);
    const uint32_t header[] = {0x46546c67, 2, 28 + sizeof json + size, sizeof json, 0x4e4f534a};
    const uint32_t chunk[] = {size, 0x004e4942};
    FILE *out = create(name);
    (void)fwrite(header, sizeof header, 1, out);
    (void)fwrite(json, sizeof json, 1, out);
    (void)fwrite(chunk, sizeof chunk, 1, out);
    for (uint32_t i = 0; i < vertices; i++) {
        const grid_vertex vertex = vertex_at(i, side);
        (void)fwrite(&vertex, sizeof vertex, 1, out);
    }
    for (uint32_t i = 0; i < indices; i++) {
        (void)fwrite(&(uint32_t){index_at(i, side)}, sizeof(uint32_t), 1, out);
    }
    GFT_ASSERT(!ferror(out) && fclose(out) == 0);
}

void terrain_write_set(void) {
    FILE *out = create("graft.json");
    (void)fputs("{\"modules\": [\"memory\", \"ecs\", \"resource\", \"image\", \"model\"],"
                " \"content\": [\".\"],"
                " \"settings\": {\"resource\": {\"cache_bytes\": 0, \"pacing\": \"stream\"}}}",
                out);
    GFT_ASSERT(fclose(out) == 0);
}

void terrain_make_obj_set(const char *folder) {
    (void)folder;
    terrain_write_set();
    terrain_write_obj("terrain.obj", TERRAIN_SIDE);
}

void terrain_make_glb_set(const char *folder) {
    (void)folder;
    terrain_write_set();
    terrain_write_glb("terrain.glb", TERRAIN_SIDE);
}

// Heights are left out, since two parsers may round them differently.
static uint64_t add_corner(uint64_t digest, float x, float z) {
    return gft_hash_add(digest, (uint64_t)x << 32 | (uint64_t)z);
}

// Each side gives back all that it has freed, so that every load is a first one, into fresh pages.
static void unload_ours(void) {
    gft_resource->release(gft_handle_of(loaded));
    loaded = (gft_model){0};
    bench_frame();
    gft_memory->trim(gft_memory->heap());
}

static void load_ours(void) {
    loaded = gft_model_load(file.text);
}

static uint64_t close_ours(void) {
    const gft_model_data *model = gft_model_get(loaded);
    GFT_ASSERT(model->triangles == TERRAIN_TRIANGLES);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < model->meshes->index_count; i++) {
        const gft_vec3 at = model->meshes->vertices[model->meshes->indices[i]].position;
        digest = add_corner(digest, at.x, at.z);
    }
    unload_ours();
    return digest;
}

const bench_side terrain_ours = {"Graft", unload_ours, load_ours, close_ours, unload_ours};

#ifdef BENCH_ASSIMP
static const struct aiScene *imported;

static void unload_peer(void) {
    aiReleaseImport(imported);
    imported = NULL;
    malloc_trim(0);
}

// A GLB is indexed already, so it needs no step at all.
static void load_peer(void) {
    const bool is_obj = gft_path_ends_with(file.text, ".obj");
    imported = aiImportFile(file.text, is_obj ? aiProcess_JoinIdenticalVertices : 0);
    GFT_ASSERT(imported);
}

static uint64_t close_peer(void) {
    const struct aiMesh *mesh = imported->mMeshes[0];
    uint64_t digest = 0;
    for (uint32_t i = 0; i < mesh->mNumFaces * 3; i++) {
        const struct aiVector3D at = mesh->mVertices[mesh->mFaces[i / 3].mIndices[i % 3]];
        digest = add_corner(digest, at.x, at.z);
    }
    unload_peer();
    return digest;
}

const bench_side terrain_assimp = {"assimp", unload_peer, load_peer, close_peer, unload_peer};
#endif
