// The browser of content, from which models, prefabs, materials and the rest are dragged into the
// world.
#include "state.h"

typedef struct basic {
    const char *name;
    float lift;             // above the place where it is dropped
    const char *components; // as JSON
} basic;

static const basic basics[] = {
    {"empty", 0, "{}"},
    {"light", 2, "{\"light\": {\"kind\": \"point\", \"intensity\": 4}}"},
    {"sun", 4, "{\"light\": {\"kind\": \"directional\", \"shadows\": true, \"range\": 40}}"},
    {"camera", 2, "{\"camera\": {}}"},
    {"trigger", 0.5f, "{\"collider\": {\"trigger\": true}}"},
    {"collider", 0.5f, "{\"collider\": {}}"},
};

typedef enum asset_kind { MODELS, PREFABS, MATERIALS, OTHERS } asset_kind;
static const char *const kinds[] = {"Models", "Prefabs", "Materials", "Other"};

static editor_browser *browser(void) {
    return &editor->browser;
}

static bool is_a(const editor_asset *asset, const gft_type *type) {
    return asset->type && asset->type->name == type->name;
}

static asset_kind kind_of(const editor_asset *asset) {
    return is_a(asset, gft_type_of(gft_model))        ? MODELS
           : is_a(asset, gft_type_of(gft_scene_file)) ? PREFABS
           : is_a(asset, gft_type_of(gft_material))   ? MATERIALS
                                                      : OTHERS;
}

static bool can_place(const editor_asset *asset) {
    return kind_of(asset) != OTHERS || !asset->type || is_a(asset, gft_type_of(gft_image)) ||
           is_a(asset, gft_type_of(gft_sound));
}

// A search goes through all kinds.
static void offer(editor_asset asset) {
    const bool fits = browser()->search[0] ? gft_path_contains(asset.path.text, browser()->search)
                                           : kind_of(&asset) == browser()->kind;
    if (fits && can_place(&asset)) {
        (void)gft_array_push(&browser()->assets, asset);
    }
}

static void list_assets(void) {
    const gft_content_file *files;
    const uint32_t count = gft_inspect->content(false, &files);
    const uint64_t hash =
        gft_hash_add(gft_hash_add(gft_hash_text(browser()->search), browser()->kind),
                     gft_hash_bytes(files, count * sizeof *files));
    if (hash == browser()->built_for) {
        return;
    }
    browser()->built_for = hash;
    browser()->assets.count = 0;
    for (size_t i = 0; i < GFT_COUNT(basics); i++) {
        offer((editor_asset){gft_names->intern(basics[i].name), NULL,
                             gft_names->intern(basics[i].components), basics[i].lift});
    }
    for (uint32_t i = 0; i < count; i++) {
        offer((editor_asset){files[i].path, .type = files[i].type});
    }
}

static void write_stem(char *stem, size_t capacity, const char *path) {
    const char *name = gft_path_name(path);
    (void)snprintf(stem, capacity, "%.*s", (int)strcspn(name, "."), name);
}

// A model stands on what it is dropped on, and has its origin on the bare ground.
static gft_vec3 find_place(const editor_asset *asset, gft_vec2 pixel, gft_entity *hit) {
    const projection seen = projection_now();
    gft_vec3 at = selection_find_surface(&seen, projection_ray(&seen, pixel), false, hit);
    const float step = snap_length_step(&seen, at);
    if (is_a(asset, gft_type_of(gft_model)) && !gft_is_null(*hit)) {
        at.y -= gft_model_get(browser()->model)->bounds.min.y;
    }
    at.y += seen.is_flat ? 0 : asset->lift;
    return gft_vec3_make(snap_to(at.x, step), snap_to(at.y, seen.is_flat ? step : 0.001f),
                         snap_to(at.z, step));
}

static void write_component(request *made, const char *component, const char *field,
                            const char *text) {
    gft_json->begin_object(made->json, component);
    gft_json->write_text(made->json, field, text);
    gft_json->end(made->json);
}

static void write_basic(request *made, const editor_asset *asset) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(asset->components.text), NULL, NULL);
    for (gft_json_value member = document ? gft_json->first(gft_json->root(document)) : NULL;
         member; member = gft_json->next(member)) {
        gft_json->write(made->json, gft_json->key(member), gft_type_of(gft_json_value), &member);
    }
    gft_json->close(document);
}

static void add_entity(const editor_asset *asset, gft_vec3 at) {
    const char *path = asset->path.text;
    char stem[128];
    request made;
    write_stem(stem, sizeof stem, path);
    request_open(&made, "add");
    gft_json->write_text(made.json, kind_of(asset) == PREFABS ? "prefab" : "name",
                         kind_of(asset) == PREFABS ? path : stem);
    if (editor->selection.count && gft_array_last(&editor->selection).number) {
        gft_json->write_text(
            made.json, "level",
            gft_resource->info(gft_handle_of(gft_array_last(&editor->selection).file)).path);
    }
    request_component(&made, "transform");
    gft_json->write(made.json, "position", gft_type_of(gft_vec3), &at);
    if (!asset->type && strcmp(path, "sun") == 0) {
        gft_json->write(made.json, "rotation", gft_type_of(gft_vec3), &(gft_vec3){-50, 30, 0});
    }
    gft_json->end(made.json);
    if (!asset->type) {
        write_basic(&made, asset);
    } else if (kind_of(asset) == MODELS) {
        write_component(&made, "drawable", "model", path);
    } else if (kind_of(asset) == OTHERS) {
        const bool is_image = is_a(asset, gft_type_of(gft_image));
        write_component(&made, is_image ? "sprite" : "sound_source", is_image ? "image" : "sound",
                        path);
    }
    if (kind_of(asset) == MODELS && browser()->is_solid) {
        write_component(&made, "collider", "shape", "mesh");
    }
    request_send(&made, 1);
}

