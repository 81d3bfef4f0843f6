// Samples memory by domain and module, and notes the frames in which it grew.
#include "state.h"

#define PERIOD (100 * INSPECT_MILLISECOND)
#define KEEP_MEASURING_FOR (600000 * INSPECT_MILLISECOND)

enum { MAX_LEDGERS = 256, SAMPLES_PER_SECOND = 10, MAX_REPORTED = 100, TOP_SITES = 10 };

GFT_STRUCT(inspect_samples, (uint64_t, after), (bool, latest)); // `latest`: only the last sample

static gft_memory_curve *curve_of(const gft_memory_ledger *ledger) {
    for (uint32_t i = 0; i < inspect->curves.count; i++) {
        gft_memory_curve *curve = &inspect->curves.items[i];
        if (curve->name.text == ledger->name && curve->is_module == ledger->is_module) {
            return curve;
        }
    }
    if (!gft_array_resize(&inspect->curves, inspect->curves.count + 1)) {
        return NULL;
    }
    gft_memory_curve *added = &gft_array_last(&inspect->curves);
    added->name.text = ledger->name;
    added->is_module = ledger->is_module;
    return added;
}

static void take_sample(void) {
    if (inspect->sample_count % SAMPLES_PER_SECOND == 0) {
        gft_memory->health(&inspect->health_since, inspect->health);
    }
    const size_t slot = inspect->sample_count++ % GFT_INSPECT_HISTORY;
    gft_memory_point *point = &inspect->points[slot];
    *point = inspect->next_point;
    inspect->next_point = (gft_memory_point){0};
    for (uint32_t i = 0; i < inspect->curves.count; i++) {
        inspect->curves.items[i].live[slot] = inspect->curves.items[i].committed = 0;
    }
    gft_memory_ledger ledgers[MAX_LEDGERS];
    const uint32_t count = gft_memory->ledgers(ledgers, MAX_LEDGERS);
    for (const gft_memory_ledger *ledger = ledgers; ledger < ledgers + count; ledger++) {
        gft_memory_curve *curve = curve_of(ledger);
        if (curve) {
            curve->live[slot] = ledger->usage.live;
            curve->committed = ledger->usage.committed;
            curve->peak = ledger->usage.peak;
            curve->budget = ledger->usage.budget;
        }
        point->live += ledger->is_module ? 0 : ledger->usage.live;
        point->committed += ledger->is_module ? 0 : ledger->usage.committed;
    }
}

void inspect_record_memory(uint64_t now) {
    if (!gft_memory || now > inspect->sampled_until) {
        return;
    }
    const uint64_t live = gft_memory->live();
    if (live >= inspect->last_live + inspect->next_point.growth) {
        inspect->next_point.growth = live - inspect->last_live;
        inspect->next_point.frame = gft_frame->time()->frame - (gft_frame->time()->frame > 0);
    }
    inspect->last_live = live;
    if (now >= inspect->next_sample) {
        // Counted from when this one was due, unless a long frame has made it a whole period late.
        inspect->next_sample =
            (now < inspect->next_sample + PERIOD ? inspect->next_sample : now) + PERIOD;
        take_sample();
    }
}

gft_memory_history inspect_memory(void) {
    const uint64_t now = gft_platform->now();
    const bool was_sampling = now <= inspect->sampled_until;
    inspect->sampled_until = now + KEEP_MEASURING_FOR;
    if (!was_sampling && gft_memory) {
        inspect->last_live = gft_memory->live();
        inspect_record_memory(now);
    }
    return (gft_memory_history){.count = inspect->sample_count,
                                .points = inspect->points,
                                .curves = inspect->curves.items,
                                .curve_count = inspect->curves.count,
                                .health = inspect->health};
}

static void write_curves(gft_json_writer *writer, bool of_modules, uint64_t first, uint64_t end) {
    gft_json->begin_object(writer, of_modules ? "modules" : "domains");
    for (uint32_t i = 0; i < inspect->curves.count; i++) {
        const gft_memory_curve *curve = &inspect->curves.items[i];
        if (curve->is_module != of_modules) {
            continue;
        }
        gft_json->begin_object(writer, curve->name.text);
        gft_json->begin_array(writer, "live");
        for (uint64_t sample = first; sample < end; sample++) {
            inspect_write_number(writer, NULL, curve->live[sample % GFT_INSPECT_HISTORY]);
        }
        gft_json->end(writer);
        inspect_write_number(writer, "committed", curve->committed);
        inspect_write_number(writer, "peak", curve->peak);
        inspect_write_number(writer, "budget", curve->budget);
        gft_json->end(writer);
    }
    gft_json->end(writer);
}

GFT_REPORT(memory, inspect_samples, asked,
           "Samples of memory, 100 ms apart, by domain and module") {
    if (!inspect_needs(gft_memory != NULL, "memory", &call->error)) {
        return false;
    }
    const uint64_t count = inspect_memory().count;
    const uint64_t first =
        inspect_first_unseen(asked->after, count, asked->latest ? 1 : GFT_INSPECT_HISTORY);
    const uint64_t end = count - first > MAX_REPORTED ? first + MAX_REPORTED : count;
    gft_json->begin_array(call->reply, "samples");
    for (uint64_t sample = first; sample < end; sample++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_memory_point),
                        &inspect->points[sample % GFT_INSPECT_HISTORY]);
    }
    gft_json->end(call->reply);
    write_curves(call->reply, false, first, end);
    write_curves(call->reply, true, first, end);
    inspect_write_number(call->reply, "next", end);
    return true;
}

GFT_REPORT(health, gft_no_arguments, none,
           "Memory's health figures, and the ten top allocation sites") {
    if (!inspect_needs(gft_memory != NULL, "memory", &call->error)) {
        return false;
    }
    const gft_health_figure *figures = inspect_memory().health;
    gft_json->begin_array(call->reply, "figures");
    for (int i = 0; i < GFT_HEALTH_FIGURES; i++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_health_figure), &figures[i]);
    }
    gft_json->end(call->reply);
    gft_site_usage sites[TOP_SITES];
    const uint32_t count = gft_memory->top_sites(sites, TOP_SITES);
    gft_json->begin_array(call->reply, "sites");
    for (const gft_site_usage *site = sites; site < sites + count; site++) {
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "site", site->site);
        inspect_write_number(call->reply, "live", site->live);
        inspect_write_number(call->reply, "peak", site->peak);
        inspect_write_number(call->reply, "allocations", site->allocations);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_memory(void) {
    inspect_add_command(&memory_command);
    inspect_add_command(&health_command);
}
