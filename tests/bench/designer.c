// Writes a large level, and edits it with the mouse.
#include "designer.h"

#include "workshop.h"

#include <math.h>

enum { SIDE = 100, DRAG_FRAMES = 50, SETTLING_FRAMES = 5 };

static const gft_vec2 middle = {640, 360};

void designer_make_set(GFT_UNUSED const char *folder) {
    workshop_shell(
        "echo '{\"extends\": \"counted\", \"remove\": [\"demo\"], \"settings\": {\"scene\":"
        " {\"file\": \"big.scene.json\"}, \"editor\": {\"editing\": true}}}' >graft.json");
    FILE *level = fopen(workshop_path("big.scene.json").text, "w");
    GFT_ASSERT(level);
    (void)fputs("{\"entities\": [\n  {\"name\": \"eye\", \"camera\": {}, \"transform\":"
                " {\"position\": [0, 30, 30], \"rotation\": [-45, 0, 0]}}",
                level);
    for (int i = 0; i < SIDE * SIDE; i++) {
        (void)fprintf(level,
                      ",\n  {\"name\": \"cube%d\", \"transform\": {\"position\": [%d, 0, %d]},"
                      " \"drawable\": {\"model\": \"models/cube.obj\"}}",
                      i, 2 * (i % SIDE) - SIDE, 2 * (i / SIDE) - SIDE);
    }
    GFT_ASSERT(fputs("\n]}\n", level) >= 0 && fclose(level) == 0);
}

static double point_at(gft_vec2 pixel) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_MOTION, .at = pixel});
    return tool_client_frame();
}

static double use_key(gft_key key, bool is_down) {
    gft_input->feed(
        &(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key, .amount = is_down ? 1 : 0});
    double longest = 0;
    for (int i = 0; i < SETTLING_FRAMES; i++) {
        longest = fmax(longest, tool_client_frame());
    }
    return longest;
}

void designer_open(void) {
    tool_client_open();
    GFT_ASSERT(gft_inspect->edits().is_editing);
    point_at(middle);
    use_key(GFT_MOUSE_LEFT, true);
    use_key(GFT_MOUSE_LEFT, false);
}

designer_drag_times designer_drag(void) {
    designer_drag_times times = {0};
    point_at(middle);
    use_key(GFT_MOUSE_LEFT, true);
    for (int i = 1; i <= DRAG_FRAMES; i++) {
        times.moving += point_at(gft_vec2_make(middle.x + 4 * (float)i, middle.y)) / DRAG_FRAMES;
    }
    times.release = use_key(GFT_MOUSE_LEFT, false);
    GFT_ASSERT(gft_inspect->edits().unkept == 1);
    use_key(GFT_KEY_LEFT_CONTROL, true);
    use_key(GFT_KEY_Z, true);
    use_key(GFT_KEY_Z, false);
    use_key(GFT_KEY_LEFT_CONTROL, false);
    GFT_ASSERT(gft_inspect->edits().unkept == 0);
    return times;
}
