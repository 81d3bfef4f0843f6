// Adds, moves, removes and replaces a draft's values, and mends the space around them.
#include "drafts/draft.h"

#include "json/writer.h"

// The space that an item gets which follows `previous`, or precedes it if that is the first.
static piece spacing_after(gft_json_draft *draft, const draft_node *previous,
                           const draft_node *item) {
    const draft_node *like =
        previous->previous || !next_of(previous) ? previous : next_of(previous);
    const piece space = trivia_space(like->lead);
    if (trivia_has_break(space)) {
        return space;
    }
    // Where the members are wrapped by hand, one that has members of its own gets a line.
    for (const draft_node *other = item->value.kind == GFT_JSON_OBJECT ? like : NULL; other;
         other = other->previous) {
        if (trivia_has_break(other->lead)) {
            return draft_join(draft, draft->style.line_break, trivia_indent(other->lead),
                              (piece){0});
        }
    }
    return like->previous && !trivia_comments(like->lead).size ? space : draft->style.after_comma;
}

static void give_key(gft_json_draft *draft, draft_node *item, const char *key) {
    gft_json_text text = {0};
    json_sink sink = {.text = &text, .limit = GFT_MAX_FILE_SIZE};
    if (key) {
        json_print_text(&sink, key);
    }
    if (sink.full) {
        draft_fail(draft, JSON_OUT_OF_MEMORY);
    }
    item->key = draft_join(draft, (piece){text.items, text.count}, (piece){0}, (piece){0});
    item->value.key = key ? draft_join(draft, piece_of(key), (piece){0}, (piece){0}).text : NULL;
    item->colon = key ? draft->style.colon : (piece){0};
    gft_array_free(&text);
}

static void place(gft_json_draft *draft, gft_json_slot slot, draft_node *item) {
    draft_node *list = node_of(slot.list), *before = node_of(slot.before);
    draft_node *previous = before ? before->previous : list->last;
    give_key(draft, item, slot.key);
    item->before_comma = (piece){0};
    if (previous) {
        item->lead = spacing_after(draft, previous, item);
        // Where commas begin their lines, this one does too.
        const draft_node *like = before ? previous : previous->previous;
        if (like && !list->has_last_comma && !trivia_comments(like->before_comma).size) {
            (before ? item : previous)->before_comma = before || !previous->before_comma.size
                                                           ? like->before_comma
                                                           : previous->before_comma;
        }
    } else if (before) {
        item->lead = trivia_space(before->lead);
        if (!trivia_has_break(before->lead)) {
            before->lead = trivia_comments(before->lead).size ? before->lead
                                                              : spacing_after(draft, before, item);
        }
    }
    draft_link(list, before, item);
    if (!previous && !before) {
        list->head = draft_join(draft, list->head, trivia_comments(list->tail), (piece){0});
        draft_arrange(draft, list, draft_example(draft, list->value.key));
    }
}

static bool is_valid(gft_json_draft *draft, gft_json_slot slot) {
    if (!slot.list) {
        return false;
    }
    return (json_is_list(slot.list) && (slot.list->kind == GFT_JSON_OBJECT) == (slot.key != NULL) &&
            (!slot.before || slot.before->parent == slot.list)) ||
           draft_fail(draft, "a value was put where there is no such place in a list");
}

void draft_tidy(gft_json_draft *draft, gft_json_value value) {
    draft_node *item = node_of(value);
    if (!item) {
        return;
    }
    const draft_node *neighbour = item->previous ? item->previous : next_of(item);
    const draft_node *example = value->key      ? draft_example(draft, value->key)
                                : neighbour     ? neighbour
                                : value->parent ? first_of(draft_example(draft, value->parent->key))
                                                : NULL;
    draft_lay_out(draft, item, example == item ? NULL : example);
}

// Adds a node that has no layout yet.
static gft_json_value add_fresh(gft_json_draft *draft, gft_json_slot slot, draft_node *item) {
    if (!item) {
        return NULL;
    }
    item->trail = (piece){0};
    place(draft, slot, item);
    draft_tidy(draft, &item->value);
    draft_wrap(draft, item);
    return &item->value;
}

gft_json_value draft_insert(gft_json_draft *draft, gft_json_slot slot, const char *json) {
    return is_valid(draft, slot) ? add_fresh(draft, slot, draft_node_from(draft, json)) : NULL;
}

