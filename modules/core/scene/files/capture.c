// Captures and restores the loaded files: which entities each was given, and what it said. A
// definition is copied once, and captures share that copy until an edit changes it.
#include "files.h"

// The places in a captured definition's list of chunks.
enum { ENTRIES, PLACES, FIRST_VALUES };

// The values of one type in a definition that is being captured.
typedef struct value_run {
    const gft_type *type;
    GFT_ARRAY(uint8_t) bytes;
} value_run;

typedef GFT_ARRAY(value_run) run_list;

// Returns the place of the run's chunk, or 0 when memory runs out.
static uint32_t add_to_run(run_list *runs, scene_component component) {
    uint32_t number = 0;
    while (number < runs->count && runs->items[number].type != component.type) {
        number++;
    }
    if (number == runs->count && !gft_array_push(runs, (value_run){.type = component.type})) {
        return 0;
    }
    value_run *run = &runs->items[number];
    const size_t end = run->bytes.count;
    if (!gft_array_resize(&run->bytes, end + component.type->size)) {
        return 0;
    }
    memcpy(run->bytes.items + end, component.value, component.type->size);
    return FIRST_VALUES + number;
}

static bool add_chunk(gft_chunk_list *list, const gft_type *type, const void *values,
                      uint32_t count) {
    const gft_chunk chunk = gft_capture->add_chunk(type, values, count, (gft_chunk){0});
    return !gft_is_null(chunk) && gft_array_push(&list->chunks, chunk);
}

static bool capture_definition(scene_definition *definition, gft_chunk_list *list) {
    if (definition->chunks.chunks.count && gft_capture->share_chunks(&definition->chunks, list)) {
        return true;
    }
    run_list runs = {0};
    GFT_ARRAY(uint32_t) places = {0};
    bool ok = gft_array_resize(&places, definition->components.count);
    for (uint32_t i = 0; ok && i < places.count; i++) {
        ok = (places.items[i] = add_to_run(&runs, definition->components.items[i])) != 0;
    }
    ok = ok &&
         add_chunk(list, gft_type_of(scene_entry), definition->entries.items,
                   definition->entries.count) &&
         add_chunk(list, gft_type_of(uint32_t), places.items, places.count);
    for (uint32_t i = 0; i < runs.count; i++) {
        value_run *run = &runs.items[i];
        ok = ok && add_chunk(list, run->type, run->bytes.items, run->bytes.count / run->type->size);
        gft_array_free(&run->bytes);
    }
    gft_array_free(&runs);
    gft_array_free(&places);
    return ok && gft_chunk_list_copy(&definition->chunks, list);
}

static bool capture_instance(scene_instance *instance, scene_captured_load *load) {
    *load = (scene_captured_load){.file = instance->file,
                                  .owner = {gft_host->module_name(instance->owner)},
                                  .version = instance->version,
                                  .loaded = instance->loaded,
                                  .is_prefab = instance->is_prefab,
                                  .origin = instance->origin};
    return capture_definition(&instance->applied, &load->definition);
}

static bool capture_spawner(scene_spawner *spawner, scene_captured_load *load) {
    *load = (scene_captured_load){.file = spawner->file,
                                  .owner = {gft_host->module_name(spawner->owner)},
                                  .version = spawner->version};
    return capture_definition(&spawner->prepared.definition, &load->definition) &&
           gft_capture->add_chunks(&(gft_chunk_source){.count = spawner->entities.count,
                                                       .type = gft_type_of(gft_entity),
                                                       .values = spawner->entities.items,
                                                       .earlier = &spawner->entity_chunks},
                                   &load->entities);
}

bool scene_capture_files(scene_captured_files *captured) {
    const scene_files *files = &scene->files;
    captured->first_path = files->first_path;
    captured->first_file = files->first_file;
    captured->next_file = files->next_file;
    captured->awaiting_file = files->awaiting_file;
    bool ok = gft_array_resize(&captured->instances, files->instances.count) &&
              gft_array_resize(&captured->spawners, files->spawners.count);
    for (uint32_t i = 0; ok && i < files->instances.count; i++) {
        ok = capture_instance(&files->instances.items[i], &captured->instances.items[i]);
    }
    for (uint32_t i = 0; ok && i < files->spawners.count; i++) {
        ok = capture_spawner(&files->spawners.items[i], &captured->spawners.items[i]);
    }
    return ok;
}

typedef struct restoration {
    scene_files old;
    GFT_MAP(scene_definition *) definitions; // of the old instances, by their first chunks
    gft_error *error;
} restoration;

