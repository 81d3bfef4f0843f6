// Makes the nodes of a draft from those of a parsed document, and copies, links and compares them.
#include "drafts/draft.h"

#include <math.h>
#include <stdlib.h>

bool draft_fail(gft_json_draft *draft, const char *cause) {
    return !draft->failure.message[0] && gft_fail(&draft->failure, "%s", cause);
}

static void *take(gft_json_draft *draft, size_t size) {
    void *taken = json_arena_take(&draft->document->arena, (size + 7) & ~(size_t)7);
    if (!taken) {
        draft_fail(draft, JSON_OUT_OF_MEMORY);
    }
    return taken;
}

piece draft_join(gft_json_draft *draft, piece a, piece b, piece c) {
    const piece parts[] = {a, b, c};
    const size_t total = a.size + b.size + c.size;
    char *text = total ? take(draft, total + 1) : NULL;
    if (!text) {
        return piece_of("");
    }
    size_t size = 0;
    for (size_t i = 0; i < GFT_COUNT(parts); size += parts[i++].size) {
        if (parts[i].size) {
            memcpy(text + size, parts[i].text, parts[i].size);
        }
    }
    text[size] = '\0';
    return (piece){text, size};
}

void draft_link(draft_node *list, draft_node *before, draft_node *item) {
    item->value.parent = &list->value;
    item->value.next = before ? &before->value : NULL;
    item->previous = before ? before->previous : list->last;
    *(item->previous ? &item->previous->value.next : &list->value.first) = &item->value;
    *(before ? &before->previous : &list->last) = item;
    item->value.index = before ? before->value.index : list->value.count;
    list->value.count++;
    for (; before; before = next_of(before)) {
        before->value.index++;
    }
}

void draft_unlink(draft_node *item) {
    draft_node *list = parent_of(item), *next = next_of(item);
    *(item->previous ? &item->previous->value.next : &list->value.first) = item->value.next;
    *(next ? &next->previous : &list->last) = item->previous;
    list->value.count--;
    for (; next; next = next_of(next)) {
        next->value.index--;
    }
    item->value.parent = item->value.next = NULL;
    item->previous = NULL;
}

// A copy of the node without its items, in no list.
static draft_node *copy_alone(gft_json_draft *draft, const draft_node *original) {
    draft_node *node = take(draft, sizeof *node);
    if (node) {
        *node = *original;
        node->value.parent = node->value.next = NULL;
        node->previous = node->last = NULL;
        if (json_is_list(&node->value)) {
            node->value.first = NULL;
            node->value.count = 0;
        }
    }
    return node;
}

static piece text_between(const gft_json_draft *draft, uint32_t begin, uint32_t end) {
    return (piece){(const char *)draft->document->source.bytes + begin, end - begin};
}

static size_t length_of_key(piece member) {
    size_t at = 1;
    while (member.text[at] != '"') {
        at += member.text[at] == '\\' ? 2 : 1;
    }
    return at + 1;
}

// Gives the list's last item so far its part of the gap that follows it, and returns the rest.
static piece divide_gap(draft_node *list, piece gap, bool is_closed) {
    draft_node *item = list->last;
    const size_t comma = trivia_find_comma(gap);
    if (item && comma < gap.size) {
        item->before_comma = piece_before(gap, comma);
        list->has_last_comma = is_closed;
        gap = piece_from(gap, comma + 1);
    }
    piece *comments = item ? &item->trail : &list->head;
    *comments = trivia_line_comments(gap, is_closed);
    return piece_from(gap, comments->size);
}

static draft_node *build(gft_json_draft *draft, gft_json_value parsed) {
    draft_node *node = copy_alone(draft, &(draft_node){.value = *parsed});
    if (!node) {
        return NULL;
    }
    if (parsed->key) {
        const piece member = text_between(draft, parsed->place, parsed->span.begin);
        node->key = piece_before(member, length_of_key(member));
        node->colon = piece_from(member, node->key.size);
    }
    if (!json_is_list(parsed)) {
        node->literal = text_between(draft, parsed->span.begin, parsed->span.end);
        return node;
    }
    uint32_t end = parsed->span.begin + 1;
    for (gft_json_value item = gft_json->first(parsed); item; item = item->next) {
        draft_node *built = build(draft, item);
        if (!built) {
            return NULL;
        }
        built->lead = divide_gap(node, text_between(draft, end, item->place), false);
        draft_link(node, NULL, built);
        end = item->span.end;
    }
    node->tail = divide_gap(node, text_between(draft, end, parsed->span.end - 1), true);
    return node;
}

