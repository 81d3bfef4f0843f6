// Writes a level's nodes as the entities of a scene file, with their custom properties as
// components.
#include "level.h"

#include <graft/renderer.h>
#include <graft/types.h>

enum { MAX_TEXT_BYTES = 1 << 30, SUN_SHADOW_RANGE = 60 };
// Blender's exporter multiplies its watts by this many lumens.
enum { LUMENS_PER_WATT = 683 };
// A lamp with no range of its own ends where it has fallen to one part in this many.
enum { FAINTEST = 256 };

// A game's own camera, whose priority is 0, comes first.
static void write_camera(gft_json_writer *out, const gft_model_camera *source) {
    gft_camera camera = gft_defaults(gft_camera);
    camera.priority = -1;
    camera.near_clip = source->near_clip;
    camera.far_clip = source->far_clip > 0 ? source->far_clip : camera.far_clip;
    if (source->orthographic) {
        camera.projection = GFT_PROJECTION_ORTHOGRAPHIC;
        camera.height = source->height;
    } else {
        camera.field_of_view = source->field_of_view;
    }
    gft_json->write(out, "gft_camera", gft_type_of(gft_camera), &camera);
}

// A white surface gives back 1 / pi of the light that falls on it.
static void write_light(gft_json_writer *out, const gft_model_light *source, bool from_blender) {
    const bool is_sun = source->kind == GFT_LIGHT_DIRECTIONAL;
    const float intensity =
        source->intensity / GFT_PI / (from_blender ? (float)LUMENS_PER_WATT : 1);
    const gft_light light = {.kind = source->kind,
                             .color = source->color,
                             .intensity = intensity,
                             .range = is_sun              ? SUN_SHADOW_RANGE
                                      : source->range > 0 ? source->range
                                                          : gft_sqrt(gft_abs(intensity) * FAINTEST),
                             .shadows = is_sun,
                             .inner_cone = source->inner_cone,
                             .outer_cone = source->outer_cone};
    gft_json->write(out, "gft_light", gft_type_of(gft_light), &light);
}

static void write_one_field(gft_json_writer *out, const char *component, const char *field,
                            gft_name text) {
    gft_json->begin_object(out, component);
    if (text.text) {
        gft_json->write_text(out, field, text.text);
    }
    gft_json->end(out);
}

static const gft_type *type_of_field(const gft_type *type, const char *name) {
    for (uint32_t i = 0; type && type->fields && i < type->count; i++) {
        if (type->fields[i].form == GFT_FORM_PLAIN && strcmp(type->fields[i].name, name) == 0) {
            return type->fields[i].type;
        }
    }
    return NULL;
}

static bool is_true(const gft_json_reader *reader, gft_json_value value) {
    bool truth = false;
    double number = 0;
    return gft_json->kind(value) == GFT_JSON_BOOL
               ? gft_json->read(reader, value, gft_type_of(bool), &truth, NULL) && truth
               : gft_json->read(reader, value, gft_type_of(double), &number, NULL) && number != 0;
}

typedef struct level_writer {
    gft_json_writer *out;
    const level *whole;
    const char *top; // the name of the entity above them all
} level_writer;

// Blender's objects have names of their own, and no paths. False if no node has this one.
static bool write_reference(const level_writer *to, const char *key, const char *name) {
    const level_node *nodes = to->whole->nodes;
    const gft_name wanted = gft_names->find(name);
    uint32_t number = wanted.text ? to->whole->node_count - 1 : 0;
    while (number && nodes[number].source->name.text != wanted.text) {
        number--;
    }
    gft_path path = {""};
    for (uint32_t at = number; at; at = nodes[at].parent) {
        const gft_path below = path;
        if (snprintf(path.text, sizeof path.text, "%s/%s%s", nodes[at].parent ? "" : to->top,
                     gft_name_text(nodes[at].source->name), below.text) >= (int)sizeof path.text) {
            return false;
        }
    }
    if (number) {
        gft_json->write_text(to->out, key, path.text);
    }
    return number != 0;
}

// Blender gives 0 and 1 for false and true. `type` is NULL where it is not known.
static void write_value(const level_writer *to, const char *key, const gft_type *type,
                        const gft_json_reader *reader, gft_json_value value) {
    const bool is_reference = type && strcmp(type->name, gft_type_of(gft_entity)->name) == 0;
    if (is_reference && gft_json->text(value) && write_reference(to, key, gft_json->text(value))) {
        return;
    }
    if (type && type->kind == GFT_KIND_BOOL && gft_json->kind(value) == GFT_JSON_NUMBER) {
        gft_json->write(to->out, key, type, &(bool){is_true(reader, value)});
    } else if (type && gft_json->kind(value) == GFT_JSON_OBJECT) {
        gft_json->begin_object(to->out, key);
        for (gft_json_value field = gft_json->first(value); field; field = gft_json->next(field)) {
            const char *name = gft_json->key(field);
            write_value(to, name, type_of_field(type, name), reader, field);
        }
        gft_json->end(to->out);
    } else {
        gft_json->write(to->out, key, gft_type_of(gft_json_value), &value);
    }
}

