// Lists what each of a set's files says, and compares the statements that nothing overrides.
#include "sets/conflicts.h"

#include "json/document.h"

typedef struct statement {
    gft_name subject; // as an error names it
    uint32_t layer;
    gft_json_value node;
    bool is_of_module;
    gft_name library; // of a module: its path, its name if it is searched for, or empty if removed
} statement;

typedef struct survey {
    const layer_list *layers;
    GFT_ARRAY(statement) statements;
    name_list tools;
    bool out_of_memory;
} survey;

static void add(survey *s, statement made, const char *subject) {
    made.subject = gft_names->intern(subject);
    s->out_of_memory |= !made.subject.text || !gft_array_push(&s->statements, made);
}

static void add_modules(survey *s, uint32_t layer, const char *key) {
    const set_layer *file = &s->layers->items[layer];
    for (gft_json_value node = gft_json->first(layer_key(file, key)); node; node = node->next) {
        const set_entry entry = layer_entry(file, node);
        statement made = {.layer = layer, .node = node, .is_of_module = true};
        if (strcmp(key, "remove") != 0) {
            made.library = entry.path.text ? entry.path : entry.name;
        }
        if (strcmp(key, "tools") == 0) {
            s->out_of_memory |= !name_list_add(&s->tools, entry.name);
        }
        gft_error subject;
        gft_fail(&subject, "the module \"%s\"", gft_name_text(entry.name));
        add(s, made, subject.message);
    }
}

// Objects are merged key by key, so only what is in them can disagree.
static void add_values(survey *s, uint32_t layer, gft_json_value node, const char *path) {
    if (node && node->kind != GFT_JSON_OBJECT) {
        add(s, (statement){.layer = layer, .node = node}, path);
        return;
    }
    for (gft_json_value member = gft_json->first(node); member; member = member->next) {
        gft_error inner;
        gft_fail(&inner, "%s.%s", path, member->key);
        add_values(s, layer, member, inner.message);
    }
}

static void add_statements(survey *s) {
    static const char *const lists[] = {"remove", "tools", "modules"};
    for (uint32_t layer = 0; layer < s->layers->count; layer++) {
        for (size_t i = 0; i < GFT_COUNT(lists); i++) {
            add_modules(s, layer, lists[i]);
        }
    }
    for (uint32_t layer = 0; layer < s->layers->count; layer++) {
        const set_layer *file = &s->layers->items[layer];
        add_values(s, layer, layer_key(file, "watchdog"), "watchdog");
        add_values(s, layer, layer_key(file, "history"), "history");
        for (gft_json_value node = gft_json->first(file->keys.settings); node; node = node->next) {
            if (!name_list_has(&s->tools, gft_names->intern(node->key))) {
                add_values(s, layer, node, node->key);
            }
        }
    }
}

static bool are_equal(gft_json_value a, gft_json_value b) {
    if (a->kind != b->kind) {
        return false;
    }
    if (!json_is_list(a)) {
        return a->kind == GFT_JSON_TEXT     ? strcmp(a->text, b->text) == 0
               : a->kind == GFT_JSON_NUMBER ? a->real == b->real
                                            : a->kind == GFT_JSON_NULL || a->truth == b->truth;
    }
    bool equal = a->count == b->count;
    for (gft_json_value x = a->first, y = b->first; equal && x && y; x = x->next, y = y->next) {
        const gft_json_value twin = x->key ? gft_json->member(b, x->key) : y;
        equal = twin && are_equal(x, twin);
    }
    return equal;
}

// Statements of one subject are in the order in which they are merged.
static bool is_overridden(const survey *s, const statement *said) {
    bool found = false;
    for (const statement *later = said + 1;
         !found && later < s->statements.items + s->statements.count; later++) {
        found = later->subject.text == said->subject.text &&
                (later->layer == said->layer ||
                 s->layers->items[later->layer].bases >> said->layer & 1);
    }
    return found;
}

static bool fail_between(const survey *s, const statement *a, const statement *b,
                         gft_error *error) {
    const uint64_t both = (uint64_t)1 << a->layer | (uint64_t)1 << b->layer;
    const set_layer *judge = s->layers->items;
    while ((judge->bases & both) != both && judge + 1 < s->layers->items + s->layers->count) {
        judge++;
    }
    const char *how = !a->is_of_module   ? "gives it another value"
                      : !a->library.text ? "removes it"
                      : !b->library.text ? "lists it"
                                         : "takes it from another library";
    gft_fail(error, "two bases disagree about %s: %s %s; settle it by %s in %s", b->subject.text,
             s->layers->items[a->layer].path.text, how,
             a->is_of_module ? "listing or removing it" : "giving it", judge->path.text);
    return layer_locate(&s->layers->items[b->layer], b->node, error);
}

static bool compare(const survey *s, gft_error *error) {
    const statement *all = s->statements.items;
    for (uint32_t i = 0; i < s->statements.count; i++) {
        for (uint32_t k = is_overridden(s, &all[i]) ? UINT32_MAX : i + 1; k < s->statements.count;
             k++) {
            if (all[k].subject.text == all[i].subject.text && !is_overridden(s, &all[k]) &&
                !(all[i].is_of_module ? all[i].library.text == all[k].library.text
                                      : are_equal(all[i].node, all[k].node))) {
                return fail_between(s, &all[i], &all[k], error);
            }
        }
    }
    return true;
}

bool conflicts_check(const layer_list *layers, gft_error *error) {
    bool is_chain = true;
    for (uint32_t i = 1; i < layers->count; i++) {
        is_chain = is_chain && layers->items[i].bases >> (i - 1) & 1;
    }
    survey s = {.layers = layers};
    if (!is_chain) {
        add_statements(&s);
    }
    const bool ok = s.out_of_memory ? gft_fail(error, "out of memory") : compare(&s, error);
    gft_array_free(&s.statements);
    gft_array_free(&s.tools);
    return ok;
}
