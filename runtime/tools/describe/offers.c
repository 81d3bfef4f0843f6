// Reads a module's clauses, and works out what they leave unsaid from its types.
#include "tools/describe/offers.h"

#include "modules/module.h"
#include "services/listeners.h"

#include <graft/runtime.h>

bool offers_next_item(const module_build *code, const char **clause, clause_item *item) {
    const char *text = *clause ? *clause + strspn(*clause, ", ") : "";
    const char *end = text + strcspn(text, ",");
    const char *equals = memchr(text, '=', (size_t)(end - text));
    const char *word = equals ? equals + 1 + strspn(equals + 1, " ") : text;
    char type[sizeof item->name];
    (void)snprintf(item->name, sizeof item->name, "%.*s", (int)strcspn(text, " =,"), text);
    (void)snprintf(type, sizeof type, "%.*s", (int)strcspn(word, " ,"), word);
    item->type = type_list_find(&code->types, gft_names->find(type).text);
    item->type = item->type && item->type->fields ? item->type : NULL;
    if (text < end && !item->type) {
        gft_log_warning("the GFT_MODULE of \"%s\" names %s, which is none of its structs",
                        code->desc.name, type);
    }
    *clause = end;
    return text < end;
}

bool offers_add_listed(const module_build *code, const char *clause, type_list *types) {
    bool ok = true;
    for (clause_item item; ok && offers_next_item(code, &clause, &item);) {
        ok = !item.type || type_list_add(types, item.type);
    }
    return ok;
}

// Graft's machinery has many structs for its own use, and so says which are not.
static bool is_plain_game(const offerer *who) {
    const gft_module_desc *desc = &who->code->desc;
    bool uses_ecs = false;
    for (uint32_t i = 0; i < desc->interface_count; i++) {
        uses_ecs = uses_ecs || strcmp(desc->interfaces[i].describe()->name, "ecs") == 0;
    }
    return !who->is_built_in ||
           (uses_ecs && !build_provides_any(who->code) && !desc->not_saved && !desc->not_shipped);
}

static bool is_own_struct(const offerer_list *all, uint32_t index, const gft_type *type) {
    const module_build *code = all->items[index].code;
    bool is_own = type->fields && strncmp(type->name, "gft_", strlen("gft_")) != 0 &&
                  type != code->state_type && type != code->settings_type;
    for (uint32_t i = 0; is_own && i < index; i++) {
        is_own = !is_plain_game(&all->items[i]) ||
                 !type_list_find(&all->items[i].code->types, type->name);
    }
    return is_own;
}

bool offers_add_structs(const offerer_list *all, uint32_t index, type_list *types) {
    const module_build *code = all->items[index].code;
    if (code->desc.components || !is_plain_game(&all->items[index])) {
        return offers_add_listed(code, code->desc.components, types);
    }
    type_list others = {0};
    bool ok = offers_add_listed(code, code->desc.posts, &others) &&
              offers_add_listed(code, code->desc.formats, &others);
    for (uint32_t i = 0; ok && i < code->types.count; i++) {
        const gft_type *type = code->types.items[i];
        ok = !is_own_struct(all, index, type) || type_list_find(&others, type->name) ||
             type_list_add(types, type);
    }
    gft_array_free(&others);
    return ok;
}

static bool holds(const gft_type *outer, const gft_type *type) {
    bool found = false;
    for (uint32_t i = 0; outer && outer != type && outer->fields && i < outer->count; i++) {
        found = found || outer->fields[i].type == type;
    }
    return found;
}

// What the state holds may well be a copy of a component.
static bool is_a_part(const module_build *code, const gft_type *type) {
    bool found = false;
    for (uint32_t i = 0; !found && i < code->types.count; i++) {
        found = code->types.items[i] != code->state_type && holds(code->types.items[i], type);
    }
    return found;
}

// Without a clause, a struct is an event if anyone listens to it, and otherwise a component unless
// it is part of another.
static bool sort_structs(const module_build *code, const type_list *heard, type_list *components,
                         type_list *events) {
    bool ok = true;
    for (uint32_t i = 0; ok && !code->desc.components && i < components->count;) {
        const gft_type *type = components->items[i];
        const bool is_event = type_list_find(heard, type->name);
        ok = !is_event || type_list_add(events, type);
        if (is_event || is_a_part(code, type)) {
            gft_array_remove(components, i);
        } else {
            i++;
        }
    }
    return ok;
}

static bool describe(const offerer_list *all, uint32_t index, const type_list *heard,
                     gft_offer_fn visit, void *context) {
    const module *m = modules.items[index];
    type_list components = {0}, events = {0}, own_heard = {0};
    const bool ok = offers_add_structs(all, index, &components) &&
                    offers_add_listed(m->code, m->code->desc.posts, &events) &&
                    sort_structs(m->code, heard, &components, &events) &&
                    listeners_list_types(m->handle, &own_heard);
    if (ok) {
        visit(&(gft_module_offer){m->handle,
                                  &m->code->desc,
                                  {components.items, components.count},
                                  {events.items, events.count},
                                  {own_heard.items, own_heard.count}},
              context);
    }
    gft_array_free(&components);
    gft_array_free(&events);
    gft_array_free(&own_heard);
    return ok;
}

bool gft_runtime_describe_modules(gft_runtime *runtime, gft_offer_fn visit, void *context,
                                  gft_error *error) {
    (void)runtime;
    offerer_list all = {0};
    type_list heard = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        const module *m = modules.items[i];
        ok = gft_array_push(&all, (offerer){m->code, module_is_built_in(m)}) &&
             listeners_list_types(m->handle, &heard);
    }
    for (uint32_t i = 0; ok && i < all.count; i++) {
        ok = !modules.items[i]->path.text || describe(&all, i, &heard, visit, context);
    }
    gft_array_free(&all);
    gft_array_free(&heard);
    return ok || gft_fail(error, "out of memory");
}
