// The Entities tab: the tree, and below it the chosen entity's components.
#include "state.h"

static const char *entity_argument(gft_entity entity) {
    return overlay_format("\"entity\": \"%u:%u\"", entity.index, entity.generation);
}

// `json` is "{}" to add the component, and "null" to remove it.
static void set_component(gft_entity entity, const char *name, const char *json) {
    overlay_queue("set", "{%s, \"components\": {%s: %s}}", entity_argument(entity),
                  overlay_quote(name), json);
}

static void show_component(gft_entity entity, const gft_type *type) {
    gft_ui->row(2, (const float[]){0, overlay_em(1.6f)});
    overlay_heading(gft_type_title(type));
    if (gft_ui->button("×")) {
        set_component(entity, type->name, "null");
    }
    if (!gft_is_tag(type)) {
        overlay_show_fields(
            &(gft_fields){.type = type,
                          .value = gft_ecs->read(entity, type),
                          .command = "set",
                          .arguments = overlay_format(
                              "%s, \"components\": {\"%s\": ", entity_argument(entity), type->name),
                          .closing = "}",
                          .edited = gft_inspect->stated(entity, type, GFT_STATED_BY_EDITS),
                          .stated = gft_inspect->stated(entity, type, GFT_STATED_BY_FILE),
                          .inherited = gft_inspect->stated(entity, type, GFT_STATED_BY_PREFAB)});
    }
}

static void show_entity(gft_entity entity) {
    const char *owner = gft_host->module_name(gft_ecs->owner(entity));
    gft_ui->row(2, (const float[]){0, overlay_em(5)});
    overlay_print(OVERLAY_PLAIN, "%s %u:%u, of %s", gft_scene->name(entity), entity.index,
                  entity.generation, owner ? owner : "no module");
    if (gft_ui->button("Destroy")) {
        overlay_queue("destroy", "{%s}", entity_argument(entity));
    }
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_inspect->component(entity, i)) != NULL; i++) {
        gft_ui->push_id(gft_hash_add(gft_handle_key(entity), gft_hash_text(type->name)));
        show_component(entity, type);
        gft_ui->pop_id();
    }
    gft_ui->separator();
    char name[128] = "";
    if (gft_ui->text_field("Add a component", name, sizeof name) == GFT_UI_ENTERED && name[0]) {
        set_component(entity, name, "{}");
    }
}

void overlay_show_entities(void) {
    if (overlay->clicked) {
        overlay->clicked = false;
        overlay_select(overlay_pick(overlay->pointer));
    }
    if (overlay_begin("tree", 0.4f)) {
        overlay_show_tree();
        gft_ui->end();
    }
    overlay_outline(overlay->entity, OVERLAY_WARNING);
    if (!overlay_begin("entity", OVERLAY_FIT)) {
        return;
    }
    if (gft_ecs->alive(overlay->entity)) {
        show_entity(overlay->entity);
    } else {
        overlay_print(OVERLAY_FAINT, "Choose an entity above, or click on one in the scene.");
    }
    gft_ui->end();
}
