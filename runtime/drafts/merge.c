// A three-way merge of values, so that layout and comments never conflict.
#include "drafts/draft.h"

#include "json/location.h"

// The longest list of numbers whose parts are merged one by one. Those of a quaternion are not.
enum { LONGEST_VECTOR = 3 };

typedef struct merger {
    gft_json_draft *draft;
    gft_error *error;
} merger;

// One value in each of the three versions; NULL where a version lacks it.
typedef struct versions {
    draft_node *own;
    const draft_node *base;
    const draft_node *edited;
} versions;

static void spell_place(const draft_node *node, gft_error *place) {
    if (!parent_of(node)) {
        return;
    }
    spell_place(parent_of(node), place);
    const char *name = gft_json->text(gft_json->member(&node->value, "name"));
    if (node->value.key) {
        gft_fail(place, "%s%s%s", place->message, place->message[0] ? "." : "", node->value.key);
    } else if (name) {
        gft_fail(place, "%s[\"%s\"]", place->message, name);
    } else {
        gft_fail(place, "%s[%u]", place->message, node->value.index);
    }
}

static bool conflict(const merger *m, versions of) {
    gft_error place = {""};
    spell_place(of.own ? of.own : of.base, &place);
    gft_fail(m->error, "%s has been %s meanwhile", place.message[0] ? place.message : "the file",
             !of.own   ? "removed"
             : of.base ? "changed"
                       : "added");
    return json_locate_offset(m->draft->document, of.own ? of.own->value.place : 0, m->error);
}

static bool merge_values(const merger *m, versions of);

// For a member or an item that the base has, or that both sides have added.
static bool merge_present(const merger *m, versions of) {
    if (draft_are_equal(of.base, of.edited) || draft_are_equal(of.own, of.edited)) {
        return true;
    }
    if (of.own && !of.edited && draft_are_equal(of.own, of.base)) {
        draft_remove(m->draft, &of.own->value);
        return true;
    }
    return of.own && of.edited ? merge_values(m, of) : conflict(m, of);
}

static gft_json_slot slot_after(draft_node *list, const draft_node *previous, const char *key) {
    return (gft_json_slot){&list->value, previous ? previous->value.next : list->value.first, key};
}

static bool merge_objects(const merger *m, versions of) {
    bool merged = true;
    for (const draft_node *base = first_of(of.base); merged && base; base = next_of(base)) {
        const char *key = base->value.key;
        merged =
            merge_present(m, (versions){member_of(of.own, key), base, member_of(of.edited, key)});
    }
    const draft_node *previous = NULL;
    for (const draft_node *item = first_of(of.edited); merged && item; item = next_of(item)) {
        const char *key = item->value.key;
        draft_node *own = member_of(of.own, key);
        if (!member_of(of.base, key) && own) {
            merged = merge_present(m, (versions){own, NULL, item});
        } else if (!member_of(of.base, key)) {
            own = node_of(draft_copy(m->draft, slot_after(of.own, previous, key), &item->value));
        }
        previous = own ? own : previous;
    }
    return merged;
}

// Adds the items that the edit has added, and moves those that it has put out of their order.
static void place_items(const merger *m, versions of, const alignment *own,
                        const alignment *edited) {
    const draft_node *previous = NULL;
    uint32_t furthest = 0;
    for (const draft_node *item = first_of(of.edited); item; item = next_of(item)) {
        const draft_node *base = edited->of_later.items[item->value.index];
        const draft_node *present = base ? own->of_earlier.items[base->value.index] : NULL;
        const gft_json_slot slot = slot_after(of.own, previous, NULL);
        if (!base) {
            present = node_of(draft_copy(m->draft, slot, &item->value));
        } else if (present && base->value.index < furthest) {
            draft_move(m->draft, slot, &present->value);
        }
        furthest = base && base->value.index > furthest ? base->value.index : furthest;
        previous = present ? present : previous;
    }
}

static bool merge_arrays(const merger *m, versions of) {
    alignment own = {0}, edited = {0};
    bool merged = draft_align(&own, of.base, of.own) && draft_align(&edited, of.base, of.edited);
    if (!merged) {
        gft_fail(m->error, JSON_OUT_OF_MEMORY);
    }
    for (const draft_node *base = first_of(of.base); merged && base; base = next_of(base)) {
        merged = merge_present(m, (versions){own.of_earlier.items[base->value.index], base,
                                             edited.of_earlier.items[base->value.index]});
    }
    if (merged) {
        place_items(m, of, &own, &edited);
    }
    draft_free_alignment(&own);
    draft_free_alignment(&edited);
    return merged;
}

static bool merge_vectors(const merger *m, versions of) {
    bool merged = true;
    for (versions part = {first_of(of.own), first_of(of.base), first_of(of.edited)};
         merged && part.own && part.base && part.edited;
         part = (versions){next_of(part.own), next_of(part.base), next_of(part.edited)}) {
        merged = merge_present(m, part);
    }
    return merged;
}

// Whether each version that has the value has it of this kind, with items of that kind if any.
static bool are_lists(versions of, gft_json_kind kind, gft_json_kind item_kind) {
    const draft_node *all[] = {of.own, of.base, of.edited};
    bool are = true;
    for (size_t i = 0; i < GFT_COUNT(all); i++) {
        are &= !all[i] ||
               (all[i]->value.kind == kind &&
                (!item_kind || !first_of(all[i]) || first_of(all[i])->value.kind == item_kind));
    }
    return are;
}

static bool merge_values(const merger *m, versions of) {
    if (are_lists(of, GFT_JSON_OBJECT, GFT_JSON_ABSENT)) {
        return merge_objects(m, of);
    }
    if (are_lists(of, GFT_JSON_ARRAY, GFT_JSON_OBJECT)) {
        return merge_arrays(m, of);
    }
    if (draft_are_equal(of.own, of.base)) {
        draft_assign_node(m->draft, of.own, of.edited);
        return true;
    }
    const bool are_vectors = of.base && are_lists(of, GFT_JSON_ARRAY, GFT_JSON_NUMBER) &&
                             of.base->value.count <= LONGEST_VECTOR &&
                             of.own->value.count == of.base->value.count &&
                             of.edited->value.count == of.base->value.count;
    return are_vectors ? merge_vectors(m, of) : conflict(m, of);
}

bool draft_merge(gft_json_draft *draft, const gft_json_draft *base, const gft_json_draft *edited,
                 gft_error *error) {
    return merge_present(&(merger){draft, error},
                         (versions){draft->root, base->root, edited->root});
}
