// Copies assimp's meshes and materials.
#include "convert.h"

#include "omissions.h"
#include "rig.h"

#include <graft/path.h>

#include <assimp/material.h>

enum { MAX_VERTICES = 50000000, MAX_FACES = 50000000 };

// A texture whose image is a file, or lies within the model's if it has bytes.
typedef struct texture_request {
    gft_texture *texture;
    const char *name;
    gft_bytes bytes;
    struct texture_request *next;
} texture_request;

static gft_vertex vertex_at(const struct aiMesh *from, uint32_t index) {
    const gft_vec3 normal = from->mNormals ? assimp_vec3(from->mNormals[index]) : GFT_UP;
    const float length = gft_vec3_length(normal);
    gft_vertex vertex = {.position = assimp_vec3(from->mVertices[index]),
                         .normal =
                             length > 0 && isfinite(length) ? gft_vec3_normalize(normal) : GFT_UP,
                         .color = {255, 255, 255, 255}};
    if (from->mTextureCoords[0]) {
        const struct aiVector3D uv = from->mTextureCoords[0][index];
        vertex.uv = gft_vec2_make(uv.x, 1 - uv.y);
    }
    if (from->mColors[0]) {
        const struct aiColor4D color = from->mColors[0][index];
        const float linear[] = {gft_srgb_to_linear(color.r), gft_srgb_to_linear(color.g),
                                gft_srgb_to_linear(color.b), color.a};
        for (size_t i = 0; i < GFT_COUNT(linear); i++) {
            vertex.color[i] = (uint8_t)gft_round(gft_clamp(linear[i], 0, 1) * 255);
        }
    }
    return vertex;
}

static bool convert_mesh(gft_load *load, const struct aiMesh *from, gft_mesh *mesh) {
    const uint32_t corners = from->mNumFaces ? from->mFaces[0].mNumIndices : 0;
    if (corners < 1 || corners > 3) {
        return gft_fail(&load->error, "a mesh has no faces that can be drawn; export it again");
    }
    gft_vertex *vertices = gft_new(load->allocator, gft_vertex, from->mNumVertices);
    uint32_t *indices = gft_new(load->allocator, uint32_t, (size_t)from->mNumFaces * corners);
    if (!vertices || !indices) {
        return assimp_out_of_memory(load);
    }
    *mesh = (gft_mesh){.vertices = vertices,
                       .indices = indices,
                       .vertex_count = from->mNumVertices,
                       .material = from->mMaterialIndex,
                       .topology = corners == 3   ? GFT_TOPOLOGY_TRIANGLES
                                   : corners == 2 ? GFT_TOPOLOGY_LINES
                                                  : GFT_TOPOLOGY_POINTS};
    for (uint32_t i = 0; i < from->mNumVertices; i++) {
        vertices[i] = vertex_at(from, i);
    }
    for (uint32_t i = 0; i < from->mNumFaces; i++) {
        if (from->mFaces[i].mNumIndices == corners) {
            memcpy(indices + mesh->index_count, from->mFaces[i].mIndices,
                   corners * sizeof *indices);
            mesh->index_count += corners;
        }
    }
    return gft_mesh_check(mesh, &mesh->bounds, &load->error);
}

static const char *file_name_of(const char *path) {
    const char *backslash = strrchr(path, '\\');
    return gft_path_name(backslash ? backslash + 1 : path);
}

// One is named "*INDEX", or by the path that it once had. One with a height is not a file.
static gft_bytes find_embedded(const struct aiScene *scene, const char *path) {
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        char number[16];
        (void)snprintf(number, sizeof number, "*%u", i);
        if (texture->mHeight == 0 &&
            (strcmp(path, number) == 0 ||
             strcmp(file_name_of(path), file_name_of(texture->mFilename.data)) == 0)) {
            return (gft_bytes){(const uint8_t *)texture->pcData, texture->mWidth};
        }
    }
    return (gft_bytes){0};
}

// An absolute path is from the artist's machine. Such a file is looked for by its name.
static bool request_texture(gft_load *load, const struct aiScene *scene,
                            const struct aiMaterial *from, enum aiTextureType type,
                            gft_texture *texture) {
    struct aiString path;
    if (aiGetMaterialTexture(from, type, 0, &path, NULL, NULL, NULL, NULL, NULL, NULL) !=
        aiReturn_SUCCESS) {
        return true;
    }
    const gft_bytes embedded = find_embedded(scene, path.data);
    const gft_name name = gft_names->intern(
        embedded.size || gft_path_root(path.data) ? file_name_of(path.data) : path.data);
    texture_request *request = gft_new(load->scratch, texture_request, 1);
    uint8_t *copy = gft_new(load->scratch, uint8_t, embedded.size);
    if (!request || (embedded.size && !copy)) {
        return assimp_out_of_memory(load);
    }
    if (copy) {
        memcpy(copy, embedded.data, embedded.size);
    }
    *request = (texture_request){texture, gft_name_text(name), {copy, embedded.size}, load->draft};
    load->draft = request;
    return true;
}

