// Shows the selected entity's collider and ranges, with handles that size them. Any component's
// `range` or `radius` counts, so a game's own get handles too.
#include "state.h"

enum { MOST_HANDLES = 32, HANDLE_SIZE = 9 };

typedef struct handle_list {
    const projection *seen;
    bool draws;
    gft_transform pose; // of the entity, in the world
    gft_vec3 axes[3];
    editor_handle items[MOST_HANDLES];
    uint32_t count;
} handle_list;

static float part_of(gft_vec3 v, int part) {
    return part == 0 ? v.x : part == 1 ? v.y : v.z;
}

static void add_handle(handle_list *list, editor_handle handle) {
    if (list->count < MOST_HANDLES && handle.scale > 0 &&
        !(list->seen->is_flat && handle.part == 2)) {
        list->items[list->count++] = handle;
    }
}

static void add_sphere(handle_list *list, const gft_type *type, const char *field, gft_vec3 center,
                       float radius, float scale, gft_color color) {
    const gft_vec3 right = list->seen->is_flat ? GFT_RIGHT : list->seen->view.right;
    for (int axis = list->seen->is_flat ? 2 : 0; list->draws && axis < 3; axis++) {
        projection_circle(list->seen, center,
                          gft_vec3_scale(list->axes[(axis + 1) % 3], radius * scale),
                          gft_vec3_scale(list->axes[(axis + 2) % 3], radius * scale), color, 1);
    }
    const float along[] = {gft_vec3_dot(right, list->axes[0]), gft_vec3_dot(right, list->axes[2])};
    const int nearest = gft_abs(along[1]) > gft_abs(along[0]);
    const gft_vec3 direction = gft_vec3_scale(list->axes[2 * nearest], along[nearest] < 0 ? 1 : -1);
    add_handle(list, (editor_handle){{type->name},
                                     gft_names->intern(field),
                                     -1,
                                     .value = radius,
                                     .scale = scale,
                                     .at = gft_vec3_add_scaled(center, direction, radius * scale),
                                     .direction = direction});
}

static void draw_box(const handle_list *list, gft_vec3 center, const gft_vec3 half[3],
                     gft_color color) {
    for (int edge = 0; list->draws && edge < 12; edge++) {
        const int axis = edge / 4;
        const gft_vec3 middle = gft_vec3_add_scaled(
            gft_vec3_add_scaled(center, half[(axis + 1) % 3], edge & 1 ? 1 : -1),
            half[(axis + 2) % 3], edge & 2 ? 1 : -1);
        projection_line(list->seen, gft_vec3_sub(middle, half[axis]),
                        gft_vec3_add(middle, half[axis]), color, 1);
    }
}

static void add_collider(handle_list *list, const gft_collider *collider) {
    const gft_type *type = gft_type_of(gft_collider);
    const gft_color color = gft_color_hex(collider->trigger ? 0xf070f0 : 0x58d068);
    const gft_affine place = gft_transform_matrix(&list->pose);
    const gft_vec3 center = gft_affine_point(&place, collider->offset),
                   scale = gft_vec3_max(list->pose.scale, gft_vec3_negate(list->pose.scale));
    const float largest = gft_max(scale.x, gft_max(scale.y, scale.z));
    const bool is_box = collider->shape == GFT_SHAPE_BOX,
               is_capsule = collider->shape == GFT_SHAPE_CAPSULE;
    gft_vec3 half[3];
    for (int part = 0; part < 3; part++) {
        const float own_scale = is_box ? part_of(scale, part) : largest;
        half[part] =
            gft_vec3_scale(list->axes[part], part_of(collider->size, part) * own_scale / 2);
        for (int side = -1; (is_box || (is_capsule && part == 1)) && side <= 1; side += 2) {
            const float mirror = part_of(list->pose.scale, part) < 0 ? -1 : 1;
            add_handle(list, (editor_handle){{type->name},
                                             gft_names->intern("size"),
                                             part,
                                             (float)side * mirror,
                                             part_of(collider->size, part),
                                             part_of(collider->offset, part),
                                             own_scale,
                                             gft_vec3_add_scaled(center, half[part], (float)side),
                                             gft_vec3_scale(list->axes[part], (float)side)});
        }
    }
    if (is_capsule) {
        half[0] = gft_vec3_scale(list->axes[0], collider->radius * largest);
        half[2] = gft_vec3_scale(list->axes[2], collider->radius * largest);
    }
    if (is_box || is_capsule) {
        draw_box(list, center, half, color);
    }
    if (is_capsule || collider->shape == GFT_SHAPE_SPHERE) {
        add_sphere(list, type, "radius", center, collider->radius, largest, color);
    }
}

