// Puts the systems in order, and groups neighbours that can run together into waves.
#include "systems.h"

typedef struct candidate {
    gft_registration registration;
    const char *name;
    const ecs_system *system;
    bool placed;
    bool on_path;
} candidate;

typedef struct sorter {
    candidate *all; // in the order of registration
    uint32_t count;
    const candidate **path; // each must run after the next
    uint32_t depth;
} sorter;

static bool lists(gft_name list, const char *name) {
    const size_t length = strlen(name);
    for (const char *word = gft_name_text(list); *(word += strspn(word, " "));) {
        const size_t size = strcspn(word, " ");
        if (size == length && memcmp(word, name, size) == 0) {
            return true;
        }
        word += size;
    }
    return false;
}

static bool must_precede(const candidate *first, const candidate *second) {
    return lists(first->system->before, second->name) || lists(second->system->after, first->name);
}

static void report_cycle(const sorter *sort, const candidate *again) {
    gft_error chain;
    gft_fail(&chain, "%s", again->name);
    for (uint32_t i = sort->depth; i-- > 0;) {
        gft_fail(&chain, "%s before %s", chain.message, sort->path[i]->name);
        if (sort->path[i] == again) {
            break;
        }
    }
    gft_log_error("the systems' order has a cycle: %s. Its first link is ignored; remove a "
                  "`before` or an `after`",
                  chain.message);
}

// Places what must precede the system, and then the system.
static void place(sorter *sort, candidate *next) {
    sort->path[sort->depth++] = next;
    next->on_path = true;
    for (candidate *other = sort->all; other < sort->all + sort->count; other++) {
        if (other->placed || !must_precede(other, next)) {
            continue;
        }
        if (other->system->phase != next->system->phase) {
            gft_log_error("the system %s cannot run before %s, whose phase is earlier", other->name,
                          next->name);
        } else if (other->on_path) {
            report_cycle(sort, other);
        } else {
            place(sort, other);
        }
    }
    sort->depth--;
    next->on_path = false;
    next->placed = true;
    world->schedule.items[world->schedule.count++] =
        (ecs_scheduled_system){next->registration, next->system->phase, 0};
}

// An unknown name may belong to a module that is not in this run, so only near misses get a
// warning.
static void check_names(const sorter *sort, const candidate *asker, gft_name list) {
    for (const char *word = gft_name_text(list); *(word += strspn(word, " "));) {
        char name[128];
        const size_t size = strcspn(word, " ");
        (void)snprintf(name, sizeof name, "%.*s", (int)size, word);
        word += size;
        gft_spelling spelling = {.wanted = name};
        bool known = false;
        for (uint32_t i = 0; i < sort->count; i++) {
            known |= strcmp(sort->all[i].name, name) == 0;
            gft_names->consider(&spelling, sort->all[i].name);
        }
        if (!known && spelling.nearest) {
            gft_log_warning("the system %s is ordered against \"%s\", which is no system%s",
                            asker->name, name, gft_names->hint(&spelling));
        }
    }
}

// Whether `reader` looks beyond its own row at something that `writer` writes.
static bool looks_at_writes(const ecs_query *reader, const ecs_query *writer) {
    for (uint32_t r = 0; r < reader->term_count; r++) {
        const ecs_term term = reader->terms[r];
        const bool beyond =
            term.access == GFT_ACCESS_LOOKS_UP || term.access == GFT_ACCESS_SINGLETON;
        for (uint32_t w = 0; beyond && w < writer->term_count; w++) {
            if (writer->terms[w].component == term.component && ecs_term_writes(writer->terms[w])) {
                return true;
            }
        }
    }
    return false;
}

static bool runs_alone(const ecs_system *system) {
    return system->serial || system->isolated || ecs_query_get(system->query)->changed;
}

static candidate candidate_of(gft_registration registration) {
    return (candidate){.registration = registration,
                       .name = gft_registry->name(registration),
                       .system = gft_registry->data(registration)};
}

// Whether two systems can be in one wave. Access to their own rows never prevents that, since each
// row goes through the systems in order.
static bool can_share(gft_registration earlier, gft_registration later) {
    const candidate first = candidate_of(earlier), second = candidate_of(later);
    const ecs_query *a = ecs_query_get(first.system->query),
                    *b = ecs_query_get(second.system->query);
    return first.system->phase == second.system->phase && !runs_alone(first.system) &&
           !runs_alone(second.system) && !must_precede(&first, &second) && !looks_at_writes(a, b) &&
           !looks_at_writes(b, a);
}

static void form_waves(void) {
    ecs_scheduled_system *scheduled = world->schedule.items;
    for (uint32_t i = 0, first = 0, wave = 0; i < world->schedule.count; i++) {
        bool joins = i - first < ECS_MAX_WAVE;
        for (uint32_t other = first; joins && other < i; other++) {
            joins = can_share(scheduled[other].system, scheduled[i].system);
        }
        first = joins ? first : i;
        wave += !joins;
        scheduled[i].wave = wave;
        ((ecs_system *)gft_registry->data(scheduled[i].system))->plan.laid_out = 0;
    }
}

static void sort_systems(sorter *sort, gft_registration_list systems) {
    for (uint32_t i = 0; i < sort->count; i++) {
        sort->all[i] = candidate_of(systems.items[i]);
    }
    for (gft_phase phase = GFT_PHASE_INPUT; phase <= GFT_PHASE_RENDER; phase++) {
        for (candidate *next = sort->all; next < sort->all + sort->count; next++) {
            if (next->system->phase != phase) {
                continue;
            }
            check_names(sort, next, next->system->before);
            check_names(sort, next, next->system->after);
            if (!next->placed) {
                place(sort, next);
            }
        }
    }
}

void ecs_schedule_update(void) {
    const gft_registration_list systems = gft_registry->list(gft_self, gft_type_of(ecs_system));
    if (systems.version == world->scheduled_version) {
        return;
    }
    world->schedule.count = 0;
    sorter sort = {.all = gft_new(gft_memory->frame(), candidate, systems.count + 1),
                   .count = systems.count,
                   .path = gft_new(gft_memory->frame(), const candidate *, systems.count + 1)};
    if (!sort.all || !sort.path || !gft_array_reserve(&world->schedule, systems.count)) {
        gft_log_error("out of memory for the schedule; no system runs");
        return;
    }
    sort_systems(&sort, systems);
    form_waves();
    world->scheduled_version = systems.version;
}
