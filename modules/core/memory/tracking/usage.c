// Adds up the tallies of an allocator, a domain, a module or the whole run.
#include "tracking.h"

enum { SITES_REPORTED = 10 };

void memory_add_tallies(memory_tally *sum, const memory_allocator *allocator) {
    memory_tally_add(sum, &allocator->tally);
    for (uint32_t i = 0; i < allocator->thread_count; i++) {
        memory_tally_add(sum, &allocator->threads[i].tally);
    }
}

static gft_allocator_usage own_usage(memory_allocator *allocator) {
    memory_tally sum = {0};
    memory_add_tallies(&sum, allocator);
    return memory_usage_of(&allocator->account.gauge, &sum);
}

static gft_allocator_usage shared_usage(gft_allocator_kind kind) {
    gft_allocator_usage total = {0};
    gft_platform->lock(memory->lock);
    for (uint32_t i = 0; i < memory->threaded.count; i++) {
        memory_allocator *part = memory_slot(memory->threaded.items[i].index);
        if (part->role == MEMORY_SHARED && part->kind == kind) {
            const gft_allocator_usage usage = own_usage(part);
            total.live += usage.live;
            total.committed += usage.committed;
            total.peak += usage.peak;
            total.allocations += usage.allocations;
            total.releases += usage.releases;
        }
    }
    gft_platform->unlock(memory->lock);
    return total;
}

gft_allocator_usage memory_usage(gft_allocator handle) {
    memory_allocator *allocator = memory_find(handle);
    if (!allocator) {
        return (gft_allocator_usage){0};
    }
    gft_allocator_usage usage =
        allocator->role == MEMORY_SHARED ? shared_usage(allocator->kind) : own_usage(allocator);
    usage.budget = allocator->account.domain->budget;
    return usage;
}

// Needs the state's lock.
static gft_allocator_usage ledger_usage(memory_ledger *ledger) {
    memory_tally sum = {0};
    memory_tally_add(&sum, &ledger->retired);
    uint32_t index = 0;
    for (const memory_allocator *allocator; (allocator = memory_next(&index)) != NULL;) {
        if (allocator->account.domain == ledger || allocator->account.module == ledger) {
            memory_add_tallies(&sum, allocator);
        }
    }
    gft_allocator_usage usage = memory_usage_of(&ledger->gauge, &sum);
    usage.budget = ledger->budget;
    return usage;
}

static gft_allocator_usage named_usage(memory_ledger *const *first, const char *text) {
    const gft_name name = gft_names->find(text);
    gft_platform->lock(memory->lock);
    memory_ledger *ledger = memory_find_ledger(*first, name);
    const gft_allocator_usage usage = ledger ? ledger_usage(ledger) : (gft_allocator_usage){0};
    gft_platform->unlock(memory->lock);
    return usage;
}

gft_allocator_usage memory_domain_usage(const char *domain) {
    return named_usage(&memory->domains, domain);
}

gft_allocator_usage memory_module_usage(const char *module) {
    return named_usage(&memory->modules, module);
}

static void add_to_usage(gft_allocator_usage *usage, const memory_tally *tally) {
    usage->live += memory_tally_live(tally);
    usage->allocations += memory_read(&tally->allocations);
    usage->releases += memory_read(&tally->releases);
}

static uint32_t list_ledgers(memory_ledger *first, gft_memory_ledger *out, uint32_t count,
                             uint32_t capacity) {
    for (memory_ledger *ledger = first; ledger; ledger = ledger->next) {
        ledger->place = count;
        if (count < capacity) {
            out[count] = (gft_memory_ledger){ledger->name.text,
                                             first == memory->modules,
                                             {.committed = ledger->gauge.committed,
                                              .peak = ledger->gauge.peak,
                                              .budget = ledger->budget}};
            add_to_usage(&out[count++].usage, &ledger->retired);
        }
    }
    return count;
}

// One pass over the allocators serves them all, as it may be made ten times a second.
uint32_t memory_ledgers(gft_memory_ledger *ledgers, uint32_t capacity) {
    gft_platform->lock(memory->lock);
    uint32_t count = list_ledgers(memory->domains, ledgers, 0, capacity);
    count = list_ledgers(memory->modules, ledgers, count, capacity);
    uint32_t index = 0;
    for (const memory_allocator *allocator; (allocator = memory_next(&index)) != NULL;) {
        memory_tally sum = {0};
        memory_add_tallies(&sum, allocator);
        const uint32_t places[] = {allocator->account.domain->place,
                                   allocator->account.module->place};
        for (size_t i = 0; i < GFT_COUNT(places); i++) {
            if (places[i] < count) {
                add_to_usage(&ledgers[places[i]].usage, &sum);
            }
        }
    }
    gft_platform->unlock(memory->lock);
    for (uint32_t i = 0; i < count; i++) {
        gft_allocator_usage *usage = &ledgers[i].usage;
        usage->live = (ptrdiff_t)usage->live > 0 ? usage->live : 0; // as in memory_usage_of
        usage->peak = usage->live > usage->peak ? usage->live : usage->peak;
    }
    return count;
}

size_t memory_live(void) {
    uint64_t live = 0;
    gft_platform->lock(memory->lock);
    for (const memory_ledger *domain = memory->domains; domain; domain = domain->next) {
        live += memory_read(&domain->gauge.live);
    }
    gft_platform->unlock(memory->lock);
    return (int64_t)live > 0 ? live : 0;
}

gft_memory_sample memory_take_sample(void) {
    memory_tally sum = {0};
    memory_gauge gauge = {0};
    gft_platform->lock(memory->lock);
    for (const memory_ledger *domain = memory->domains; domain; domain = domain->next) {
        memory_tally_add(&sum, &domain->retired);
        gauge.committed += domain->gauge.committed;
    }
    uint32_t index = 0;
    for (const memory_allocator *allocator; (allocator = memory_next(&index)) != NULL;) {
        memory_add_tallies(&sum, allocator);
    }
    gft_platform->unlock(memory->lock);
    const gft_allocator_usage usage = memory_usage_of(&gauge, &sum);
    return (gft_memory_sample){.frame = memory->frames,
                               .live = usage.live,
                               .committed = usage.committed,
                               .allocated = sum.allocated,
                               .allocations = usage.allocations,
                               .large = sum.large};
}

static void log_ledgers(const char *what, memory_ledger *first) {
    gft_log_info("%-16s %12s %12s %12s %12s", what, "live", "peak", "committed", "allocations");
    for (memory_ledger *ledger = first; ledger; ledger = ledger->next) {
        const gft_allocator_usage usage = ledger_usage(ledger);
        gft_log_info("  %-14s %12zu %12zu %12zu %12llu", ledger->name.text, usage.live, usage.peak,
                     usage.committed, (unsigned long long)usage.allocations);
    }
}

void memory_report(void) {
    gft_platform->lock(memory->lock);
    log_ledgers("domain", memory->domains);
    log_ledgers("module", memory->modules);
    gft_platform->unlock(memory->lock);
    gft_site_usage sites[SITES_REPORTED];
    const uint32_t count = memory_top_sites(sites, SITES_REPORTED);
    for (uint32_t i = 0; i < count; i++) {
        gft_log_info("site %s: peak %zu, live %zu, allocations %llu", sites[i].site, sites[i].peak,
                     sites[i].live, (unsigned long long)sites[i].allocations);
    }
}
