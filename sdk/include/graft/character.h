// The character controller of the `collision` module: a capsule that walks, jumps and falls.
//
//     GFT_SYSTEM(steer, write(gft_character, hero), with(Player)) {
//         hero->move = (gft_vec3){4, 0, 0};
//         hero->jump = hero->grounded ? 5 : 0;
//     }
#ifndef GRAFT_CHARACTER_H
#define GRAFT_CHARACTER_H

#include <graft/collision.h>

// The most walls that a character reports.
enum { GFT_CHARACTER_WALLS = 4 };

// Something that a character touched in the last step, in world space.
GFT_STRUCT(gft_character_contact,
    (gft_entity, entity), // the collider's; null if there is none
    (gft_vec3, point),
    (gft_vec3, normal)); // of its surface

// Internal to gft_character: what one step leaves for the next.
GFT_STRUCT(gft_character_memory,
    (gft_vec3, position),        // of its transform, by which a teleport is noticed
    (gft_vec3, center),          // of its capsule
    (gft_vec3, ground_center),   // of the ground's collider
    (gft_quat, ground_rotation), // of the ground's collider
    (uint32_t, ground_form),     // a hash of that collider's shape
    (float, climbed),            // how far up the side of a step the ground's point is
    (uint64_t, surroundings),    // while it is at rest, a hash of all that could disturb it
    (bool, is_refused)); // it cannot be moved, and the log has said why

// A component that moves its entity at the end of each fixed step. Its shape is the entity's
// gft_collider, as an upright capsule. Vectors are in world space.
GFT_STRUCT(gft_character,
    (gft_vec3, move) help("The velocity that it tries to keep along the ground, and in the air"),
    (float, jump) help("A speed upwards that the next step gives it, and then sets to 0"),
    (gft_vec3, gravity, {0, -9.81f, 0}) help("Its opposite is up"),
    (float, step_height, 0.35f)
        help("The highest step that it walks up or down") range(0, INFINITY),
    (float, slope_limit, 50) help("The steepest ground, in degrees") range(0, 90),
    (uint32_t, mask, GFT_ALL_LAYERS) help("The layers that stop it"),
    (float, mass, 70) help("With which it weighs on a body that it stands on") range(0, INFINITY),
    (float, strength, 1500) help("The most newtons with which it pushes a body") range(0, INFINITY),
    // Each step writes the rest.
    (gft_vec3, velocity) help("That it had in the last step"),
    (bool, grounded) help("It stands on the ground"),
    (gft_character_contact, ground) help("What it stands on"),
    (gft_character_contact, ceiling) help("What it has hit above it"),
    (uint32_t, wall_count) help("How many of `walls` it touches"),
    (fixed(gft_character_contact, GFT_CHARACTER_WALLS), walls) help("What it has run into"),
    // The velocity that it has beside `move`: on the ground that of the ground, and in the air also
    // that of its jump and its fall. In the air it may be written, as for a knock-back.
    (gft_vec3, momentum) help("Its velocity beside `move`"),
    (gft_character_memory, memory) help("What one step leaves for the next"));

// The character as it acts under a gft_physics_2d, if it is `height` units tall. The defaults of
// its `gravity`, `step_height` and `strength` suit metres, so each that it has kept becomes the
// canvas's equivalent. Any thread.
static inline gft_character gft_character_in_2d(gft_character character,
                                                const gft_physics_2d *world, float height) {
    const gft_character *usual = &gft_defaults(gft_character);
    const float usual_height = 1.8f;
    if (gft_vec3_length_squared(gft_vec3_sub(character.gravity, usual->gravity)) == 0) {
        character.gravity = gft_vec3_make(world->gravity.x, world->gravity.y, 0);
    }
    if (character.step_height == usual->step_height) {
        character.step_height *= height / usual_height;
    }
    if (character.strength == usual->strength) {
        character.strength *=
            gft_max(world->metre, gft_vec2_length(world->gravity) / -usual->gravity.y);
    }
    character.gravity.z = character.move.z = character.momentum.z = 0;
    return character;
}

#endif