static bool fail_as_damaged(gft_error *error) {
    return gft_fail(error, "what it holds of a scene file is damaged");
}

static bool out_of_memory(gft_error *error) {
    return gft_fail(error, "out of memory");
}

static bool view_entries(scene_definition *view, gft_chunk chunk, gft_error *error) {
    const gft_chunk_view entries = gft_capture->read_chunk(chunk);
    if (!entries.type || entries.type->name != gft_type_of(scene_entry)->name) {
        return fail_as_damaged(error);
    }
    if (!gft_array_resize(&view->entries, entries.count) ||
        !gft_capture->copy_chunk(chunk, gft_type_of(scene_entry), view->entries.items)) {
        return out_of_memory(error);
    }
    uint64_t components = 0;
    for (uint32_t i = 0; i < view->entries.count; i++) {
        const scene_entry *entry = &view->entries.items[i];
        components += entry->component_count;
        if (entry->parent > i || components > view->components.count ||
            (uint64_t)entry->first_component + entry->component_count > view->components.count) {
            return fail_as_damaged(error);
        }
    }
    return true;
}

static bool view_components(scene_definition *view, const gft_chunk_list *list, gft_error *error) {
    const gft_chunk_view places = gft_capture->read_chunk(list->chunks.items[PLACES]);
    if (!places.type || places.type->layout != gft_type_of(uint32_t)->layout) {
        return fail_as_damaged(error);
    }
    GFT_ARRAY(uint32_t) used = {0};
    bool ok = gft_array_resize(&used, list->chunks.count) || out_of_memory(error);
    for (uint32_t i = 0; ok && i < places.count; i++) {
        const uint32_t place = ((const uint32_t *)places.values)[i];
        const gft_chunk_view run = place >= FIRST_VALUES && place < used.count
                                       ? gft_capture->read_chunk(list->chunks.items[place])
                                       : (gft_chunk_view){0};
        if (run.type && run.type->kind == GFT_KIND_STRUCT && used.items[place] < run.count) {
            const size_t offset = (size_t)used.items[place]++ * run.type->size;
            ok = gft_array_push(&view->components,
                                (scene_component){run.type, (uint8_t *)run.values + offset}) ||
                 out_of_memory(error);
        } else {
            ok = fail_as_damaged(error);
        }
    }
    gft_array_free(&used);
    return ok;
}

// Makes a definition whose values stay in their chunks. Either way it is for free_view.
static bool view_definition(scene_definition *view, const gft_chunk_list *list, gft_error *error) {
    return (list->chunks.count >= FIRST_VALUES || fail_as_damaged(error)) &&
           view_components(view, list, error) &&
           view_entries(view, list->chunks.items[ENTRIES], error);
}

static void free_view(scene_definition *view) {
    gft_array_free(&view->entries);
    gft_array_free(&view->components);
}

// Notes the chunks of a copy that no conversion has changed. It only saves time.
static void remember_chunks(scene_definition *copy, const scene_definition *view,
                            const gft_chunk_list *list) {
    bool is_same = true;
    for (uint32_t i = 0; is_same && i < copy->components.count; i++) {
        is_same = copy->components.items[i].type == view->components.items[i].type;
    }
    if (is_same) {
        gft_chunk_list_copy(&copy->chunks, list);
    }
}

static uint64_t key_of(const gft_chunk_list *definition) {
    return definition->chunks.count ? gft_handle_key(definition->chunks.items[ENTRIES]) : 0;
}

static bool restore_definition(restoration *work, const scene_captured_load *load,
                               scene_definition *applied) {
    scene_definition **old = gft_map_get(&work->definitions, key_of(&load->definition));
    if (old && (*old)->chunks.chunks.count) {
        *applied = **old;
        **old = (scene_definition){0};
        return true;
    }
    scene_definition view = {0};
    const bool ok =
        view_definition(&view, &load->definition, work->error) &&
        (scene_definition_copy(applied, &view, scene->allocator, load->origin == SCENE_FROM_FILE) ||
         out_of_memory(work->error));
    if (ok) {
        remember_chunks(applied, &view, &load->definition);
    }
    free_view(&view);
    return ok;
}

// Another process has numbered the versions of its files otherwise.
static uint32_t version_of(const scene_captured_load *load) {
    return gft_capture->context()->is_foreign ? 0 : load->version;
}

// A file that this process cannot have leaves its entities to themselves.
static bool has_file(const scene_captured_load *load) {
    return gft_resource->info(gft_handle_of(load->file)).type == gft_type_of(gft_scene_file);
}

