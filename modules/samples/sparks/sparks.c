// The million set's simulation: a fountain of sparks that fall, bounce, burn out and are replaced.
// The set is content/sets/million.json.
//
// The systems touch only their own row, so they run as one pass over memory. The last destroys and
// makes entities from every worker, and the world is still the same on any number of threads.
#include <graft/graft.h>

GFT_STRUCT(Spark, (gft_vec3, velocity), (float, seconds_left));
GFT_STRUCT(Wind, (gft_vec3, velocity, {2, 0, 0}));

GFT_SETTINGS(Fountain, fountain,
    (uint32_t, count, 1000000) help("How many sparks there are"),
    (float, lifetime, 60) help("The most seconds that one lasts") range(0, INFINITY),
    (int, report_seconds, 5) help("Between reports in the log; 0 for none") range(0, INFINITY));

// From 0 to 1.
static float chance(uint64_t seed, int which) {
    return (float)(gft_hash_mix(seed) >> 16 * which & 0xffff) / 0xffff;
}

static void light(uint64_t seed) {
    const Spark spark = {
        {8 * chance(seed, 0) - 4, 10 + 10 * chance(seed, 1), 8 * chance(seed, 2) - 4},
        fountain->lifetime * chance(seed, 3)};
    const gft_batch_column columns[] = {{gft_type_of(Spark), &spark},
                                        {gft_type_of(gft_transform), NULL},
                                        {gft_type_of(gft_world_transform), NULL}};
    gft_ecs->create_with(columns, GFT_COUNT(columns));
}

GFT_SYSTEM(blow, write(Spark, spark), singleton(Wind, wind)) {
    spark->velocity = gft_vec3_lerp(spark->velocity, wind->velocity, 0.1f * dt);
    spark->velocity.y -= 9.8f * dt;
}

GFT_SYSTEM(travel, write(gft_transform, t), write(Spark, spark)) {
    t->position = gft_vec3_add(t->position, gft_vec3_scale(spark->velocity, dt));
    if (t->position.y < 0) {
        t->position.y = 0;
        spark->velocity.y *= -0.9f;
    }
}

GFT_SYSTEM(burn, write(Spark, spark)) {
    spark->seconds_left -= dt;
    if (spark->seconds_left <= 0) {
        gft_ecs->destroy(entity);
        light(gft_handle_key(entity));
    }
}

static void init(void) {
    for (uint32_t i = 0; i < fountain->count; i++) {
        light(i);
    }
}

static void attach(void) {
    gft_ecs->system(&blow);
    gft_ecs->system(&travel);
    gft_ecs->system(&burn);
}

static void step(void) {
    const uint64_t period = (uint64_t)fountain->report_seconds * GFT_STEPS_PER_SECOND;
    if (fountain->report_seconds <= 0 || (gft_frame->time()->step + 1) % period != 0) {
        return;
    }
    gft_log_info("%.0f s: %u entities", gft_frame->time()->seconds, gft_ecs->count());
    gft_system_info system;
    for (uint32_t i = 0; gft_ecs->system_at(i, &system); i++) {
        gft_log_info("  %-8s %.2f ms", system.name, (double)system.nanoseconds / 1e6);
    }
}

GFT_MODULE(sparks, uses(ecs), uses(frame), settings(fountain), init, attach, step);
