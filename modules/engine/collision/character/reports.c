// Writes what a character touches to its component.
#include "walker.h"

void walker_report(walker *w, const contact *c) {
    gft_character *character = w->character;
    const gft_character_contact report = {c->collider->entity, gft_vec3_add(w->origin, c->point),
                                          c->normal};
    if (height_of(w, c->normal) < -CEILING_COSINE) {
        character->ceiling = gft_is_null(character->ceiling.entity) ? report : character->ceiling;
        return;
    }
    for (uint32_t i = 0; i < character->wall_count; i++) {
        const gft_character_contact *known = &character->walls[i];
        if (gft_same(known->entity, report.entity) &&
            gft_vec3_dot(known->normal, report.normal) > 0.95f) {
            return;
        }
    }
    if (character->wall_count < GFT_CHARACTER_WALLS) {
        character->walls[character->wall_count++] = report;
    }
}

static void report_ground(walker *w) {
    gft_character *character = w->character;
    gft_character_memory *memory = &character->memory;
    const gft_placed_collider *collider = w->ground.collider;
    character->grounded = collider != NULL;
    if (!collider) {
        character->ground = (gft_character_contact){0};
        return;
    }
    character->ground = (gft_character_contact){
        collider->entity, gft_vec3_add(w->origin, w->ground.point), w->ground.surface};
    memory->ground_center = collider->volume.center;
    memory->ground_rotation = collider->rotation;
    memory->ground_form = collider->form;
    memory->climbed = w->ground.climbed;
}

// The edge of a step that it stands on is as steep as a wall.
static bool is_underfoot(const walker *w, const contact *c) {
    return w->ground.collider &&
           gft_vec3_length(gft_vec3_sub(c->point, w->ground.point)) < 0.1f * w->radius;
}

void walker_report_surroundings(walker *w) {
    const float reach = 4 * w->slop;
    const gft_box box = gft_box_pad(walker_bounds(w), reach);
    const bool is_weightless = is_zero(w->character->gravity);
    walker_cover(w, box, 0);
    for (uint32_t i = 0; i < w->obstacles.count; i++) {
        const obstacle *o = &w->obstacles.items[i];
        if (!gft_boxes_meet(box, o->bounds) || least_gap(o, w->at) > reach) {
            continue;
        }
        const contact c = walker_measure(w, o, w->at);
        if (c.gap > reach || (o->is_one_way && c.gap < -reach) || !walker_is_stopped(w, o, &c)) {
            continue;
        }
        if (!is_walkable(w, c.normal)) {
            if (!is_underfoot(w, &c)) {
                walker_report(w, &c);
            }
        } else if (is_weightless && !w->ground.collider) {
            w->ground = (footing){c.collider, c.point, c.normal, 0};
        }
    }
    report_ground(w);
}