void draft_close(gft_json_draft *draft) {
    if (draft) {
        gft_json->close(draft->document);
        gft_map_free(&draft->style.examples);
        free(draft);
    }
}

gft_json_draft *draft_parse(gft_bytes bytes, const char *file, gft_error *error) {
    gft_json_draft *draft = calloc(1, sizeof *draft);
    if (!draft) {
        gft_fail(error, JSON_OUT_OF_MEMORY);
        return NULL;
    }
    draft->encoding = text_encoding_of(bytes);
    draft->document = gft_json->parse(bytes, file, error);
    draft->root = draft->document ? build(draft, &draft->document->root) : NULL;
    if (!draft->root) {
        if (draft->document) {
            gft_fail(error, JSON_OUT_OF_MEMORY);
        }
        draft_close(draft);
        return NULL;
    }
    const json_span span = draft->root->value.span;
    draft->root->lead = text_between(draft, 0, span.begin);
    draft->root->trail = text_between(draft, span.end, draft->document->source.size);
    return draft;
}

static piece own(gft_json_draft *draft, piece borrowed) {
    return draft_join(draft, borrowed, (piece){0}, (piece){0});
}

draft_node *draft_clone(gft_json_draft *draft, const draft_node *original) {
    draft_node *node = copy_alone(draft, original);
    if (!node) {
        return NULL;
    }
    piece *pieces[] = {&node->lead,         &node->key,   &node->colon, &node->literal,
                       &node->before_comma, &node->trail, &node->head,  &node->tail};
    for (size_t i = 0; i < GFT_COUNT(pieces); i++) {
        *pieces[i] = own(draft, *pieces[i]);
    }
    node->value.place = 0;
    if (node->value.key) {
        node->value.key = own(draft, piece_of(node->value.key)).text;
    }
    if (node->value.kind == GFT_JSON_TEXT) {
        node->value.text = own(draft, piece_of(node->value.text)).text;
    }
    for (const draft_node *item = first_of(original); item; item = next_of(item)) {
        draft_node *copy = draft_clone(draft, item);
        if (!copy) {
            return NULL;
        }
        draft_link(node, NULL, copy);
    }
    return node;
}

draft_node *draft_node_from(gft_json_draft *draft, const char *json) {
    gft_error error;
    gft_json_draft *source = draft_parse(gft_bytes_of(json), NULL, &error);
    draft_node *node = source ? draft_clone(draft, source->root) : NULL;
    if (node) {
        node->lead = node->trail = (piece){0};
    } else if (!source) {
        draft_fail(draft, error.message);
    }
    draft_close(source);
    return node;
}

static bool have_equal_items(const draft_node *a, const draft_node *b) {
    const draft_node *beside = first_of(b);
    bool equal = a->value.count == b->value.count;
    for (const draft_node *item = first_of(a); equal && item && beside; item = next_of(item)) {
        const char *key = item->value.key;
        equal = draft_are_equal(
            item, !key || strcmp(key, beside->value.key) == 0 ? beside : member_of(b, key));
        beside = next_of(beside);
    }
    return equal;
}

bool draft_are_equal(const draft_node *a, const draft_node *b) {
    if (!a || !b || a->value.kind != b->value.kind) {
        return a == b;
    }
    switch (a->value.kind) {
    case GFT_JSON_BOOL:
        return a->value.truth == b->value.truth;
    case GFT_JSON_NUMBER:
        return a->value.real == b->value.real && !signbit(a->value.real) == !signbit(b->value.real);
    case GFT_JSON_TEXT:
        return strcmp(a->value.text, b->value.text) == 0;
    default:
        return !json_is_list(&a->value) || have_equal_items(a, b);
    }
}
