// Applies the set's settings to the domains.
#include "allocators.h"

#define MEBIBYTE 1048576.0
#define LARGEST_BUDGET_MB 1e12

static const char *const built_in[] = {GFT_DOMAIN_GENERAL, GFT_DOMAIN_WORLD, GFT_DOMAIN_RESOURCES,
                                       GFT_DOMAIN_FRAME};

static bool is_built_in(gft_name name) {
    bool found = false;
    for (size_t i = 0; i < GFT_COUNT(built_in); i++) {
        found = found || strcmp(built_in[i], gft_name_text(name)) == 0;
    }
    return found;
}

static bool find_kind(gft_name name, gft_allocator_kind *kind, gft_error *error) {
    gft_spelling spelling = {.wanted = name.text};
    for (int i = 0; i < MEMORY_KINDS; i++) {
        const char *known = memory_kind_named((gft_allocator_kind)i)->name;
        if (strcmp(known, name.text) == 0) {
            *kind = (gft_allocator_kind)i;
            return true;
        }
        gft_names->consider(&spelling, known);
    }
    return gft_fail(error, "there is no allocator \"%s\"%s", name.text, gft_names->hint(&spelling));
}

static const memory_domain_setting *setting_for(gft_name name) {
    for (uint32_t i = 0; i < settings->domains.count; i++) {
        if (settings->domains.items[i].name.text == name.text) {
            return &settings->domains.items[i];
        }
    }
    return NULL;
}

static bool check(const memory_domain_setting *setting, gft_error *error) {
    gft_allocator_kind kind;
    if (!setting->name.text) {
        return gft_fail(error, "it needs a \"name\"");
    }
    if (setting_for(setting->name) != setting) {
        return gft_fail(error, "\"%s\" is listed twice", setting->name.text);
    }
    if (!(setting->budget_mb >= 0 && setting->budget_mb <= LARGEST_BUDGET_MB)) {
        return gft_fail(error, "\"budget_mb\" must be from 0, for no limit, to %g",
                        LARGEST_BUDGET_MB);
    }
    if ((setting->allocator.text || setting->block_size) && is_built_in(setting->name)) {
        return gft_fail(error, "the engine chooses the allocators of \"%s\"; give only a budget",
                        setting->name.text);
    }
    return !setting->allocator.text || find_kind(setting->allocator, &kind, error);
}

bool memory_apply_domain_settings(gft_error *error) {
    for (uint32_t i = 0; i < settings->domains.count; i++) {
        if (!check(&settings->domains.items[i], error)) {
            return gft_fail(error, "the setting domains[%u]: %s", i, error->message);
        }
    }
    bool opened = true;
    gft_platform->lock(memory->lock);
    for (uint32_t i = 0; opened && i < settings->domains.count; i++) {
        opened = memory_open_ledger(&memory->domains, settings->domains.items[i].name) != NULL;
    }
    for (memory_ledger *domain = memory->domains; opened && domain; domain = domain->next) {
        const memory_domain_setting *setting = setting_for(domain->name);
        const double bytes = setting ? setting->budget_mb * MEBIBYTE : 0;
        domain->budget = bytes > 0 && bytes < 1 ? 1 : (uint64_t)bytes;
        domain->refusals = 0;
        domain->warned = false;
    }
    gft_platform->unlock(memory->lock);
    memory->has_new_settings = true;
    return opened || gft_fail(error, "out of memory");
}

gft_allocator memory_domain(const gft_allocator_desc *desc, gft_error *error) {
    gft_allocator_desc wanted;
    gft_desc_copy(gft_allocator_desc, &wanted, desc);
    if (!wanted.name || !*wanted.name) {
        gft_fail(error, "a domain needs a name");
        return (gft_allocator){0};
    }
    wanted.struct_size = sizeof wanted;
    wanted.domain = wanted.name;
    const memory_domain_setting *setting = setting_for(gft_names->find(wanted.name));
    if (setting && setting->allocator.text) {
        const gft_allocator_kind asked = wanted.kind;
        find_kind(setting->allocator, &wanted.kind, NULL);
        // Only to a pool and a slab does the size mean the same.
        const bool sized = wanted.kind == GFT_ALLOCATOR_POOL || wanted.kind == GFT_ALLOCATOR_SLAB;
        wanted.block_size = sized || wanted.kind == asked ? wanted.block_size : 0;
    }
    if (setting && setting->block_size) {
        wanted.block_size = setting->block_size;
    }
    return memory_create(&wanted, MEMORY_DOMAIN, error);
}

static void warn_if_unused(const memory_ledger *domain) {
    if (domain->used || is_built_in(domain->name) || !setting_for(domain->name)) {
        return;
    }
    gft_spelling spelling = {.wanted = domain->name.text};
    for (size_t i = 0; i < GFT_COUNT(built_in); i++) {
        gft_names->consider(&spelling, built_in[i]);
    }
    for (const memory_ledger *other = memory->domains; other; other = other->next) {
        if (other->used) {
            gft_names->consider(&spelling, other->name.text);
        }
    }
    gft_log_warning("the set names the domain \"%s\", which no module uses so far%s",
                    domain->name.text, gft_names->hint(&spelling));
}

void memory_warn_of_domains(void) {
    gft_platform->lock(memory->lock);
    for (memory_ledger *domain = memory->domains; domain; domain = domain->next) {
        if (memory->has_new_settings) {
            warn_if_unused(domain);
        }
        if (domain->refusals && !domain->warned) {
            domain->warned = true;
            gft_log_warning("the domain \"%s\" refused memory beyond its budget of %g MiB; raise "
                            "its \"budget_mb\" in the set, or keep less in it",
                            domain->name.text, (double)domain->budget / MEBIBYTE);
        }
    }
    gft_platform->unlock(memory->lock);
    memory->has_new_settings = false;
}

void memory_move_to_domain(gft_allocator handle, const char *domain) {
    const gft_name name = gft_names->intern(domain);
    gft_platform->lock(memory->lock);
    memory_allocator *allocator = memory_find(handle);
    memory_ledger *ledger = allocator ? memory_open_ledger(&memory->domains, name) : NULL;
    if (ledger) {
        memory_transfer(&allocator->account, ledger);
    }
    gft_platform->unlock(memory->lock);
}
