// Starts the programs of the render rows, and compares their pictures.
#include "render_run.h"

#include "field.h"
#include "workshop.h"

#include <stdlib.h>

#ifdef BENCH_XVFB_RUN
#define ON_DISPLAY "'" BENCH_XVFB_RUN "' -a -s '-screen 0 1280x720x24 -nolisten tcp' "
#define WINDOWED ""
#else
#define ON_DISPLAY ""
#define WINDOWED " --headless"
#endif

enum { PIXELS = FIELD_WIDTH * FIELD_HEIGHT, CHANNELS = 4 };

static double milliseconds;

void render_run_make_set(const char *folder) {
    (void)folder;
    workshop_shell(
        "cp '" BENCH_CUBES "' '" BENCH_TOWN "' '" BENCH_KNIGHTS "' '" BENCH_SPRITES
        "' . && for name in cubes town knights sprites; do "
        "echo '{\"extends\": \"game\", \"modules\": [\"'$name'\"]}' > $name.json; done && "
        "echo '{\"modules\": [\"memory\", \"ecs\", "
        "\"resource\", \"image\"], \"content\": [\".\"]}' > graft.json");
}

void render_run_open(void) {
    milliseconds = INFINITY;
}

double render_run_milliseconds(void) {
    return milliseconds;
}

// With a thread of its own, the null driver crashes in the glBufferSubData of raylib's sprites.
static void show(render_run how, const char *command) {
    workshop_shell("SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_NOOP=%d %s "
                   "XDG_DATA_HOME=\"$PWD\" " ON_DISPLAY
                   "timeout 120 %s > log 2>&1 || { cat log >&2; false; }",
                   how.screenshot == NULL, how.sprites ? "GALLIUM_THREAD=0" : "", command);
    gft_file log;
    GFT_ASSERT(gft_platform->read_file(workshop_path("log").text, gft_memory->heap(), &log, NULL));
    const char *result = strstr((const char *)log.data, FIELD_RESULT);
    GFT_ASSERT(result);
    milliseconds = strtod(result + strlen(FIELD_RESULT), NULL);
    gft_file_free(&log);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void launch(render_run how, const char *arguments, int warm_frames) {
    char command[2 * sizeof(gft_path)];
    (void)snprintf(command, sizeof command,
                   "'" BENCH_LAUNCHER "' run %s"
                   " --no-watch --threads 1 --size %dx%d "
                   "--frames %d --set renderer.bin_lights=%s --set renderer.quality=fast %s %s",
                   arguments, FIELD_WIDTH, FIELD_HEIGHT, warm_frames + how.frames + 1,
                   truth(!how.unbinned), how.screenshot ? "--screenshot" : "",
                   how.screenshot ? how.screenshot : "");
    show(how, command);
}

void render_run_graft(render_run how) {
    char arguments[128];
    (void)snprintf(arguments, sizeof arguments,
                   "cubes.json" WINDOWED " --set cubes.moving=%s --set cubes.lamps=%s",
                   truth(how.moving), truth(how.lamps));
    launch(how,
           how.knights   ? "knights.json" WINDOWED
           : how.sprites ? "sprites.json" WINDOWED
                         : arguments,
           FIELD_WARM_FRAMES);
}

void render_run_town(render_run how, uint32_t cubes) {
    GFT_ASSERT(cubes >= TOWN_IN_SIGHT);
    char arguments[128];
    (void)snprintf(arguments, sizeof arguments,
                   "town.json --headless --set town.cubes=%u --set town.bullets=%s", cubes,
                   truth(how.moving));
    launch(how, arguments, TOWN_WARM_FRAMES);
}

#ifdef BENCH_RAYLIB
void render_run_raylib(render_run how) {
    char command[2 * sizeof(gft_path)];
    (void)snprintf(command, sizeof command, "'%s' %d %s",
                   how.knights   ? BENCH_RAYLIB_KNIGHTS
                   : how.sprites ? BENCH_RAYLIB_SPRITES
                                 : BENCH_RAYLIB,
                   how.frames, how.screenshot ? how.screenshot : "");
    show(how, command);
}
#endif

#ifdef BENCH_GODOT
void render_run_godot(render_run how) {
    FILE *out = fopen(workshop_path("field.json").text, "w");
    GFT_ASSERT(out);
    const gft_quat tilt = field_tilt();
    (void)fprintf(out,
                  "{\"instanced\": %s, \"warm_frames\": %d, \"frames\": %d, \"degrees\": %d, "
                  "\"distance\": %d, \"screenshot\": \"%s\", \"result\": \"" FIELD_RESULT "\", "
                  "\"tilt\": [%f, %f, %f, %f], \"cubes\": [",
                  truth(how.instanced), FIELD_WARM_FRAMES, how.frames, FIELD_DEGREES,
                  FIELD_DISTANCE, workshop_path(how.screenshot).text, (double)tilt.x,
                  (double)tilt.y, (double)tilt.z, (double)tilt.w);
    for (uint32_t i = 0; i < FIELD_CUBES; i++) {
        const gft_vec3 at = field_cube(i);
        const gft_color color = field_color(i);
        (void)fprintf(out, "%s[%f, %f, %f, %f, %f]", i ? ", " : "", (double)at.x, (double)at.y,
                      (double)color.r, (double)color.g, (double)color.b);
    }
    GFT_ASSERT(fputs("]}", out) >= 0 && fclose(out) == 0);
    show(how, "env FIELD=\"$PWD/field.json\" '" BENCH_GODOT "' --audio-driver Dummy --path "
              "'" BENCH_GODOT_PROJECT "' --script cubes.gd");
}
#endif

static const uint8_t *pixels_of(const char *name) {
    const gft_image_data *image = gft_image_get(gft_image_load(name));
    GFT_ASSERT(image->width == FIELD_WIDTH && image->height == FIELD_HEIGHT);
    return image->pixels;
}

// 0 for black, or else 1 and up for the strongest channel.
static int hue_of(const uint8_t *pixel) {
    int strongest = 0;
    for (int i = 1; i < 3; i++) {
        strongest = pixel[i] > pixel[strongest] ? i : strongest;
    }
    return pixel[strongest] ? 1 + strongest : 0;
}

uint64_t render_run_covers(double share) {
    const uint8_t *pixels = pixels_of("graft.png");
    size_t filled = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        filled += hue_of(pixels + i * CHANNELS) != 0;
    }
    return (double)filled > PIXELS * share ? 1 : 2;
}

