// The assimp module: FBX, Collada, STL and PLY models.
#include "axes.h"
#include "collada.h"
#include "convert.h"
#include "rig.h"
#include "truncation.h"

#include <graft/host.h>
#include <graft/module.h>
#include <graft/platform.h>

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

// assimp's C interface keeps the last error in one string for all threads.
GFT_STATE(assimp_state, importer, (foreign(gft_lock), lock));

static bool begins_with(gft_bytes bytes, const char *signature) {
    return strncmp((const char *)bytes.data, signature, strlen(signature)) == 0;
}

// The format as its first bytes give it, or NULL.
static const char *format_by_signature(gft_bytes bytes) {
    if (begins_with(bytes, "ply\n") || begins_with(bytes, "ply\r")) {
        return "ply";
    }
    return begins_with(bytes, "Kaydara FBX Binary") ? "fbx" : NULL;
}

static bool has_signature(gft_bytes bytes) {
    return format_by_signature(bytes) != NULL;
}

static const char *format_of(const gft_load *load) {
    static const char *const formats[] = {"fbx", "dae", "stl", "ply"};
    const char *format = format_by_signature(load->bytes);
    for (size_t i = 0; !format && i < GFT_COUNT(formats); i++) {
        format = gft_path_ends_with(load->path, formats[i]) ? formats[i] : NULL;
    }
    return format ? format : "";
}

// assimp misreads the last number of a PLY text unless a line feed follows it.
static bool end_last_line(gft_load *load, gft_bytes *bytes) {
    if (strcmp(format_of(load), "ply") != 0 || bytes->data[bytes->size - 1] == '\n' ||
        !strstr((const char *)bytes->data, "format ascii")) {
        return true;
    }
    uint8_t *copy = gft_new(load->scratch, uint8_t, bytes->size + 2);
    if (!copy) {
        return gft_fail(&load->error, "out of memory");
    }
    memcpy(copy, bytes->data, bytes->size);
    copy[bytes->size] = '\n';
    *bytes = (gft_bytes){copy, bytes->size + 1};
    return true;
}

typedef struct import_job {
    gft_bytes bytes;
    const char *format;
    gft_allocator scratch;
    const struct aiScene *scene;
    bool rigged;
    bool has_bad_axes;
    gft_error notice; // why its rig is left out, if it has one
} import_job;

static bool can_keep_rig(const struct aiScene *scene, import_job *job) {
    const char *doubled = assimp_find_namesake(scene, job->scratch);
    if (doubled) {
        return gft_fail(&job->notice,
                        "its rig is left out, since two nodes are called \"%s\"; rename one, and "
                        "export it again",
                        doubled);
    }
    return gft_models ||
           gft_fail(&job->notice, "its rig is left out, since the set lacks the module \"model\"");
}

// FBX's pivots are folded into their nodes, so that a clip of another file finds the same joints.
static void run_import(void *context) {
    import_job *job = context;
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)job->bytes.data, (unsigned)job->bytes.size,
        aiProcess_ValidateDataStructure | aiProcess_GlobalScale, job->format, options);
    aiReleasePropertyStore(options);
    job->has_bad_axes = scene && strcmp(job->format, "fbx") == 0 && !assimp_apply_fbx_axes(scene);
    job->rigged = scene && assimp_has_rig(scene) && can_keep_rig(scene, job);
    if (scene && !job->rigged) {
        assimp_keep_winding(scene);
    }
    const unsigned steps = aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenNormals |
                           aiProcess_JoinIdenticalVertices |
                           (job->rigged ? 0u : aiProcess_PreTransformVertices);
    job->scene = scene && scene->mNumMeshes ? aiApplyPostProcessing(scene, steps) : scene;
}

// assimp asserts on some damaged files. The attempt is within the lock, so that is released even
// so.
static import_job import_scene(gft_load *load, gft_bytes bytes) {
    import_job job = {.bytes = bytes, .format = format_of(load), .scratch = load->scratch};
    gft_error fault;
    gft_platform->lock(importer->lock);
    if (!gft_host->attempt(NULL, run_import, &job, &fault)) {
        gft_fail(&load->error, "assimp cannot read it; export it again: %s", fault.message);
    } else if (!job.scene) {
        gft_fail(&load->error, "assimp cannot read it (%s); export it again", aiGetErrorString());
    }
    gft_platform->unlock(importer->lock);
    return job;
}

static bool decode(gft_load *load) {
    gft_bytes bytes = load->bytes;
    if (begins_with(bytes, "\xef\xbb\xbf")) {
        bytes = (gft_bytes){bytes.data + 3, bytes.size - 3};
    }
    if (bytes.size == 0) {
        return gft_fail(&load->error, "the file is empty");
    }
    if (!assimp_check_truncation(bytes, format_of(load), &load->error) ||
        !end_last_line(load, &bytes) ||
        (strcmp(format_of(load), "dae") == 0 && !assimp_trim_collada(load, &bytes))) {
        return false;
    }
    const import_job job = import_scene(load, bytes);
    if (job.notice.message[0]) {
        gft_resource->warn(load, job.notice.message);
    }
    if (job.has_bad_axes) {
        gft_resource->warn(load, "its UpAxis is none of X, Y and Z, so Y is taken to be up");
    }
    const bool converted = job.scene && assimp_convert(load, job.scene, job.rigged);
    aiReleaseImport(job.scene);
    return converted;
}

static void init(void) {
    importer->lock = gft_platform->create_lock();
    if (!importer->lock) {
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "assimp",
                                       .type = gft_type_of(gft_model),
                                       .extensions = ".fbx .dae .stl .ply",
                                       .recognize = has_signature,
                                       .decode = decode,
                                       .load = assimp_load_images});
}

static void shutdown(void) {
    gft_platform->destroy_lock(importer->lock);
}

GFT_MODULE(assimp, uses(resource), uses(platform), optional(images), optional(models),
           state(importer), not_saved, init, attach, shutdown);
