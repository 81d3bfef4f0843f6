// The Resources tab: what is loaded, who holds the chosen one, and the latest loads.
#include "state.h"

enum { MAX_LINKS = 32 };

// Lists the names at the other end of the resource's links of either kind.
static void list_links(gft_handle resource, gft_resource_link_kind kind,
                       gft_resource_link_kind other_kind, gft_error *names) {
    gft_resource_link links[MAX_LINKS];
    const uint32_t count = gft_resource->links(resource, links, MAX_LINKS);
    names->message[0] = '\0';
    for (uint32_t i = 0; i < count; i++) {
        if (links[i].kind == kind || links[i].kind == other_kind) {
            gft_fail(names, "%s%s%s", names->message, names->message[0] ? ", " : "",
                     gft_path_name(links[i].name));
        }
    }
}

static void show_row(gft_handle resource) {
    const gft_resource_info info = gft_resource->info(resource);
    const gft_resource_cost cost = gft_resource->cost(resource);
    const gft_gpu_copy copy = gft_renderer->gpu_copy(resource);
    gft_error holders;
    list_links(resource, GFT_LINK_HELD_BY, GFT_LINK_USED_BY, &holders);
    overlay_print(info.error                         ? OVERLAY_BAD
                  : info.state == GFT_RESOURCE_READY ? OVERLAY_PLAIN
                                                     : OVERLAY_WARNING,
                  "%s", gft_path_name(info.path));
    overlay_print(OVERLAY_FAINT, "%s", info.type ? gft_type_title(info.type) : "");
    overlay_print(OVERLAY_FAINT, "%u: %s", info.references, holders.message);
    overlay_print(copy.state == GFT_GPU_RESIDENT ? OVERLAY_GOOD : OVERLAY_FAINT, "%s",
                  overlay_constant(gft_type_of(gft_gpu_state), &copy.state));
    overlay_bytes(cost.bytes);
    overlay_milliseconds(OVERLAY_PLAIN, (double)cost.seconds * 1e6);
}

static void show_table(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN("Name", 0),        OVERLAY_TEXT_COLUMN("Type", 4.5f),
        OVERLAY_TEXT_COLUMN("References", 11), OVERLAY_TEXT_COLUMN("GPU", 4.2f),
        OVERLAY_NUMBER_COLUMN("Size", 4.5f),   OVERLAY_NUMBER_COLUMN("ms", 4)};
    GFT_ARRAY(gft_handle) listed = {.allocator = gft_memory->frame()};
    int selected = -1;
    gft_ui->row(2, (const float[]){overlay_em(3.5f), 0});
    overlay_print(OVERLAY_FAINT, "Find");
    gft_ui->text_field("##search", overlay->path_filter, sizeof overlay->path_filter);
    for (gft_handle at = gft_resource->next((gft_handle){0}); !gft_is_null(at);
         at = gft_resource->next(at)) {
        if (gft_path_contains(gft_resource->info(at).path, overlay->path_filter) &&
            gft_array_push(&listed, at)) {
            selected = gft_same(at, overlay->resource) ? (int)listed.count - 1 : selected;
        }
    }
    const gft_ui_rows rows =
        OVERLAY_TABLE("resources", columns, .rows = listed.count, .selected = &selected);
    for (uint32_t row = rows.first; row < rows.end && row < listed.count; row++) {
        show_row(listed.items[row]);
    }
    gft_ui->end_table();
    if (rows.chosen && (uint32_t)selected < listed.count) {
        const gft_handle clicked = listed.items[selected];
        overlay->resource = gft_same(clicked, overlay->resource) ? (gft_handle){0} : clicked;
    }
}

static void show_details(const gft_resource_info *info) {
    static const char *const titles[] = {[GFT_LINK_HELD_BY] = "Held by",
                                         [GFT_LINK_USED_BY] = "Used by",
                                         [GFT_LINK_USES] = "Uses",
                                         [GFT_LINK_READS] = "Reads"};
    gft_ui->row(3, (const float[]){0, overlay_em(4), overlay_em(5)});
    overlay_heading(info->path);
    gft_ui->label(overlay_constant(gft_type_of(gft_resource_state), &info->state));
    if (gft_ui->button("Reload")) {
        overlay_queue("reload", "{\"resource\": %s}", overlay_quote(info->path));
    }
    overlay_monospace(OVERLAY_BAD, info->error);
    overlay_monospace(OVERLAY_WARNING, info->warnings);
    for (size_t i = 0; i < GFT_COUNT(titles); i++) {
        gft_error names;
        list_links(overlay->resource, (gft_resource_link_kind)i, (gft_resource_link_kind)i, &names);
        if (names.message[0]) {
            overlay_print(OVERLAY_FAINT, "%s %s", titles[i], names.message);
        }
    }
}

static void show_history(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN("Frame", 3.5f), OVERLAY_TEXT_COLUMN("Path", 15),
        OVERLAY_NUMBER_COLUMN("ms", 4), OVERLAY_TEXT_COLUMN("  Error", 0)};
    gft_ui->row(2, (const float[]){0, overlay_em(7)});
    overlay_heading("Load history");
    gft_ui->checkbox("Only failures", &overlay->only_failures);
    gft_resource_record records[GFT_RESOURCE_HISTORY];
    const uint32_t count = gft_resource->history(records, GFT_RESOURCE_HISTORY);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        records[kept] = records[i];
        kept += !overlay->only_failures || records[i].error.text;
    }
    const gft_ui_rows rows = OVERLAY_TABLE("history", columns, .rows = kept);
    for (uint32_t row = rows.first; row < rows.end && row < kept; row++) {
        overlay_print(OVERLAY_FAINT, "%llu", (unsigned long long)records[row].frame);
        gft_ui->label(gft_name_text(records[row].path));
        overlay_milliseconds(OVERLAY_PLAIN, (double)records[row].seconds * 1e6);
        overlay_print(OVERLAY_BAD, "  %s", gft_name_text(records[row].error));
    }
    gft_ui->end_table();
}

void overlay_show_resources(void) {
    if (overlay_begin("resources", 0.6f)) {
        show_table();
        gft_ui->end();
    }
    const gft_resource_info info = gft_resource->info(overlay->resource);
    if (overlay_begin("resource", 1)) {
        if (info.state != GFT_RESOURCE_MISSING) {
            show_details(&info);
        }
        show_history();
        gft_ui->end();
    }
}
