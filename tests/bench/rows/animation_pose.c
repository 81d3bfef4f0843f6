// A thousand characters, each a step further in an even blend of walking and running, posed in the
// model's space. Our side also runs the frame, with its state machines.
#include "bench.h"
#include "knight.h"
#include "workshop.h"

#ifdef BENCH_OZZ
#include "ozz/posing.h"
#endif

enum { KNIGHTS = 1000 };

static gft_entity knights[KNIGHTS];
static gft_model model;

static void make_set(const char *folder) {
    (void)folder;
    const knight_source knight = knight_find();
    workshop_shell(
        "cp '%s' knight.glb && echo '{\"modules\": [\"memory\", \"resource\", \"image\", "
        "\"model\", "
        "\"ecs\", \"scene\", \"animation\"], \"content\": [\".\"]}' > graft.json && "
        "echo '{\"parameters\": {\"speed\": 1}, \"states\": {\"move\": {\"blend\": \"speed\", "
        "\"clips\": "
        "[{\"clip\": \"%s\", \"at\": 0}, {\"clip\": \"%s\", \"at\": 2}]}}}' > knight.animator.json",
        knight.path.text, knight.walk, knight.run);
}

static void open_ours(void) {
    model = gft_model_load("knight.glb");
    const gft_state_machine machine = gft_state_machine_load("knight.animator.json");
    for (uint32_t i = 0; i < KNIGHTS; i++) {
        knights[i] = gft_scene->spawn(NULL);
        GFT_ASSERT(gft_set(knights[i], gft_drawable, .model = model));
        GFT_ASSERT(gft_set(knights[i], gft_animator, .machine = machine, .time = knight_phase(i)));
    }
}

static void run_ours(void) {
    bench_frame();
    for (uint32_t i = 0; i < KNIGHTS; i++) {
        GFT_ASSERT(gft_animation->pose(knights[i]));
    }
}

static uint64_t close_ours(void) {
    return gft_read(knights[0], gft_animator)->playing.items[0].played > 0;
}

static const bench_side ours = {"Graft", open_ours, run_ours, close_ours, NULL};

#ifdef BENCH_OZZ
static const gft_clip *clip_named(const gft_rig *rig, const char *name) {
    const gft_clip *clip = rig->clips;
    while (strcmp(clip->name.text, name) != 0) {
        GFT_ASSERT(++clip < rig->clips + rig->clip_count);
    }
    return clip;
}

static void open_ozz(void) {
    const knight_source knight = knight_find();
    const gft_rig *rig = gft_model_get(model)->rig;
    ozz_open(rig, clip_named(rig, knight.walk), clip_named(rig, knight.run), KNIGHTS);
}

// ozz compresses its keys, so its joints are held to a centimetre.
static uint64_t close_ozz(void) {
    float furthest = 0;
    for (uint32_t i = 0; i < KNIGHTS; i++) {
        const gft_pose *pose = gft_animation->pose(knights[i]);
        furthest = gft_max(furthest, ozz_distance_from(i, pose->nodes));
    }
    ozz_close();
    return furthest < 0.01f;
}

static const bench_side ozz = {"ozz-animation", open_ozz, ozz_run, close_ozz, NULL};
#endif

const bench_row bench_animation_pose = {.id = "animation.pose",
                                        .unit = "ns/character",
                                        .items = KNIGHTS,
                                        .threads = 1,
                                        .ours = &ours,
#ifdef BENCH_OZZ
                                        .peer = &ozz,
#endif
                                        .make_set = make_set};
