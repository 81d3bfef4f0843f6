// The tree of the levels' entities, in the order of their files.
#include "state.h"

#define DOUBLE_CLICK ((uint64_t)400000000)

typedef struct entry_links {
    uint32_t first_child, next_sibling;
    uint64_t key;
    uint32_t depth;
} entry_links;
typedef GFT_ARRAY(entry_links) link_list;

static editor_tree *tree(void) {
    return &editor->tree;
}

static bool is_open(uint64_t key) {
    return gft_map_get(&tree()->opened, key) != NULL;
}

static uint64_t key_of(uint64_t parent, const gft_scene_entry *entry, uint32_t number) {
    return gft_hash_add(parent, entry->name.text ? gft_hash_text(entry->name.text) : number);
}

// By each entry's number, where 0 is the level.
static bool link_entries(const gft_scene_origin *level, link_list *links) {
    gft_scene_entry entry;
    links->count = 0;
    bool linked = gft_array_push(links, (entry_links){.key = gft_handle_key(level->file)});
    for (uint32_t number = 1; linked && gft_scene_files->entry(level->file, number, &entry);
         number++) {
        const entry_links above = links->items[entry.parent];
        linked = gft_array_push(links, (entry_links){.key = key_of(above.key, &entry, number),
                                                     .depth = above.depth + 1});
    }
    for (uint32_t number = links->count - 1; linked && number; number--) {
        gft_scene_files->entry(level->file, number, &entry);
        links->items[number].next_sibling = links->items[entry.parent].first_child;
        links->items[entry.parent].first_child = number;
    }
    return linked;
}

static bool matches(gft_entity entity, const gft_scene_entry *entry) {
    bool found = gft_path_contains(gft_name_text(entry->name), tree()->search);
    const gft_type *type;
    for (uint32_t i = 0; !found && (type = gft_inspect->component(entity, i)) != NULL; i++) {
        found = gft_path_contains(gft_type_title(type), tree()->search);
    }
    return found;
}

static void open_to_selection(const gft_scene_origin *level, const link_list *links) {
    const editor_selected *last =
        editor->selection.count ? &gft_array_last(&editor->selection) : NULL;
    gft_scene_entry entry;
    for (uint32_t number = last && gft_same(last->file, level->file) ? last->number : 0;
         gft_scene_files->entry(level->file, number, &entry) && entry.parent;
         number = entry.parent) {
        gft_map_put(&tree()->opened, links->items[entry.parent].key);
    }
}

static void add_rows(const gft_scene_origin *level, const link_list *links) {
    const bool searches = tree()->search[0];
    bool added = gft_array_push(&tree()->rows, (editor_row){.file = level->file});
    gft_scene_entry entry;
    for (uint32_t number = links->items[0].first_child;
         added && gft_scene_files->entry(level->file, number, &entry);) {
        const entry_links *own = &links->items[number];
        const gft_entity entity = gft_scene_files->entity(level, number);
        if (!searches || matches(entity, &entry)) {
            added = gft_array_push(&tree()->rows, (editor_row){entity, level->file, number,
                                                               searches ? 1 : own->depth, own->key,
                                                               own->first_child && !searches});
        }
        if (own->first_child && (searches || is_open(own->key))) {
            number = own->first_child;
            continue;
        }
        while (!links->items[number].next_sibling &&
               gft_scene_files->entry(level->file, number, &entry)) {
            number = entry.parent;
        }
        number = links->items[number].next_sibling;
    }
}

static void build_rows(void) {
    gft_scene_origin level;
    uint64_t hash = gft_hash_add(
        gft_hash_add(gft_hash_text(tree()->search), gft_resource->revision()), tree()->toggles);
    for (uint32_t i = 0; gft_scene_files->level_at(i, &level); i++) {
        hash = gft_hash_add(hash, gft_handle_key(gft_scene_files->entity(&level, 1)) +
                                      gft_handle_key(level.file));
    }
    hash = gft_hash_add(hash, editor->is_editing ? gft_ecs->version() : 0);
    if (hash == tree()->built_for && !tree()->reveals) {
        return;
    }
    link_list links = {0};
    tree()->built_for = hash;
    tree()->rows.count = 0;
    for (uint32_t i = 0; gft_scene_files->level_at(i, &level) && link_entries(&level, &links);
         i++) {
        if (tree()->reveals) {
            open_to_selection(&level, &links);
        }
        add_rows(&level, &links);
    }
    gft_array_free(&links);
}