static void add_ranges(handle_list *list, gft_entity entity, const gft_type *type) {
    const gft_light *light =
        type->name == gft_type_of(gft_light)->name ? gft_read(entity, gft_light) : NULL;
    for (uint32_t i = 0; i < type->count && !(light && light->kind == GFT_LIGHT_DIRECTIONAL); i++) {
        const gft_field *field = &type->fields[i];
        const bool is_float = field->form == GFT_FORM_PLAIN &&
                              field->type->kind == GFT_KIND_FLOAT && field->size == sizeof(float);
        if (is_float && (strcmp(field->name, "range") == 0 || strcmp(field->name, "radius") == 0)) {
            float radius;
            memcpy(&radius, (const char *)gft_ecs->read(entity, type) + field->offset,
                   sizeof radius);
            add_sphere(list, type, field->name, list->pose.position, radius, 1,
                       (gft_color){1, 0.75f, 0.16f, 0.6f});
        }
    }
}

static void list_handles(handle_list *list) {
    const gft_entity entity = selection_last();
    if (editor->selection.count != 1 || !gft_read(entity, gft_transform)) {
        return;
    }
    list->pose = gft_world_pose(entity);
    for (int axis = 0; axis < 3; axis++) {
        list->axes[axis] = gft_quat_rotate(list->pose.rotation, editor_axis(axis));
    }
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_inspect->component(entity, i)) != NULL; i++) {
        if (type->name == gft_type_of(gft_collider)->name) {
            add_collider(list, gft_read(entity, gft_collider));
        } else if (type->name !=
                   gft_type_of(gft_sprite)->name) { // whose radius is that of its corners
            add_ranges(list, entity, type);
        }
    }
}

static const editor_handle *handle_at(const handle_list *list, gft_vec2 pixel) {
    for (uint32_t i = 0; i < list->count; i++) {
        gft_vec2 at;
        if (projection_to_pixel(list->seen, list->items[i].at, &at) &&
            gft_vec2_length(gft_vec2_sub(at, pixel)) < editor_pixels(HANDLE_SIZE - 1)) {
            return &list->items[i];
        }
    }
    return NULL;
}

void handles_draw(const projection *seen) {
    handle_list list = {seen, .draws = true};
    list_handles(&list);
    const editor_handle *hovered = handle_at(&list, editor->pointer);
    for (uint32_t i = 0; editor->tool == EDITOR_SELECT && i < list.count; i++) {
        gft_vec2 at;
        if (projection_to_pixel(seen, list.items[i].at, &at)) {
            projection_dot(at, HANDLE_SIZE, 1,
                           gft_color_hex(&list.items[i] == hovered ? 0xffffff : 0xff8a70));
        }
    }
}

bool handles_grab(const projection *seen, gft_vec2 pixel) {
    handle_list list = {seen, .draws = false};
    list_handles(&list);
    const editor_handle *grabbed = editor->tool == EDITOR_SELECT ? handle_at(&list, pixel) : NULL;
    if (grabbed) {
        editor->drag.kind = EDITOR_DRAG_HANDLE;
        editor->drag.handle = *grabbed;
        editor->drag.last_value = grabbed->value;
    }
    return grabbed != NULL;
}

static void set_number(const editor_handle *handle, const char *field, float value) {
    char within[64];
    request made;
    (void)snprintf(within, sizeof within, "%s%s%.*s", field, handle->part < 0 ? "" : ".",
                   handle->part >= 0, &"xyz"[handle->part < 0 ? 0 : handle->part]);
    request_open(&made, "set");
    request_entity(&made, "entity", selection_last());
    gft_json->write_text(made.json, "within", within);
    gft_json->begin_object(made.json, "components");
    gft_json->write(made.json, handle->component.text, gft_type_of(float), &value);
    request_send(&made, 1);
}

// The opposite face of a box stays where it is.
void handles_drag(const projection *seen, gft_vec2 pixel, bool cancels) {
    const editor_handle *handle = &editor->drag.handle;
    const gft_ray ray = projection_ray(seen, pixel);
    float along;
    if (!ray_passes_line(&ray, handle->at, handle->direction, &along) && !cancels) {
        return;
    }
    const float step =
        snap_length_step(seen, handle->at) / (snap_is_on() && !seen->is_flat ? 5.0f : 1);
    const float value = cancels ? handle->value
                                : gft_max(snap_to(handle->value + along / handle->scale, step),
                                          snap_to(step, step));
    if (value == editor->drag.last_value) {
        return;
    }
    editor->drag.last_value = value;
    set_number(handle, handle->field.text, value);
    if (handle->part >= 0) {
        set_number(
            handle, "offset",
            cancels ? handle->offset
                    : snap_to(handle->offset + handle->side * (value - handle->value) / 2, 1e-5f));
    }
}