static bool convert_material(gft_load *load, const struct aiScene *scene,
                             const struct aiMaterial *from, gft_material_data *material) {
    *material = gft_defaults(gft_material_data);
    struct aiColor4D color;
    float opacity = 1;
    (void)aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, NULL);
    if (aiGetMaterialTextureCount(from, aiTextureType_DIFFUSE) == 0 &&
        aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS) {
        material->base_color = (gft_color){color.r, color.g, color.b, 1};
    }
    if (aiGetMaterialColor(from, AI_MATKEY_COLOR_EMISSIVE, &color) == aiReturn_SUCCESS) {
        material->emissive = (gft_color){color.r, color.g, color.b, 1};
    }
    // Exporters disagree on which way it runs, and nobody means a surface to be invisible.
    if (opacity > 0 && opacity < 1) {
        material->base_color.a = opacity;
        material->alpha_mode = GFT_ALPHA_BLEND;
    } else if (assimp_has_cutout(from)) {
        material->alpha_mode = GFT_ALPHA_MASK;
    }
    return request_texture(load, scene, from, aiTextureType_DIFFUSE,
                           &material->base_color_texture) &&
           request_texture(load, scene, from, aiTextureType_EMISSIVE, &material->emissive_texture);
}

static bool check_counts(const struct aiScene *scene, bool rigged, gft_error *error) {
    uint64_t vertices = 0, faces = 0;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        vertices += (uint64_t)scene->mMeshes[i]->mNumVertices *
                    (1 + (uint64_t)scene->mMeshes[i]->mNumAnimMeshes);
        faces += scene->mMeshes[i]->mNumFaces;
    }
    if (scene->mNumMeshes == 0 && !rigged) {
        return gft_fail(error, "it has no meshes; it may be cut short");
    }
    return (vertices <= MAX_VERTICES && faces <= MAX_FACES) ||
           gft_fail(error,
                    "a model may have at most %d vertices and %d triangles; split or simplify it",
                    MAX_VERTICES, MAX_FACES);
}

// The scene's meshes are in their places already.
static bool assemble_still(gft_load *load, const struct aiScene *scene, const gft_mesh *meshes,
                           const gft_material_data *materials) {
    gft_model_data *model = gft_new(load->allocator, gft_model_data, 1);
    gft_model_scene *only = gft_new(load->allocator, gft_model_scene, 1);
    gft_model_part *parts = gft_new(load->allocator, gft_model_part, scene->mNumMeshes);
    if (!model || !only || !parts) {
        return assimp_out_of_memory(load);
    }
    *only = (gft_model_scene){.parts = parts, .part_count = scene->mNumMeshes};
    *model = (gft_model_data){.meshes = meshes,
                              .materials = materials,
                              .parts = parts,
                              .mesh_count = scene->mNumMeshes,
                              .material_count = scene->mNumMaterials,
                              .part_count = scene->mNumMeshes,
                              .bounds = gft_box_empty(),
                              .scenes = only,
                              .scene_count = 1};
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        parts[i] = (gft_model_part){.mesh = i, .transform = gft_affine_identity()};
        model->bounds = gft_box_union(model->bounds, meshes[i].bounds);
        model->triangles +=
            meshes[i].topology == GFT_TOPOLOGY_TRIANGLES ? meshes[i].index_count / 3 : 0;
    }
    load->data = model;
    return true;
}

bool assimp_convert(gft_load *load, const struct aiScene *scene, bool rigged) {
    if (!check_counts(scene, rigged, &load->error)) {
        return false;
    }
    gft_mesh *meshes = gft_new(load->allocator, gft_mesh, (size_t)scene->mNumMeshes + 1);
    gft_material_data *materials =
        gft_new(load->allocator, gft_material_data, (size_t)scene->mNumMaterials + 1);
    bool converted = (meshes && materials) || assimp_out_of_memory(load);
    for (uint32_t i = 0; converted && i < scene->mNumMeshes; i++) {
        converted = convert_mesh(load, scene->mMeshes[i], &meshes[i]);
        assimp_warn_of_omissions(load, scene->mMaterials[scene->mMeshes[i]->mMaterialIndex]);
    }
    for (uint32_t i = 0; converted && i < scene->mNumMaterials; i++) {
        converted = convert_material(load, scene, scene->mMaterials[i], &materials[i]);
    }
    return converted && (rigged ? assimp_assemble(load, scene, meshes, materials)
                                : assemble_still(load, scene, meshes, materials));
}

bool assimp_load_images(gft_load *load) {
    for (const texture_request *request = load->draft; request; request = request->next) {
        request->texture->image = gft_image_load_texture(load, request->name, request->bytes);
    }
    return true;
}