// Writes the value of "a.b.c" as {"a": {"b": {"c": value}}}. It cuts `path` up.
static void write_dotted(const level_writer *to, char *path, const gft_json_reader *reader,
                         gft_json_value value) {
    const gft_type *type = NULL;
    int depth = 0;
    for (char *dot; (dot = strchr(path, '.')) != NULL; path = dot + 1) {
        *dot = '\0';
        type = depth++ ? type_of_field(type, path) : gft_types->find(path, NULL);
        gft_json->begin_object(to->out, path);
    }
    write_value(to, path, type_of_field(type, path), reader, value);
    while (depth--) {
        gft_json->end(to->out);
    }
}

// A component is an object, the same as text, or a number or a flag that says whether it is there.
static bool write_component(const level_writer *to, const char *key, const gft_json_reader *reader,
                            gft_json_value value, gft_error *error) {
    const gft_type *type = gft_types->find(key, NULL);
    const char *text = gft_json->text(value);
    if (type && text && text[0]) {
        gft_json_document *inner = gft_json->parse(gft_bytes_of(text), NULL, error);
        if (inner) {
            write_value(to, key, type, &(gft_json_reader){.document = inner},
                        gft_json->root(inner));
        }
        gft_json->close(inner);
        return inner ||
               gft_fail(error, "%s: expected its fields as JSON, such as {\"size\": 2}: %s", key,
                        error->message);
    }
    const gft_json_kind kind = gft_json->kind(value);
    if (!text && kind != GFT_JSON_NUMBER && kind != GFT_JSON_BOOL) {
        write_value(to, key, type, reader, value);
    } else if (text || is_true(reader, value)) {
        write_one_field(to->out, key, NULL, (gft_name){0});
    }
    return true;
}

static bool write_property(const level_writer *to, const gft_json_reader *reader,
                           gft_json_value property, gft_error *error) {
    char key[256];
    (void)snprintf(key, sizeof key, "%s", gft_json->key(property));
    if (strcmp(key, "name") == 0 || strcmp(key, "children") == 0 || strcmp(key, "parent") == 0) {
        return true;
    }
    if (!strchr(key, '.') && strcmp(key, "prefab") != 0) {
        return write_component(to, key, reader, property, error);
    }
    write_dotted(to, key, reader, property);
    return true;
}

static bool write_custom_properties(const level_writer *to, const gft_node *node,
                                    gft_error *error) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(node->extras), NULL, error);
    const gft_json_reader reader = {.document = document};
    bool written = document != NULL;
    for (gft_json_value property = gft_json->first(written ? gft_json->root(document) : NULL);
         written && property; property = gft_json->next(property)) {
        written = write_property(to, &reader, property, error);
    }
    gft_json->close(document);
    return written ||
           gft_fail(error, "the node \"%s\": %s", gft_name_text(node->name), error->message);
}

static void write_own_components(gft_json_writer *out, const level *whole, uint32_t number) {
    const level_node *node = &whole->nodes[number];
    const gft_model_scene *scene = &whole->model->scenes[whole->model->default_scene];
    gft_json->write(out, "gft_transform", gft_type_of(gft_transform), &node->source->transform);
    if (node->model.text) {
        write_one_field(out, "gft_drawable", "model", node->model);
    }
    if (node->group == number) {
        write_one_field(out, "gft_animator", NULL, (gft_name){0});
    }
    if (node->is_moved || node->is_joint) {
        write_one_field(out, "gft_animated_node", "node", node->rig_name);
    }
    if (node->source->camera) {
        write_camera(out, &scene->cameras[node->source->camera - 1]);
    }
    if (node->source->light) {
        write_light(out, &scene->lights[node->source->light - 1], whole->details.is_from_blender);
    }
}

static bool write_entity(const level_writer *to, uint32_t number, const char *name) {
    gft_json_writer *out = to->out;
    const level *whole = to->whole;
    const level_node *node = &whole->nodes[number];
    gft_json->begin_object(out, NULL);
    if (name) {
        gft_json->write_text(out, "name", name);
    }
    write_own_components(out, whole, number);
    bool written =
        !node->source->extras || write_custom_properties(to, node->source, &whole->load->error);
    gft_json->begin_array(out, "children");
    for (uint32_t child = number + 1; written && child < node->end;
         child = whole->nodes[child].end) {
        written = write_entity(to, child, whole->nodes[child].source->name.text);
    }
    gft_json->end(out);
    gft_json->end(out);
    return written;
}

bool level_write_entities(const level *whole, gft_json_text *text) {
    const char *file = gft_path_name(whole->load->path), *extension = strrchr(file, '.');
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", (int)(extension ? extension - file : 0), file);
    gft_json_writer *out = gft_json->open_text(text, MAX_TEXT_BYTES);
    gft_json->begin_object(out, NULL);
    gft_json->begin_array(out, "entities");
    if (!write_entity(&(level_writer){out, whole, name}, 0, name)) {
        gft_json->abandon(out);
        return false;
    }
    gft_json->end(out);
    gft_json->end(out);
    return (out || model_out_of_memory(whole->load)) && gft_json->finish(out, &whole->load->error);
}
