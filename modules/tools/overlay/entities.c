// The Entities tab: the tree, and below it the chosen entity's components.
#include "state.h"

// The editor works on a shallow copy, so that merely looking does not count as a change.
static void edit_component(gft_entity entity, const gft_type *type) {
    void *copy = gft_is_tag(type) ? NULL : gft_allocate(gft_memory->frame(), type->size, 0);
    if (!copy) {
        return;
    }
    memcpy(copy, gft_ecs->read(entity, type), type->size);
    void *value = overlay_edit_fields(type, copy) ? gft_ecs->get(entity, type) : NULL;
    if (value) {
        memcpy(value, copy, type->size);
        gft_ecs->modified(entity, type);
    }
}

static void add_component(gft_entity entity) {
    char name[128] = "";
    gft_ui->separator();
    if (gft_ui->text_field("Add a component", name, sizeof name) != GFT_UI_ENTERED || !name[0]) {
        return;
    }
    gft_spelling spelling = {.wanted = name};
    const gft_type *type = gft_types->find(name, &spelling);
    gft_error error = {""};
    if (!type) {
        gft_fail(&error, "there is no component \"%s\"%s", name, gft_names->hint(&spelling));
    } else if (!gft_ecs->add(entity, type)) {
        gft_fail(&error, "%s cannot be added; the log says why", name);
    }
    overlay_set_error(&error);
}

static void show_entity(gft_entity entity) {
    const char *owner = gft_host->module_name(gft_ecs->owner(entity));
    gft_ui->row(2, (const float[]){0, overlay_em(5)});
    overlay_print(OVERLAY_PLAIN, "%s %u:%u, of %s", gft_scene->name(entity), entity.index,
                  entity.generation, owner ? owner : "no module");
    const bool destroy = gft_ui->button("Destroy");
    const gft_type *type, *removed = NULL;
    for (uint32_t i = 0; (type = gft_inspect->component(entity, i)) != NULL; i++) {
        gft_ui->push_id(gft_hash_add(gft_handle_key(entity), gft_hash_text(type->name)));
        gft_ui->row(2, (const float[]){0, overlay_em(1.6f)});
        overlay_heading(gft_type_title(type));
        removed = gft_ui->button("×") ? type : removed;
        edit_component(entity, type);
        gft_ui->pop_id();
    }
    add_component(entity);
    if (destroy) {
        gft_scene->destroy(entity);
    } else if (removed) {
        gft_ecs->remove(entity, removed);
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
    overlay_outline(overlay->entity);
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