uint64_t render_run_is_filled(void) {
    return render_run_covers(0.5);
}

// Two engines may give a pixel on an edge to different sides of it.
uint64_t render_run_agrees(const char *screenshot, bool exactly) {
    const uint8_t *ours = pixels_of("graft.png"), *theirs = pixels_of(screenshot);
    size_t differing = 0;
    for (size_t i = 0; i < (size_t)PIXELS * CHANNELS; i += CHANNELS) {
        differing += !exactly && hue_of(ours + i) != hue_of(theirs + i);
        for (size_t channel = 0; exactly && channel < 3; channel++) {
            differing += abs(ours[i + channel] - theirs[i + channel]) > 1;
        }
    }
    return differing <= (exactly ? 0 : PIXELS / 50);
}

static render_run chosen;
static double chosen_share;

void render_run_choose(const char *folder, render_run how, double share) {
    render_run_make_set(folder);
    chosen = how;
    chosen_share = share;
}

static render_run one_picture(const char *screenshot) {
    render_run how = chosen;
    how.screenshot = screenshot;
    how.frames = 1;
    return how;
}

static void time_ours(void) {
    render_run_graft(chosen);
}

static uint64_t check_ours(void) {
    render_run_graft(one_picture("graft.png"));
    return render_run_covers(chosen_share);
}

const bench_side render_run_ours = {"Graft", render_run_open, time_ours, check_ours, NULL};

#ifdef BENCH_RAYLIB
void render_run_time_raylib(void) {
    render_run_raylib(chosen);
}

uint64_t render_run_compare_raylib(void) {
    render_run_raylib(one_picture("raylib.png"));
    return render_run_agrees("raylib.png", false);
}
#endif
