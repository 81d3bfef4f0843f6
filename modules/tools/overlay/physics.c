// The Physics tab, and the drawing that its switches turn on.
#include "wires.h"

#define CONTACT_COLOR gft_color_hex(0xff4040)

// Points beyond so many are left out.
enum { MOST_CONTACTS = 200000 };

static void draw_contacts(wires *out) {
    const uint32_t all = gft_physics->contacts((gft_entity){0}, NULL, 0);
    if (all == 0) {
        return;
    }
    const uint32_t count = all < MOST_CONTACTS ? all : MOST_CONTACTS;
    gft_contact_point *points = gft_new(gft_memory->frame(), gft_contact_point, count);
    if (!points) {
        return;
    }
    gft_physics->contacts((gft_entity){0}, points, count);
    out->color = CONTACT_COLOR;
    for (const gft_contact_point *at = points; at < points + count; at++) {
        wires_cross(out, at->point);
        wires_line(out, at->point, gft_vec3_add(at->point, gft_vec3_scale(at->normal, out->unit)));
    }
}

void overlay_draw_physics(void) {
    const gft_physics_view view = gft_inspect->physics_view();
    if (!gft_shapes || !(view.shapes || view.contacts || view.joints)) {
        return;
    }
    wires out = wires_begin();
    if (view.shapes) {
        overlay_draw_colliders(&out);
    }
    if (view.contacts && gft_physics) {
        draw_contacts(&out);
    }
    if (view.joints && gft_physics) {
        overlay_draw_joints(&out);
    }
    wires_end(&out);
}

static void show_switches(void) {
    gft_physics_view view = gft_inspect->physics_view();
    gft_ui->row(3, NULL);
    bool changed = gft_ui->checkbox("Shapes", &view.shapes);
    changed |= gft_ui->checkbox("Contacts", &view.contacts);
    changed |= gft_ui->checkbox("Joints", &view.joints);
    const char *arguments = changed ? overlay_to_json(gft_type_of(gft_physics_view), &view) : NULL;
    if (arguments) {
        overlay_queue("draw_physics", "%s", arguments);
    }
}

static void show_legend(void) {
    static const char *const names[LOOKS] = {[LOOK_STATIC] = "static",
                                             [LOOK_KINEMATIC] = "kinematic",
                                             [LOOK_AWAKE] = "awake",
                                             [LOOK_ASLEEP] = "asleep",
                                             [LOOK_TRIGGER] = "trigger"};
    gft_ui->row(LOOKS, NULL);
    for (int look = 0; look < LOOKS; look++) {
        overlay_print(overlay_collider_color((collider_look)look), "%s", names[look]);
    }
}

static void show_count(const char *label, uint32_t count) {
    gft_ui->row(2, (const float[]){0, overlay_em(6)});
    overlay_print(OVERLAY_FAINT, "%s", label);
    overlay_number(OVERLAY_PLAIN, "%u", count);
}

static void show_counts(void) {
    show_count("Colliders", gft_how_many(gft_collider));
    if (!gft_physics) {
        overlay_print(OVERLAY_FAINT, "Contacts and joints need the physics module in the set.");
        return;
    }
    const gft_physics_counts counts = gft_physics->counts();
    show_count("Bodies asleep", counts.asleep);
    show_count("Bodies awake", counts.awake);
    show_count("Their contacts", counts.contacts);
    show_count("Their joints", counts.joints);
    show_count("Their islands", counts.islands);
}

void overlay_show_physics(void) {
    if (!overlay_begin("physics", OVERLAY_FIT)) {
        return;
    }
    if (gft_shapes) {
        show_switches();
        show_legend();
        gft_ui->separator();
        show_counts();
    } else {
        overlay_print(OVERLAY_FAINT, "This tab needs the collision module in the set.");
    }
    gft_ui->end();
}
