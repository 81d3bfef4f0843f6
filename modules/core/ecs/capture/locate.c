// Says whose a captured value is, for the report of a divergence.
#include "capture.h"

#include <graft/json.h>

// The number in the list of the chunk's first value; ECS_NONE if the list lacks the chunk.
static uint32_t first_row_of(const gft_chunk_list *list, gft_chunk chunk) {
    uint32_t row = 0;
    for (uint32_t i = 0; i < list->chunks.count; i++) {
        if (gft_same(list->chunks.items[i], chunk)) {
            return row;
        }
        row += gft_capture->read_chunk(list->chunks.items[i]).count;
    }
    return ECS_NONE;
}

static gft_entity entity_in_row(const gft_chunk_list *list, uint32_t row) {
    for (uint32_t i = 0; i < list->chunks.count; i++) {
        const gft_chunk_view view = gft_capture->read_chunk(list->chunks.items[i]);
        if (row < view.count) {
            return ((const gft_entity *)view.values)[row];
        }
        row -= view.count;
    }
    return (gft_entity){0};
}

// JSON has an entity's path, if it still has one.
static void describe(gft_entity entity, gft_capture_place *place) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, sizeof place->what / 2);
    gft_json->write(writer, NULL, gft_type_of(gft_entity), &entity);
    if (gft_json->finish(writer, NULL) && text.items[0] == '"') {
        (void)snprintf(place->what, sizeof place->what, "the entity %.*s",
                       (int)strcspn(text.items, "\n"), text.items);
    } else {
        (void)snprintf(place->what, sizeof place->what, "the entity %u:%u", entity.index,
                       entity.generation);
    }
    gft_array_free(&text);
}

// The game module with a system that writes the component, or NULL.
static const char *writer_of(uint32_t component) {
    const gft_registration_list systems = gft_registry->list(gft_self, gft_type_of(ecs_system));
    for (uint32_t i = 0; i < systems.count; i++) {
        const ecs_system *system = gft_registry->data(systems.items[i]);
        const ecs_query *query = ecs_query_get(system->query);
        for (uint32_t n = 0; system->is_game && n < query->term_count; n++) {
            if (query->terms[n].component == component && ecs_term_writes(query->terms[n])) {
                return gft_host->module_name(gft_registry->owner(systems.items[i]));
            }
        }
    }
    return NULL;
}

// The owner if that is part of the game, and else the last game module, which is furthest from the
// engine. NULL if there is none.
static const char *likeliest_module(gft_name owner) {
    const char *found = NULL;
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        found = info.is_game && (!found || found != owner.text) ? info.name : found;
    }
    return found;
}

static bool locate_in(const ecs_captured_table *table, gft_chunk chunk, uint32_t index,
                      gft_capture_place *place) {
    uint32_t row = first_row_of(&table->entities, chunk);
    for (uint32_t i = 0; row == ECS_NONE && i < table->columns.count; i++) {
        row = first_row_of(&table->columns.items[i].values, chunk);
    }
    if (row == ECS_NONE) {
        return false;
    }
    describe(entity_in_row(&table->entities, row + index), place);
    const char *writer = writer_of(ecs_component_named(gft_capture->read_chunk(chunk).type));
    place->module.text = writer ? writer : likeliest_module(table->owner);
    return true;
}

void ecs_capture_locate(const ecs_capture *captured, gft_chunk chunk, uint32_t index,
                        gft_capture_place *place) {
    const gft_name otherwise = place->module;
    bool found = false;
    for (uint32_t i = 0; !found && i < captured->tables.count; i++) {
        found = locate_in(&captured->tables.items[i], chunk, index, place);
    }
    for (uint32_t i = 0; !found && i < captured->sparse.count; i++) {
        found = locate_in(&captured->sparse.items[i], chunk, index, place);
    }
    if (!found) {
        (void)snprintf(place->what, sizeof place->what, "the ids that wait to be reused");
        place->module.text = likeliest_module((gft_name){0});
    }
    place->module = place->module.text ? place->module : otherwise;
}
