// Gauges, budgets and the lists of ledgers.
#include "ledger.h"

static void raise_peak(memory_gauge *gauge, uint64_t live) {
    uint64_t peak = memory_read(&gauge->peak);
    while ((int64_t)live > (int64_t)peak &&
           !atomic_compare_exchange_weak(&gauge->peak, &peak, live)) {
    }
}

static void move_gauge(memory_gauge *gauge, uint64_t change) {
    raise_peak(gauge, atomic_fetch_add(&gauge->live, change) + change);
}

void memory_flush_tally(memory_account *account, memory_tally *tally) {
    const uint64_t change = memory_tally_live(tally) - tally->flushed;
    if (change) {
        tally->flushed += change;
        move_gauge(&account->gauge, change);
        move_gauge(&account->domain->gauge, change);
        move_gauge(&account->module->gauge, change);
    }
}

void memory_count_expiry(memory_account *account, memory_tally *tally, uint64_t bytes,
                         uint64_t blocks) {
    memory_flush_tally(account, tally);
    atomic_store_explicit(&tally->freed, bytes, memory_order_relaxed);
    atomic_store_explicit(&tally->releases, blocks, memory_order_relaxed);
    memory_flush_tally(account, tally);
}

void memory_tally_add(memory_tally *sum, const memory_tally *tally) {
    memory_add(&sum->freed, memory_read(&tally->freed));
    memory_add(&sum->releases, memory_read(&tally->releases));
    memory_add(&sum->allocated, memory_read(&tally->allocated));
    memory_add(&sum->allocations, memory_read(&tally->allocations));
    memory_add(&sum->large, memory_read(&tally->large));
}

gft_allocator_usage memory_usage_of(memory_gauge *gauge, const memory_tally *sum) {
    // While threads are at work, a release may be seen before its allocation.
    const uint64_t live = (int64_t)memory_tally_live(sum) > 0 ? memory_tally_live(sum) : 0;
    raise_peak(gauge, live);
    return (gft_allocator_usage){.live = live,
                                 .committed = gauge->committed,
                                 .peak = gauge->peak,
                                 .allocations = sum->allocations,
                                 .releases = sum->releases};
}

bool memory_can_afford(const memory_account *account, size_t size) {
    const uint64_t budget = account->domain->budget;
    return !budget || account->domain->gauge.committed + size <= budget;
}

bool memory_charge(memory_account *account, size_t size) {
    memory_ledger *domain = account->domain;
    const uint64_t budget = domain->budget;
    uint64_t committed = domain->gauge.committed;
    do {
        if (budget && committed + size > budget) {
            domain->refusals++;
            return false;
        }
    } while (!atomic_compare_exchange_weak(&domain->gauge.committed, &committed, committed + size));
    account->gauge.committed += size;
    account->module->gauge.committed += size;
    return true;
}

void memory_refund(memory_account *account, size_t size) {
    account->gauge.committed -= size;
    account->domain->gauge.committed -= size;
    account->module->gauge.committed -= size;
}

void memory_transfer(memory_account *account, memory_ledger *domain) {
    account->domain->gauge.live -= account->gauge.live;
    account->domain->gauge.committed -= account->gauge.committed;
    move_gauge(&domain->gauge, account->gauge.live);
    domain->gauge.committed += account->gauge.committed;
    account->domain = domain;
    domain->used = true;
}

memory_ledger *memory_find_ledger(memory_ledger *first, gft_name name) {
    while (first && first->name.text != name.text) {
        first = first->next;
    }
    return first;
}

memory_ledger *memory_open_ledger(memory_ledger **first, gft_name name) {
    while (*first && (*first)->name.text != name.text) {
        first = &(*first)->next;
    }
    if (!*first && name.text && (*first = gft_new((gft_allocator){0}, memory_ledger, 1)) != NULL) {
        (*first)->name = name;
    }
    return *first;
}

void memory_free_ledgers(memory_ledger *first) {
    while (first) {
        memory_ledger *next = first->next;
        gft_delete((gft_allocator){0}, first, 1);
        first = next;
    }
}
