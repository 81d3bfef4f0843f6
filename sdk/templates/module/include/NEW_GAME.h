// What other modules see of this one. Each name begins with the module's, so that it clashes with
// none of a game's.
#ifndef NEW_GAME_INCLUDED
#define NEW_GAME_INCLUDED

#include <graft/graft.h>

// A component for something that can be collected.
GFT_STRUCT(NEW_GAME_item,
    (int, worth, 1) help("What it adds to the total") range(0, 100),
    (float, spin, 90) help("Degrees a second"));

// The event that an item has been collected.
GFT_STRUCT(NEW_GAME_collected, (int, total) help("With that item"));

// A module gets `gft_NEW_GAME` by listing `uses(NEW_GAME)` in GFT_MODULE.
GFT_INTERFACE(NEW_GAME, 1,
    // Adds an item's worth to the total, and destroys it. False if it is no item, or there is no room.
    (bool, collect, (gft_entity entity)),
    // The worth of all that has been collected.
    (int, total, (void)));

#endif
