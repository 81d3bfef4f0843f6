// The server set's simulation: ferries carry passengers between the ports of a scene.
// The set is content/sets/server.json, and the scene content/scenes/ports.scene.json.
//
// It shows how to stay deterministic on any number of threads. The system writes only to its own
// entity, and posts an event for everything else. Listeners run in order on the main thread, so
// they may draw random numbers, change other entities, and make and destroy them.
#include <graft/graft.h>

GFT_STRUCT(Port, (int, arrivals));

GFT_STRUCT(Ferry,
    (gft_entity, port), // that it is bound for
    (gft_vec3, goal),
    (float, speed),     // metres a second
    (int, passengers),
    (int, voyages_left));

GFT_STRUCT(FerryDocked, (gft_entity, ferry));

GFT_SETTINGS(FerryRules, rules,
    (int, fleet, 2000) help("How many ferries there are") range(0, INFINITY),
    (int, voyages, 5) help("Before a ferry is replaced"),
    (int, seats, 80) help("On each ferry") range(0, INFINITY),
    (int, seed, 1) help("Of the random numbers"),
    (int, report_seconds, 5) help("Between reports in the log; 0 for none") range(0, INFINITY));

GFT_STATE(FerryCompany, company, (uint64_t, draws), (int64_t, carried));

// From 0 up to, not including, `limit`.
static uint32_t draw(uint32_t limit) {
    const uint64_t bits = gft_hash_mix(gft_hash_add((uint64_t)rules->seed, company->draws++));
    return limit ? (uint32_t)(bits % limit) : 0;
}

// Null if the scene has no ports.
static gft_entity draw_port(void) {
    const gft_term terms[] = {GFT_TERM(WITH, Port), GFT_TERM(WITH, gft_transform)};
    const gft_query ports = gft_ecs->query(terms, GFT_COUNT(terms));
    gft_entity chosen = {0};
    uint32_t seen = 0;
    for (gft_block block = {0}; gft_ecs->next(ports, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            chosen = draw(++seen) == 0 ? block.entities[row] : chosen;
        }
    }
    return chosen;
}

static bool set_course(Ferry *ferry) {
    ferry->port = draw_port();
    const gft_transform *quay = gft_get(ferry->port, gft_transform);
    if (quay) {
        ferry->goal = quay->position;
        ferry->passengers = (int)draw(rules->seats > 0 ? (uint32_t)rules->seats + 1 : 0);
    }
    return quay != NULL;
}

static bool launch(void) {
    const gft_transform *yard = gft_get(draw_port(), gft_transform);
    if (!yard) {
        return false;
    }
    const gft_vec3 start = yard->position;
    const gft_entity entity = gft_scene->spawn(NULL);
    Ferry *ferry = gft_is_null(entity) ? NULL : gft_add(entity, Ferry);
    if (!ferry) {
        gft_scene->destroy(entity);
        return false;
    }
    ferry->speed = 8 + (float)draw(800) / 100;
    ferry->voyages_left = rules->voyages;
    gft_get(entity, gft_transform)->position = start;
    return set_course(ferry);
}

GFT_SYSTEM(sail, write(gft_transform, t), read(Ferry, ferry)) {
    const gft_vec3 way = gft_vec3_sub(ferry->goal, t->position);
    const float distance = gft_vec3_length(way);
    const float stride = ferry->speed * dt;
    if (distance <= stride) {
        t->position = ferry->goal;
        gft_post(FerryDocked, .ferry = entity);
    } else {
        t->position = gft_vec3_add(t->position, gft_vec3_scale(way, stride / distance));
        gft_look_at(t, ferry->goal);
    }
}

GFT_LISTENER(on_docked, FerryDocked, docked) {
    Ferry *ferry = gft_get(docked->ferry, Ferry);
    if (!ferry) {
        return;
    }
    Port *port = gft_get(ferry->port, Port); // NULL if an edit of the scene has closed it
    if (port) {
        port->arrivals++;
        company->carried += ferry->passengers;
    }
    if (--ferry->voyages_left <= 0 || !set_course(ferry)) {
        gft_scene->destroy(docked->ferry);
    }
}

static void attach(void) {
    gft_ecs->system(&sail);
    gft_events->listen(&on_docked);
}

static void step(void) {
    int afloat = (int)gft_how_many(Ferry);
    while (afloat < rules->fleet && launch()) {
        afloat++;
    }
    const gft_time *time = gft_frame->time();
    if (rules->report_seconds > 0 &&
        time->step % ((uint64_t)rules->report_seconds * GFT_STEPS_PER_SECOND) == 0) {
        gft_log_info("%.0f s: %d ferries afloat, %lld passengers carried", time->seconds, afloat,
                     (long long)company->carried);
    }
}

GFT_MODULE(ferries, uses(ecs), uses(scene), uses(events), uses(frame), state(company),
           settings(rules), attach, step);