static bool paints(const editor_asset *asset) {
    return kind_of(asset) == MATERIALS ||
           (is_a(asset, gft_type_of(gft_image)) && !projection_now().is_flat);
}

static void drop(const editor_asset *asset, gft_vec2 pixel) {
    gft_entity hit;
    const gft_vec3 at = find_place(asset, pixel, &hit);
    request made;
    if (!paints(asset)) {
        add_entity(asset, at);
    } else if (gft_read(hit, gft_drawable)) {
        request_open(&made, "set");
        request_entity(&made, "entity", hit);
        request_component(&made, "drawable");
        gft_json->write_text(made.json, kind_of(asset) == MATERIALS ? "material" : "image",
                             asset->path.text);
        request_send(&made, 2);
    } else {
        panel_notice(true, "Drop it on a model.");
    }
}

// A game that runs is not given an entity that its history would lack.
static void preview(const editor_asset *asset, gft_vec2 pixel) {
    const projection seen = projection_now();
    gft_entity hit;
    gft_vec2 marker;
    const gft_vec3 at = find_place(asset, pixel, &hit);
    if (paints(asset)) {
        gft_overlay->outline(hit, gft_ui->theme()->focus);
    } else if (projection_to_pixel(&seen, at, &marker)) {
        projection_dot(marker, 8, 1, gft_ui->theme()->focus);
    }
    if (kind_of(asset) == MODELS && editor->is_editing && !gft_ecs->alive(browser()->preview)) {
        browser()->preview = gft_scene->spawn(NULL);
        gft_add(browser()->preview, editor_guide);
        gft_set(browser()->preview, gft_drawable, .model = browser()->model);
    }
    gft_transform *place = gft_get(browser()->preview, gft_transform);
    if (place) {
        place->position = at;
    }
}

static void remove_preview(void) {
    if (gft_ecs->alive(browser()->preview) && gft_read(browser()->preview, editor_guide)) {
        gft_scene->destroy(browser()->preview);
    }
    browser()->preview = (gft_entity){0};
}

static void carry(void) {
    const gft_ui_pointer pointer = gft_ui->tool_pointer();
    const editor_asset *asset = &browser()->carried;
    if (pointer.on_panel || !pointer.is_down) {
        remove_preview();
    }
    if (!pointer.on_panel) {
        (pointer.is_down ? preview : drop)(asset, pointer.at);
    }
    if (pointer.is_down) {
        panel_tag_pointer(gft_path_name(asset->path.text));
        return;
    }
    browser()->is_carrying = false;
    gft_resource->release(gft_handle_of(browser()->model));
    browser()->model = (gft_model){0};
}

// A click shows a material's fields, and opens a scene as the level.
static void click(const editor_asset *asset) {
    request made;
    if (kind_of(asset) == MATERIALS) {
        documents_choose(asset->path);
    } else if (gft_path_ends_with(asset->path.text, ".scene.json") && editor->is_editing) {
        request_open(&made, "set_file");
        gft_json->write_text(made.json, "module", "scene");
        write_component(&made, "values", "file", asset->path.text);
        request_send(&made, 0);
    } else {
        panel_notice(false, "Drag it into the world.");
    }
}

static void show_row(const editor_asset *asset) {
    const gft_rect rect = gft_ui->place(0);
    const gft_ui_touch touch = gft_ui->area("asset", rect);
    const char *name = gft_path_name(asset->path.text);
    const float width =
        gft_draw->measure(name, &(gft_text_style){.size = editor_text_size()}).x + editor_em(0.8f);
    char folder[256];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(name - asset->path.text), asset->path.text);
    panel_paint_row(rect, touch.under && !browser()->is_carrying, touch.held);
    panel_text((gft_rect){rect.x + 2, rect.y, rect.width - 2, rect.height}, name,
               gft_ui->theme()->text);
    panel_text((gft_rect){rect.x + width, rect.y, gft_max(rect.width - width, 0), rect.height},
               folder, gft_ui->theme()->faint);
    browser()->pressed_at = touch.pressed ? touch.pointer : browser()->pressed_at;
    if (touch.held && !browser()->is_carrying &&
        editor_has_left(browser()->pressed_at, touch.pointer)) {
        browser()->is_carrying = true;
        browser()->carried = *asset;
        browser()->model =
            kind_of(asset) == MODELS ? gft_model_load(asset->path.text) : (gft_model){0};
    } else if (touch.clicked && !browser()->is_carrying) {
        click(asset);
    }
}

void browser_show(gft_rect rect) {
    const gft_content_file *files;
    if (panel_begin("browser", rect)) {
        gft_ui->row(GFT_COUNT(kinds), (const float[]){0.24f, 0.25f, 0.3f, 0});
        for (uint32_t kind = 0; kind < GFT_COUNT(kinds); kind++) {
            if (gft_ui->option(kinds[kind], kind == browser()->kind && !browser()->search[0])) {
                browser()->kind = kind;
                browser()->search[0] = '\0';
                gft_inspect->content(true, &files);
            }
        }
        panel_search("Find", browser()->search, sizeof browser()->search);
        if (gft_collision && browser()->kind == MODELS) {
            gft_ui->checkbox("With a collider", &browser()->is_solid);
        }
        list_assets();
        const gft_ui_rows rows =
            gft_ui->begin_table("assets", &(gft_ui_table){.rows = browser()->assets.count});
        for (uint32_t i = rows.first; i < rows.end; i++) {
            show_row(&browser()->assets.items[i]);
        }
        gft_ui->end_table();
        gft_ui->end();
    }
    if (browser()->is_carrying) {
        carry();
    }
}