void tree_begin_renaming(void) {
    tree()->renaming = selection_last();
    tree()->begins_renaming = tree()->reveals = true;
}

void tree_select_all(void) {
    gft_scene_origin level;
    gft_scene_entry entry;
    selection_clear();
    if (!gft_scene_files->level_at(0, &level)) {
        return;
    }
    for (uint32_t number = 1; gft_scene_files->entry(level.file, number, &entry); number++) {
        if (!entry.parent) {
            selection_add(gft_scene_files->entity(&level, number));
        }
    }
}

static void select_row(uint32_t index) {
    const gft_entity entity = tree()->rows.items[index].entity;
    const uint32_t anchor =
        editor_has_shift() && tree()->anchor < tree()->rows.count ? tree()->anchor : index;
    if (editor_has_control()) {
        (selection_has(entity) ? selection_remove : selection_add)(entity);
    } else {
        selection_clear();
        for (uint32_t i = anchor; i != index; i = i < index ? i + 1 : i - 1) {
            selection_add(tree()->rows.items[i].entity);
        }
        selection_add(entity);
    }
    tree()->anchor = anchor;
    editor->tab = EDITOR_ENTITY;
}

// A press on a row that is selected may begin a drag of all that are, so that waits for the click.
static void use_row(uint32_t index, gft_ui_touch touch) {
    const gft_entity entity = tree()->rows.items[index].entity;
    if (touch.pressed) {
        const bool is_second = gft_same(tree()->pressed, entity) &&
                               gft_platform->now() - tree()->clicked_at < DOUBLE_CLICK;
        tree()->pressed = entity;
        tree()->pressed_at = touch.pointer;
        tree()->clicked_at = gft_platform->now();
        tree()->selects_on_click = selection_has(entity) && !is_second;
        if (is_second && editor->is_editing) {
            camera_frame(selection_bounds());
        } else if (!tree()->selects_on_click) {
            select_row(index);
        }
    }
    tree()->is_dragging |=
        touch.held && !gft_is_null(entity) && editor_has_left(tree()->pressed_at, touch.pointer);
    if (touch.clicked && tree()->selects_on_click && !tree()->is_dragging) {
        select_row(index);
    }
}

// The top third of a row stands for the place before it, and a level's row for its top.
static void offer_drop(const editor_row *row, gft_rect rect, gft_vec2 pointer) {
    const bool is_before = !gft_is_null(row->entity) && pointer.y < rect.y + rect.height / 3;
    if (selection_covers(row->entity)) {
        return;
    }
    if (is_before) {
        gft_draw->rect((gft_rect){rect.x, rect.y - 1, rect.width, 2}, gft_ui->theme()->focus, 0);
    } else {
        gft_draw->outline(rect, gft_ui->theme()->focus, 2, 1);
    }
    if (!gft_ui->tool_pointer().is_down) {
        request made;
        request_open(&made, "reparent");
        request_selection(&made);
        if (!gft_is_null(row->entity)) {
            request_entity(&made, is_before ? "before" : "parent", row->entity);
        }
        request_send(&made, 0);
    }
}

static void show_rename_field(gft_entity entity) {
    char name[256];
    (void)snprintf(name, sizeof name, "%s", gft_scene->name(entity));
    const bool begins = tree()->begins_renaming;
    if (begins) {
        gft_ui->focus_field("##rename");
    }
    const gft_ui_edit result = gft_ui->text_field("##rename", name, sizeof name);
    if (result == GFT_UI_ENTERED) {
        request_rename(entity, name);
    }
    tree()->begins_renaming = false;
    tree()->renaming = gft_ui->has_keyboard() || begins ? entity : (gft_entity){0};
}

static void show_arrow(const editor_row *row, gft_rect rect) {
    const float size = editor_em(0.22f);
    const gft_vec2 middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    const gft_vec2 way = is_open(row->key) ? gft_vec2_make(0, size) : gft_vec2_make(size, 0),
                   tip = gft_vec2_add(middle, gft_vec2_scale(way, 0.5f));
    for (int side = -1; side <= 1; side += 2) {
        gft_draw->line(
            tip,
            gft_vec2_make(tip.x - way.x + (float)side * way.y, tip.y - way.y + (float)side * way.x),
            gft_ui->theme()->text, editor_pixels(1.5f));
    }
    if (gft_ui->area("arrow", rect).pressed) {
        tree()->toggles++;
        if (!gft_map_remove(&tree()->opened, row->key)) {
            gft_map_put(&tree()->opened, row->key);
        }
    }
}