// The comments above an item are its own, unless they are a heading for the next one too.
static piece own_comments(const draft_node *item) {
    const draft_node *next = next_of(item);
    const bool stands_alone =
        !next || trivia_comments(next->lead).size || trivia_has_blank_line(next->lead);
    return parent_of(item) && stands_alone && trivia_starts_with_break(item->lead) &&
                   !trivia_has_blank_line(trivia_space(item->lead))
               ? trivia_comments(item->lead)
               : (piece){0};
}

gft_json_value draft_copy(gft_json_draft *draft, gft_json_slot slot, gft_json_value original) {
    draft_node *item =
        original && is_valid(draft, slot) ? draft_clone(draft, node_of(original)) : NULL;
    if (!item) {
        return NULL;
    }
    const piece indent = draft_line_indent(node_of(original)),
                comments = own_comments(node_of(original));
    item->trail = original->parent ? item->trail : (piece){0};
    place(draft, slot, item);
    draft_reindent(draft, item, indent, comments);
    return &item->value;
}

// The comments that are left in its lead go to what follows it.
static void take_out(gft_json_draft *draft, draft_node *item) {
    draft_node *list = parent_of(item), *next = next_of(item);
    const piece comments = trivia_comments(item->lead);
    piece *following = next ? &next->lead : &list->tail;
    if (next && !trivia_comments(next->lead).size &&
        (!item->previous || !trivia_has_break(next->lead) || trivia_has_blank_line(item->lead))) {
        next->lead = item->lead;
    } else if (comments.size) {
        *following = draft_join(draft, comments, *following, (piece){0});
    }
    draft_unlink(item);
    if (!list->value.count && !list->head.size && !trivia_comments(list->tail).size) {
        list->tail = (piece){0};
    }
}

void draft_remove(gft_json_draft *draft, gft_json_value value) {
    if (value && value->parent) {
        take_out(draft, node_of(value));
    }
}

void draft_move(gft_json_draft *draft, gft_json_slot slot, gft_json_value value) {
    if (!value || !is_valid(draft, slot)) {
        return;
    }
    for (gft_json_value above = slot.list; above; above = above->parent) {
        if (above == value) {
            draft_fail(draft, "a value cannot be moved into itself");
            return;
        }
    }
    draft_node *item = node_of(value);
    const piece indent = draft_line_indent(item), comments = own_comments(item);
    slot.before = slot.before == value ? value->next : slot.before;
    item->lead = piece_from(item->lead, comments.size);
    draft_remove(draft, value);
    place(draft, slot, item);
    draft_reindent(draft, item, indent, comments);
}

static void replace(gft_json_draft *draft, draft_node *node, const draft_node *source) {
    draft_node *fresh = draft_clone(draft, source);
    if (!fresh) {
        return;
    }
    const gft_json_node former = node->value;
    node->value = fresh->value;
    node->value.parent = former.parent;
    node->value.next = former.next;
    node->value.key = former.key;
    node->value.index = former.index;
    node->value.place = former.place;
    node->literal = fresh->literal;
    node->last = fresh->last;
    for (draft_node *item = first_of(node); item; item = next_of(item)) {
        item->value.parent = &node->value;
    }
    const draft_node *example = draft_example(draft, former.key);
    draft_lay_out(draft, node, example == node ? NULL : example);
}

void draft_assign_node(gft_json_draft *draft, draft_node *node, const draft_node *source) {
    if (!json_is_list(&node->value) || node->value.kind != source->value.kind) {
        if (!draft_are_equal(node, source)) {
            replace(draft, node, source);
        }
        return;
    }
    for (draft_node *item = node->last, *previous; item; item = previous) {
        previous = item->previous;
        if (item->value.key ? !member_of(source, item->value.key)
                            : item->value.index >= source->value.count) {
            take_out(draft, item);
        }
    }
    draft_node *beside = first_of(node);
    for (const draft_node *item = first_of(source); item; item = next_of(item)) {
        draft_node *own = item->value.key ? member_of(node, item->value.key) : beside;
        beside = beside ? next_of(beside) : NULL;
        if (own) {
            draft_assign_node(draft, own, item);
        } else {
            add_fresh(draft, (gft_json_slot){&node->value, NULL, item->value.key},
                      draft_clone(draft, item));
        }
    }
}

void draft_assign(gft_json_draft *draft, gft_json_value value, const char *json) {
    const draft_node *source = value ? draft_node_from(draft, json) : NULL;
    if (source) {
        draft_assign_node(draft, node_of(value), source);
    }
}
