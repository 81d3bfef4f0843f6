// Writes the world as a scene file. The order is that of the hierarchy, then of the indices of
// entities outside it, so nothing depends on tables, threads or addresses.
#include "saves.h"

// Entities further down begin again at the top of the file, with a "parent" key, which keeps a
// hierarchy of any depth within what JSON readers accept.
enum { MAX_NESTING = 16 };

typedef struct listing {
    scene_path_index paths;
    GFT_ARRAY(uint32_t) depths;  // in the file, of each entry
    GFT_ARRAY(gft_entity) heads; // the entities at the top of the file, in order
    GFT_MAP(const char *) keys;  // of components, by gft_type.index
} listing;

// Queues the node and its later siblings.
static bool queue_from(listing *list, uint32_t first) {
    for (uint32_t number = first; number; number = scene_next_sibling(number)) {
        if (!gft_array_push(&list->heads, scene_node_at(number)->entity)) {
            return false;
        }
    }
    return true;
}

// Queues the entities that have no node, and makes room for every entity's number.
static bool queue_loose_entities(listing *list) {
    GFT_ARRAY(gft_entity) by_index = {0};
    const gft_query everything = gft_ecs->query(NULL, 0);
    bool queued = !gft_is_null(everything);
    for (gft_block block = {0}; queued && gft_ecs->next(everything, &block);) {
        for (uint32_t row = 0; queued && row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            queued = entity.index < by_index.count ||
                     gft_array_resize(&by_index, (size_t)entity.index + 1);
            if (queued && scene_node_of(entity) == SCENE_TOP) {
                by_index.items[entity.index] = entity;
            }
        }
    }
    for (uint32_t i = 0; queued && i < by_index.count; i++) {
        queued = gft_is_null(by_index.items[i]) || gft_array_push(&list->heads, by_index.items[i]);
    }
    queued = queued && gft_array_resize(&list->paths.number_of, by_index.count);
    gft_array_free(&by_index);
    return queued;
}

// Recurses at most MAX_NESTING deep.
static bool list_entity(listing *list, gft_entity entity, uint32_t depth) {
    scene_path_index *paths = &list->paths;
    const gft_entity parent = scene_parent(entity);
    const uint32_t node = scene_node_of(entity);
    const scene_entry entry = {
        .name = node == SCENE_TOP ? (gft_name){0} : scene->hierarchy.nodes.items[node].name,
        .parent = gft_is_null(parent) ? 0 : paths->number_of.items[parent.index],
        .entity = entity};
    if (!scene_path_index_add(paths, entry) || !gft_array_push(&list->depths, depth)) {
        return false;
    }
    paths->number_of.items[entity.index] = paths->definition.entries.count;
    if (node == SCENE_TOP) {
        return true;
    }
    if (depth == MAX_NESTING) {
        return queue_from(list, scene_node_at(node)->first_child);
    }
    const scene_node *nodes = scene->hierarchy.nodes.items;
    for (uint32_t child = nodes[node].first_child; child; child = nodes[child].next) {
        if (!list_entity(list, nodes[child].entity, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool list_world(listing *list) {
    bool listed = queue_from(list, scene_root_after(0)) && queue_loose_entities(list);
    for (uint32_t i = 0; listed && i < list->heads.count; i++) {
        listed = list_entity(list, list->heads.items[i], 0);
    }
    return listed;
}

// The SDK's components go without their prefix, where that reads back as the same type.
static const char *key_of(const gft_type *type) {
    const char prefix[] = "gft_";
    if (strncmp(type->name, prefix, strlen(prefix)) != 0) {
        return type->name;
    }
    const char *brief = type->name + strlen(prefix);
    const gft_type *found = gft_types->find(brief, NULL);
    return found && found->name == type->name && !gft_is_reserved_key(brief) ? brief : type->name;
}

// Looking a type up by its name is slow, so each is done once if memory allows.
static const char *cached_key_of(listing *list, const gft_type *type) {
    const char **key = gft_map_put(&list->keys, type->index);
    if (key && !*key) {
        *key = key_of(type);
    }
    return key ? *key : key_of(type);
}

static void write_components(gft_json_writer *writer, listing *list, gft_entity entity) {
    if (!gft_read(entity, gft_transform)) {
        const gft_entity nothing = {0};
        gft_json->write(writer, cached_key_of(list, gft_type_of(gft_transform)),
                        gft_type_of(gft_entity), &nothing);
    }
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_ecs->component(entity, i)) != NULL; i++) {
        if (type->name != gft_type_of(gft_world_transform)->name &&
            type->name != gft_type_of(scene_member)->name) {
            gft_json->write(writer, cached_key_of(list, type), type, gft_ecs->read(entity, type));
        }
    }
}

static void write_entities(gft_json_writer *writer, listing *list) {
    const scene_entry *entries = list->paths.definition.entries.items;
    const uint32_t *depths = list->depths.items;
    for (uint32_t i = 0; i < list->depths.count; i++) {
        gft_json->begin_object(writer, NULL);
        if (entries[i].name.text) {
            gft_json->write_text(writer, "name", entries[i].name.text);
        }
        if (depths[i] == 0 && entries[i].parent) {
            gft_json->write(writer, "parent", gft_type_of(gft_entity),
                            &entries[entries[i].parent - 1].entity);
        }
        write_components(writer, list, entries[i].entity);
        const uint32_t next_depth = i + 1 < list->depths.count ? depths[i + 1] : 0;
        if (next_depth > depths[i]) {
            gft_json->begin_array(writer, "children");
            continue;
        }
        gft_json->end(writer);
        for (uint32_t depth = depths[i]; depth > next_depth; depth--) {
            gft_json->end(writer); // the parent's children
            gft_json->end(writer); // the parent
        }
    }
}

static bool write_file(const char *path, listing *list, gft_error *error) {
    gft_json_writer *writer = gft_json->open_writer(path, error);
    if (!writer) {
        return false;
    }
    const uint32_t version = SCENE_VERSION;
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(uint32_t), &version);
    gft_json->begin_array(writer, "entities");
    scene->files.paths = &list->paths;
    write_entities(writer, list);
    scene->files.paths = NULL;
    gft_json->end(writer);
    gft_json->end(writer);
    return gft_json->finish(writer, error);
}

// A component called `name`, say, could not be told from the entity's name.
static bool check_keys(const listing *list, gft_error *error) {
    for (uint32_t i = 0; i < list->paths.definition.entries.count; i++) {
        const gft_entity entity = list->paths.definition.entries.items[i].entity;
        const gft_type *type;
        for (uint32_t n = 0; (type = gft_ecs->component(entity, n)) != NULL; n++) {
            if (gft_is_reserved_key(type->name)) {
                return gft_fail(error,
                                "the component \"%s\" cannot be written, because scene files "
                                "reserve that key; rename the struct",
                                type->name);
            }
        }
    }
    return true;
}

bool scene_dump(const char *path, gft_error *error) {
    if (!gft_ecs->may_change("gft_scene->dump")) {
        return gft_fail(error, "the world can be dumped only on the main thread, outside systems");
    }
    if (scene_is_repeated_write(path)) {
        return true;
    }
    listing list = {0};
    const bool dumped = list_world(&list)
                            ? check_keys(&list, error) && write_file(path, &list, error)
                            : gft_fail(error, "out of memory for listing the world");
    gft_types->release(gft_type_of(scene_path_index), &list.paths, 1);
    gft_array_free(&list.depths);
    gft_array_free(&list.heads);
    gft_map_free(&list.keys);
    return dumped;
}
