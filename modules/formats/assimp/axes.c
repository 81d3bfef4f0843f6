// Reads the axes in an FBX file's global settings, which assimp passes on as metadata.
#include "axes.h"

#include "rig.h"

#include <assimp/metadata.h>

static int32_t setting(const struct aiScene *scene, const char *key, int32_t otherwise) {
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        if (all->mValues[i].mType == AI_INT32 && strcmp(all->mKeys[i].data, key) == 0) {
            return *(const int32_t *)all->mValues[i].mData;
        }
    }
    return otherwise;
}

// All zero if the setting is no axis.
static gft_vec3 axis(const struct aiScene *scene, const char *key, const char *sign_key,
                     int32_t usual) {
    const int32_t index = setting(scene, key, usual);
    const float sign = setting(scene, sign_key, 1) < 0 ? -1.0f : 1.0f;
    return gft_vec3_make(index == 0 ? sign : 0, index == 1 ? sign : 0, index == 2 ? sign : 0);
}

static bool span_a_plane(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_length(gft_vec3_cross(a, b)) > 0;
}

bool assimp_apply_fbx_axes(const struct aiScene *scene) {
    const gft_vec3 up = axis(scene, "UpAxis", "UpAxisSign", 1);
    gft_vec3 front = axis(scene, "FrontAxis", "FrontAxisSign", 2);
    gft_vec3 right = axis(scene, "CoordAxis", "CoordAxisSign", 0);
    if (gft_vec3_length(up) == 0) {
        return false;
    }
    // A file that gives only its up axis may leave the others at defaults that clash with it.
    if (!span_a_plane(up, front)) {
        right = span_a_plane(up, right) ? right : gft_vec3_make(up.z, up.x, up.y);
        front = gft_vec3_cross(right, up);
    } else if (!span_a_plane(up, right) || !span_a_plane(front, right)) {
        right = gft_vec3_cross(up, front);
    }
    // Later versions of assimp turn the root themselves, so only its scale is kept.
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    const float scale = gft_vec3_length(gft_vec3_make(root->a1, root->a2, root->a3));
    const gft_vec3 x = gft_vec3_scale(right, scale), y = gft_vec3_scale(up, scale),
                   z = gft_vec3_scale(front, scale);
    *root = (struct aiMatrix4x4){x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1};
    return true;
}

void assimp_keep_winding(const struct aiScene *scene) {
    const gft_affine root = assimp_affine(&scene->mRootNode->mTransformation);
    for (unsigned m = 0; gft_affine_determinant(&root) < 0 && m < scene->mNumMeshes; m++) {
        for (unsigned f = 0; f < scene->mMeshes[m]->mNumFaces; f++) {
            const struct aiFace *face = &scene->mMeshes[m]->mFaces[f];
            for (unsigned i = 0; i < face->mNumIndices / 2; i++) {
                const unsigned first = face->mIndices[i];
                face->mIndices[i] = face->mIndices[face->mNumIndices - 1 - i];
                face->mIndices[face->mNumIndices - 1 - i] = first;
            }
        }
    }
}