static bool restore_instance(restoration *work, const scene_captured_load *load) {
    scene_instance instance = {.file = load->file,
                               .owner = scene_owner_named(load->owner),
                               .version = version_of(load),
                               .loaded = load->loaded && version_of(load),
                               .is_prefab = load->is_prefab,
                               .origin = load->origin};
    if (!restore_definition(work, load, &instance.applied) ||
        !(gft_array_push(&scene->files.instances, instance) || out_of_memory(work->error))) {
        scene_definition_free(&instance.applied);
        return false;
    }
    gft_resource->retain(gft_handle_of(load->file));
    return true;
}

static bool restore_template(restoration *work, const scene_captured_load *load,
                             scene_template *prepared) {
    for (uint32_t i = 0; key_of(&load->definition) && i < work->old.spawners.count; i++) {
        scene_template *old = &work->old.spawners.items[i].prepared;
        if (key_of(&old->definition.chunks) == key_of(&load->definition)) {
            *prepared = *old;
            *old = (scene_template){0};
            return true;
        }
    }
    scene_definition view = {0};
    const bool ok = view_definition(&view, &load->definition, work->error) &&
                    (scene_definition_is_prefab(&view) || fail_as_damaged(work->error)) &&
                    (scene_template_make(prepared, &view) || out_of_memory(work->error));
    if (ok) {
        remember_chunks(&prepared->definition, &view, &load->definition);
    }
    free_view(&view);
    return ok;
}

static bool restore_spawner(restoration *work, const scene_captured_load *load) {
    scene_spawner spawner = {load->file, scene_owner_named(load->owner), version_of(load),
                             .entities.allocator = scene->allocator};
    gft_resource->retain(gft_handle_of(load->file));
    const gft_type *type = gft_type_of(gft_entity);
    const uint32_t count = gft_capture->count_values(&load->entities, type);
    const bool ok =
        restore_template(work, load, &spawner.prepared) &&
        ((count != UINT32_MAX && count % spawner.prepared.definition.entries.count == 0) ||
         fail_as_damaged(work->error)) &&
        ((gft_array_resize(&spawner.entities, count) &&
          gft_capture->copy_chunks(&load->entities, type, spawner.entities.items) &&
          gft_chunk_list_copy(&spawner.entity_chunks, &load->entities) &&
          gft_array_push(&scene->files.spawners, spawner)) ||
         out_of_memory(work->error));
    if (!ok) {
        scene_spawner_free(&spawner);
    }
    return ok;
}

// Takes the instances and the spawners out of the state. A definition that there is no memory to
// list is only copied again.
static void set_aside(restoration *work) {
    work->old = scene->files;
    scene->files.instances = (GFT_TYPEOF(scene->files.instances)){.allocator = scene->allocator};
    scene->files.spawners = (GFT_TYPEOF(scene->files.spawners)){.allocator = scene->allocator};
    for (uint32_t i = 0; i < work->old.instances.count; i++) {
        scene_definition *applied = &work->old.instances.items[i].applied;
        const uint64_t key = key_of(&applied->chunks);
        scene_definition **listed = key ? gft_map_put(&work->definitions, key) : NULL;
        if (listed) {
            *listed = applied;
        }
    }
}

static void free_old(restoration *work) {
    for (uint32_t i = 0; i < work->old.instances.count; i++) {
        scene_definition_free(&work->old.instances.items[i].applied);
        gft_resource->release(gft_handle_of(work->old.instances.items[i].file));
    }
    for (uint32_t i = 0; i < work->old.spawners.count; i++) {
        scene_spawner_free(&work->old.spawners.items[i]);
    }
    gft_array_free(&work->old.instances);
    gft_array_free(&work->old.spawners);
    gft_map_free(&work->definitions);
}

bool scene_restore_files(const scene_captured_files *captured, gft_error *error) {
    restoration work = {.error = error};
    set_aside(&work);
    bool ok = true;
    for (uint32_t i = 0; i < captured->instances.count; i++) {
        const scene_captured_load *load = &captured->instances.items[i];
        ok &= !has_file(load) || restore_instance(&work, load);
    }
    for (uint32_t i = 0; i < captured->spawners.count; i++) {
        const scene_captured_load *load = &captured->spawners.items[i];
        ok &= !has_file(load) || restore_spawner(&work, load);
    }
    free_old(&work);
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) { // a snapshot leaves settings alone
        scene->files.first_path = captured->first_path;
        scene->files.first_file = captured->first_file;
        scene->files.next_file = captured->next_file;
        scene->files.awaiting_file = captured->awaiting_file;
    }
    return ok;
}