static bool has_unkept_edits(const char *path) {
    gft_unkept unkept;
    bool has = false;
    for (uint32_t i = 0; !has && gft_inspect->unkept_at(i, &unkept); i++) {
        has = strcmp(unkept.file, path) == 0;
    }
    return has;
}

static void paint_label(const editor_row *row, gft_rect rect) {
    const gft_ui_theme *theme = gft_ui->theme();
    const char *path = gft_resource->info(gft_handle_of(row->file)).path;
    gft_scene_entry entry = {0};
    gft_scene_files->entry(row->file, row->number, &entry);
    const char *unnamed = entry.prefab_number == 1
                              ? gft_path_name(gft_resource->info(gft_handle_of(entry.prefab)).path)
                              : "(unnamed)";
    const char *name = !row->number ? path : entry.name.text ? entry.name.text : unnamed;
    const gft_color color =
        !row->number                                       ? theme->focus
        : !gft_ecs->alive(row->entity) || !entry.name.text ? theme->faint
        : entry.prefab_number
            ? gft_color_hex(entry.prefab_number == 1 ? GFT_MARK_OVERRIDE : 0x8fa8c8)
            : theme->text;
    const float dot = editor_em(0.4f);
    panel_text((gft_rect){rect.x, rect.y, rect.width - 2 * dot, rect.height}, name, color);
    if (row->number ? gft_inspect->is_unkept(row->entity) : has_unkept_edits(path)) {
        gft_draw->rect((gft_rect){rect.x + rect.width - 1.5f * dot,
                                  rect.y + (rect.height - dot) / 2, dot, dot},
                       gft_color_hex(GFT_MARK_UNKEPT), dot / 2);
    }
}

static void show_row(uint32_t index) {
    const editor_row *row = &tree()->rows.items[index];
    if (row->number && gft_same(row->entity, tree()->renaming)) {
        show_rename_field(row->entity);
        return;
    }
    const gft_rect rect = gft_ui->place(0);
    const float arrow = editor_em(1),
                indent = gft_min((float)row->depth * editor_em(0.9f), rect.width * 0.7f);
    const gft_rect toggle = {rect.x + indent - arrow, rect.y, arrow, rect.height};
    const gft_ui_touch touch = gft_ui->area("row", rect);
    panel_paint_row(rect, touch.under, selection_has(row->entity));
    if (row->has_children) {
        show_arrow(row, toggle);
    }
    if (!row->has_children || !touch.pressed || !gft_rect_contains(toggle, touch.pointer)) {
        use_row(index, touch);
    }
    paint_label(row, (gft_rect){rect.x + indent + 2, rect.y, rect.width - indent - 2, rect.height});
    if (touch.under && tree()->is_dragging) {
        offer_drop(row, rect, touch.pointer);
    }
}

static void show_buttons(void) {
    gft_ui->row(3, (const float[]){0.38f, 0.32f, 0});
    if (gft_ui->button("Duplicate")) {
        request_for_selection("duplicate");
    }
    if (gft_ui->button("Rename")) {
        tree_begin_renaming();
    }
    if (gft_ui->button("Delete")) {
        request_for_selection("delete");
    }
}

void tree_show(gft_rect rect) {
    if (!panel_begin("tree", rect)) {
        return;
    }
    panel_search("Find", tree()->search, sizeof tree()->search);
    show_buttons();
    build_rows();
    int revealed = -1;
    for (uint32_t i = 0; tree()->reveals && i < tree()->rows.count; i++) {
        revealed =
            tree()->rows.items[i].number && gft_same(tree()->rows.items[i].entity, selection_last())
                ? (int)i
                : revealed;
    }
    tree()->reveals = false;
    const gft_ui_rows rows =
        gft_ui->begin_table("rows", &(gft_ui_table){.rows = tree()->rows.count,
                                                    .selected = revealed < 0 ? NULL : &revealed,
                                                    .reveal = true});
    for (uint32_t i = rows.first; i < rows.end; i++) {
        show_row(i);
    }
    gft_ui->end_table();
    gft_ui->end();
    tree()->is_dragging &= gft_ui->tool_pointer().is_down;
    if (tree()->is_dragging) {
        panel_tag_pointer(editor->selection.count > 1 ? "Several entities"
                                                      : gft_scene->name(selection_last()));
    }
}
