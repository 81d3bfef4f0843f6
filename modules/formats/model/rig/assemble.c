// Makes a model from a draft of one: another module's, or a piece of a level.
#include "rig.h"

static bool add_mesh(model_builder *builder, const gft_mesh *given, uint32_t material_count) {
    gft_load *load = builder->load;
    gft_mesh mesh = *given;
    if (mesh.material >= material_count || !mesh.index_count) {
        return gft_fail(&load->error, "a mesh has no shapes, or a material that the model lacks");
    }
    return model_check_limits(builder, mesh.vertex_count, mesh.index_count / 3) &&
           gft_mesh_check(&mesh, &mesh.bounds, &load->error) &&
           (!mesh.deformation ||
            model_check_deformation(load, mesh.deformation, mesh.vertex_count)) &&
           (gft_array_push(&builder->meshes, mesh) || model_out_of_memory(load));
}

bool model_assemble(gft_load *load, const gft_model_data *draft, gft_rig *rig) {
    model_builder builder = model_begin(load);
    builder.materials.items = (gft_material_data *)draft->materials;
    builder.materials.count = draft->material_count;
    bool added = true;
    for (uint32_t i = 0; added && i < draft->mesh_count; i++) {
        added = add_mesh(&builder, &draft->meshes[i], draft->material_count);
    }
    const gft_affine identity = gft_affine_identity();
    for (uint32_t i = 0; added && i < draft->part_count; i++) {
        const gft_model_part *part = &draft->parts[i];
        added = (part->mesh < draft->mesh_count || gft_fail(&load->error, "a part has no mesh")) &&
                model_add_part(&builder, part->mesh, rig ? &identity : &part->transform);
    }
    void *const loaders_own = load->draft;
    const bool made =
        added && (!rig || model_place_by_rig(&builder, rig, 0)) && model_finish(&builder);
    load->draft = loaders_own;
    return made;
}

typedef struct copier {
    gft_allocator allocator;
    bool failed;
} copier;

// NULL stays NULL, and no items become it.
static void *copy_bytes(copier *work, const void *items, size_t count, size_t size) {
    void *copy = items ? gft_allocate_zeroed(work->allocator, count, size) : NULL;
    work->failed |= !copy && items && count;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

#define copy_items(work, items, count) copy_bytes(work, items, count, sizeof *(items))

static void copy_mesh(copier *work, gft_mesh *mesh) {
    const size_t count = mesh->vertex_count;
    gft_deformation *bound = copy_items(work, mesh->deformation, 1);
    mesh->vertices = copy_items(work, bound ? bound->vertices : mesh->vertices, count);
    mesh->tangents = copy_items(work, bound ? bound->tangents : mesh->tangents, count);
    mesh->second_uvs = copy_items(work, mesh->second_uvs, count);
    mesh->indices = copy_items(work, mesh->indices, mesh->index_count);
    mesh->deformation = bound;
    if (bound && bound->first_influences) {
        bound->influences = copy_items(work, bound->influences, bound->first_influences[count]);
        bound->first_influences = copy_items(work, bound->first_influences, count + 1);
    }
    if (bound && bound->first_offsets) {
        bound->offsets = copy_items(work, bound->offsets, bound->first_offsets[count]);
        bound->first_offsets = copy_items(work, bound->first_offsets, count + 1);
    }
    if (bound) {
        bound->vertices = mesh->vertices;
        bound->tangents = mesh->tangents;
    }
}

static void copy_clip(copier *work, const gft_rig *rig, gft_clip *clip) {
    gft_track *tracks = copy_items(work, clip->tracks, clip->track_count);
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        tracks[i].times = copy_items(work, tracks[i].times, tracks[i].key_count);
        tracks[i].values = copy_items(work, tracks[i].values, gft_track_length(rig, &tracks[i]));
    }
    clip->tracks = tracks;
}

static gft_rig *copy_rig(copier *work, const gft_rig *original, uint32_t part_count) {
    gft_rig *rig = copy_items(work, original, 1);
    if (!rig) {
        return NULL;
    }
    rig->nodes = copy_items(work, rig->nodes, rig->node_count);
    rig->parts = copy_items(work, rig->parts, part_count);
    rig->skins = copy_items(work, rig->skins, rig->skin_count);
    rig->weights = copy_items(work, rig->weights, rig->weight_count);
    rig->clips = copy_items(work, rig->clips, rig->clip_count);
    for (uint32_t i = 0; rig->nodes && i < rig->node_count; i++) {
        const char *extras = rig->nodes[i].extras;
        rig->nodes[i].extras = copy_items(work, extras, extras ? strlen(extras) + 1 : 0);
    }
    for (uint32_t i = 0; rig->skins && i < rig->skin_count; i++) {
        rig->skins[i].joints = copy_items(work, rig->skins[i].joints, rig->skins[i].joint_count);
    }
    for (uint32_t i = 0; rig->clips && i < rig->clip_count; i++) {
        copy_clip(work, original, &rig->clips[i]);
    }
    return rig;
}

bool model_assemble_copy(gft_load *load, const gft_model_data *draft) {
    copier work = {load->allocator, false};
    gft_model_data copy = *draft;
    gft_mesh *meshes = copy_items(&work, draft->meshes, draft->mesh_count);
    for (uint32_t i = 0; meshes && i < draft->mesh_count; i++) {
        copy_mesh(&work, &meshes[i]);
    }
    copy.meshes = meshes;
    copy.materials = copy_items(&work, draft->materials, draft->material_count);
    gft_rig *rig = copy_rig(&work, draft->rig, draft->part_count);
    return work.failed ? model_out_of_memory(load) : model_assemble(load, &copy, rig);
}
