// Keeps skeletons and bound clips, which are made when they are first needed. A key stands for one
// version of each model, so an entry is never wrong; outdated ones only take up memory.
#include "clips.h"

typedef struct animation_cache {
    GFT_MAP(const void *) entries;
    GFT_MAP(rigged_model) models; // that the entries were made from, by their keys
} animation_cache;

// What is to be made if it is not in the cache. Without a source, that is the model's skeleton.
typedef struct request {
    const rigged_model *model;
    const rigged_model *source;
    gft_name clip;
} request;

// Stands for a clip that does not exist.
static const bound_clip no_clip = {0};

bool cache_open_model(gft_model handle, rigged_model *model) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(handle));
    const gft_model_data *data =
        info.state == GFT_RESOURCE_READY || info.state == GFT_RESOURCE_STALE ? gft_model_get(handle)
                                                                             : NULL;
    *model = (rigged_model){handle, gft_hash_add(gft_handle_key(handle), info.version), data,
                            data ? data->rig : NULL};
    return model->rig != NULL;
}

static uint32_t find_clip(const gft_rig *rig, gft_name name) {
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        if (rig->clips[i].name.text == name.text || !name.text) {
            return i;
        }
    }
    return animation_index_in(name, rig->clip_count);
}

static uint64_t key_of(request wanted) {
    const uint64_t key = gft_hash_mix(wanted.model->key);
    return wanted.source ? gft_hash_mix(gft_hash_add(gft_hash_add(key, wanted.source->key),
                                                     gft_name_key(wanted.clip)))
                         : key;
}

static const void *find_or_make(animation_cache *cache, request wanted);

static const void *make(animation_cache *cache, request wanted) {
    if (!wanted.source) {
        rigged_model *noted = gft_map_put(&cache->models, wanted.model->key);
        if (noted) {
            *noted = (rigged_model){.handle = wanted.model->handle, .key = wanted.model->key};
        }
        return noted ? skeleton_make(wanted.model) : NULL;
    }
    const skeleton *bones = find_or_make(cache, (request){.model = wanted.model});
    const skeleton *source_bones = find_or_make(cache, (request){.model = wanted.source});
    const uint32_t index = find_clip(wanted.source->rig, wanted.clip);
    return !bones || !source_bones ? NULL
           : index == GFT_NO_INDEX
               ? &no_clip
               : clip_bind(wanted.model, bones, wanted.source, source_bones, index);
}

static const void *find_or_make(animation_cache *cache, request wanted) {
    const void *const *known = gft_map_get(&cache->entries, key_of(wanted));
    if (known) {
        return *known;
    }
    const void *made = make(cache, wanted);
    const void **kept = made ? gft_map_put(&cache->entries, key_of(wanted)) : NULL;
    if (kept) {
        *kept = made;
    }
    return made;
}

GFT_NOINLINE static const void *look_up_shared(request wanted) {
    gft_platform->lock(animation->lock);
    if (!animation->cache && (animation->cache = arena_new(animation_cache, 0)) != NULL) {
        animation->cache->entries.allocator = animation->cache->models.allocator = animation->arena;
    }
    const void *found = animation->cache ? find_or_make(animation->cache, wanted) : NULL;
    gft_platform->unlock(animation->lock);
    if (!found) {
        animation_report(wanted.model->key, "%s cannot be animated: out of memory",
                         gft_resource->info(gft_handle_of(wanted.model->handle)).path);
    }
    return found;
}

static const void *look_up(animation_worker *worker, request wanted) {
    const uint64_t key = key_of(wanted);
    memo_slot *slot = &worker->memo[key % MEMO_SLOTS];
    if (slot->key != key || !slot->value) {
        *slot = (memo_slot){key, look_up_shared(wanted)};
    }
    return slot->value;
}

const skeleton *cache_skeleton(animation_worker *worker, const rigged_model *model) {
    return look_up(worker, (request){.model = model});
}

const bound_clip *cache_clip(animation_worker *worker, const rigged_model *model,
                             const rigged_model *source, gft_name name) {
    const bound_clip *clip = look_up(worker, (request){model, source, name});
    return clip == &no_clip ? NULL : clip;
}

void cache_clear(void) {
    animation->cache = NULL;
    gft_memory->reset(animation->arena);
    for (uint32_t i = 0; i < gft_jobs->workers(); i++) {
        memset(animation->workers[i].memo, 0, sizeof animation->workers[i].memo);
    }
}

void cache_drop_outdated(void) {
    const animation_cache *cache = animation->cache;
    if (!cache || animation->checked_revision == gft_resource->revision()) {
        return;
    }
    animation->checked_revision = gft_resource->revision();
    for (uint32_t slot = 0; slot < cache->models.capacity; slot++) {
        const rigged_model *then = &cache->models.items[slot];
        rigged_model now;
        if (gft_map_used(&cache->models, slot) &&
            (!cache_open_model(then->handle, &now) || now.key != then->key)) {
            cache_clear();
            return;
        }
    }
}
