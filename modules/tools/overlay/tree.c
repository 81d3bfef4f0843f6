// The entities as a tree, a page of roots at a time.
#include "state.h"

enum { PAGE = 1000, MAX_ROWS = 20000, MAX_DEPTH = 32 };

#define REFRESH_PERIOD ((uint64_t)500000000)

static void restart_search(overlay_tree *tree, bool refreshing) {
    tree->cursor = tree->pages.count ? gft_array_last(&tree->pages) : 0;
    tree->gathered.count = 0;
    tree->gathering = true;
    tree->refreshing = refreshing;
}

static void add_rows(overlay_tree *tree, gft_entity entity, uint32_t depth) {
    if (!gft_array_push(&tree->rows, (overlay_tree_row){entity, depth}) || tree->search[0] ||
        depth == MAX_DEPTH || !gft_map_get(&tree->opened, gft_handle_key(entity))) {
        return;
    }
    for (gft_entity child = gft_scene->next_child(entity, (gft_entity){0});
         !gft_is_null(child) && tree->rows.count < MAX_ROWS;
         child = gft_scene->next_child(entity, child)) {
        add_rows(tree, child, depth + 1);
    }
}

static void make_rows(overlay_tree *tree) {
    tree->rows.count = 0;
    for (uint32_t i = 0; i < tree->top_level.count; i++) {
        add_rows(tree, tree->top_level.items[i], 0);
    }
}

static void gather(overlay_tree *tree) {
    if (!tree->gathering && gft_platform->now() >= tree->renew_at) {
        restart_search(tree, true);
    }
    if (!tree->gathering || !gft_array_reserve(&tree->gathered, PAGE) ||
        !gft_array_reserve(&tree->top_level, PAGE)) {
        return;
    }
    gft_entity_search search = {
        .text = tree->search, .roots = !tree->search[0], .cursor = tree->cursor};
    const uint32_t count = tree->gathered.count;
    tree->gathered.count +=
        gft_inspect->find_entities(&search, tree->gathered.items + count, PAGE - count);
    tree->cursor = search.cursor;
    tree->gathering = !search.done && tree->gathered.count < PAGE;
    if (!tree->gathering || !tree->refreshing) {
        tree->top_level.count = tree->gathered.count;
        memcpy(tree->top_level.items, tree->gathered.items,
               tree->top_level.count * sizeof(gft_entity));
        tree->at_end = search.done;
        tree->renew_at = gft_platform->now() + REFRESH_PERIOD;
        make_rows(tree);
    }
}

static void set_open(overlay_tree *tree, gft_entity entity, bool open) {
    if (!open) {
        gft_map_remove(&tree->opened, gft_handle_key(entity));
    } else if (!gft_map_put(&tree->opened, gft_handle_key(entity))) {
        gft_log_error("out of memory");
    }
}

void overlay_select(gft_entity entity) {
    overlay_tree *tree = &overlay->tree;
    overlay->entity = entity;
    gft_entity root = entity;
    while (!gft_is_null(gft_scene->parent(root))) {
        root = gft_scene->parent(root);
        set_open(tree, root, true);
    }
    tree->search[0] = '\0';
    tree->pages.count = 0;
    tree->reveal = root.index < PAGE || gft_array_push(&tree->pages, root.index);
    restart_search(tree, false);
}

static void show_controls(overlay_tree *tree) {
    gft_ui->row(4, (const float[]){overlay_em(3.5f), 0, overlay_em(4.5f), overlay_em(3.5f)});
    overlay_print(OVERLAY_FAINT, tree->gathering && !tree->refreshing ? "Find..." : "Find");
    char before[sizeof tree->search];
    memcpy(before, tree->search, sizeof before);
    gft_ui->text_field("##search", tree->search, sizeof tree->search);
    const uint32_t page = tree->pages.count;
    const bool is_new = strcmp(before, tree->search) != 0;
    if (page == 0) {
        gft_ui->place(0);
    } else if (gft_ui->button("Previous") || is_new) {
        tree->pages.count = is_new ? 0 : page - 1;
    }
    if (tree->at_end || tree->top_level.count < PAGE) {
        gft_ui->place(0);
    } else if (gft_ui->button("Next") &&
               !gft_array_push(&tree->pages, gft_array_last(&tree->top_level).index + 1)) {
        gft_log_error("out of memory");
    }
    if (is_new || page != tree->pages.count) {
        restart_search(tree, false);
    }
}

static void show_row(const overlay_tree *tree, overlay_tree_row row) {
    const bool has_children =
        !tree->search[0] && !gft_is_null(gft_scene->next_child(row.entity, (gft_entity){0}));
    const bool is_open = gft_map_get(&tree->opened, gft_handle_key(row.entity)) != NULL;
    const char *name = gft_scene->name(row.entity);
    overlay_print(OVERLAY_PLAIN, "%s", !has_children ? "" : is_open ? "-" : "+");
    overlay_print(OVERLAY_PLAIN, "%*s%s", (int)row.depth * 4, "", name[0] ? name : "(unnamed)");
    overlay_print(OVERLAY_FAINT, "%u:%u", row.entity.index, row.entity.generation);
    gft_error components = {""};
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_inspect->component(row.entity, i)) != NULL; i++) {
        gft_fail(&components, "%s%s%s", components.message, i ? ", " : "", gft_type_title(type));
    }
    overlay_print(OVERLAY_FAINT, "%s", components.message);
}

// A click chooses an entity and opens it; another closes it.
void overlay_show_tree(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN(NULL, 0.6f), OVERLAY_TEXT_COLUMN(NULL, 10),
        OVERLAY_TEXT_COLUMN(NULL, 3.5f), OVERLAY_TEXT_COLUMN(NULL, 0)};
    overlay_tree *tree = &overlay->tree;
    show_controls(tree);
    gather(tree);
    int selected = -1;
    for (uint32_t row = 0; row < tree->rows.count; row++) {
        selected = gft_same(tree->rows.items[row].entity, overlay->entity) ? (int)row : selected;
    }
    const gft_ui_rows rows = OVERLAY_TABLE("tree", columns, .rows = tree->rows.count,
                                           .selected = &selected, .reveal = tree->reveal);
    tree->reveal &= tree->gathering;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        show_row(tree, tree->rows.items[row]);
    }
    gft_ui->end_table();
    if (rows.chosen) {
        const gft_entity entity = tree->rows.items[selected].entity;
        set_open(tree, entity,
                 !gft_same(entity, overlay->entity) ||
                     !gft_map_get(&tree->opened, gft_handle_key(entity)));
        overlay->entity = entity;
        make_rows(tree);
    }
}
