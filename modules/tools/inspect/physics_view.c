// Keeps the choice of what is drawn of colliders and bodies. It is no part of the game's history,
// and so can be changed in a seek, a loop or a replay.
#include "state.h"

gft_physics_view inspect_physics_view(void) {
    return inspect->physics_view;
}

GFT_COMMAND(draw_physics, gft_physics_view, asked,
            "Chooses which of shapes, contacts and joints the overlay draws") {
    inspect->physics_view = *asked;
    return true;
}

void inspect_attach_physics_view(void) {
    inspect_add_control(&draw_physics_command);
}
