// A recursive descent over values. It makes their nodes, or with no node to fill it only checks
// them, and notes the arrays that are long enough to fold.
#include "json/syntax.h"

#include <stdlib.h>

// A short array costs less as nodes than to parse twice.
enum { SHORTEST_FOLD = 1024 };

// Most tokens follow at once, or after one space.
GFT_INLINE const char *next_token(const json_parser *p, const char *at) {
    if (!at) {
        return NULL;
    }
    at += *at == ' ';
    return GFT_LIKELY((uint8_t)*at > ' ' && *at != '/' && at < p->scanner.document->source.limit)
               ? at
               : json_skip_space(&p->scanner, at);
}

static uint32_t offset_of(const json_parser *p, const char *at) {
    return json_source_offset(&p->scanner.document->source, at);
}

static const char *seek(const json_parser *p, uint32_t offset) {
    return json_source_seek(&p->scanner.document->source, offset);
}

static const char *fail(const json_parser *p, const char *at, const char *cause) {
    gft_fail(p->scanner.error, "%s", cause);
    return json_fail_at(&p->scanner, at);
}

static void pass_folds_before(json_parser *p, uint32_t offset) {
    for (const json_fold *end = p->folds_end; p->fold != end;) {
        const json_fold *middle = p->fold + (end - p->fold) / 2;
        if (middle->span.begin < offset) {
            p->fold = middle + 1;
        } else {
            end = middle;
        }
    }
}

static json_parser folding_parser(gft_json_document *document, gft_error *error) {
    const json_fold *folds = document->folds.items;
    return (json_parser){{document, error}, folds, folds ? folds + document->folds.count : NULL};
}

static const char *parse_word(const json_parser *p, const char *at, gft_json_node *node) {
    const char *word = *at == 't' ? "true" : *at == 'f' ? "false" : "null";
    if (strncmp(at, word, strlen(word)) != 0) {
        return json_fail_expected(&p->scanner, at, "a value");
    }
    if (node) {
        node->truth = *at == 't';
    }
    return at + strlen(word);
}

// Up to the member's value.
GFT_INLINE const char *parse_key(const json_parser *p, const char *at, gft_json_node *node) {
    if (*at != '"') {
        return json_fail_expected(&p->scanner, at, "a key in double quotes");
    }
    at = next_token(p, json_scan_text(&p->scanner, at, node ? &node->key : NULL));
    if (at && *at != ':') {
        return json_fail_expected(&p->scanner, at, "':'");
    }
    return at ? next_token(p, at + 1) : NULL;
}

static const char *parse_list(json_parser *p, const char *at, uint32_t depth, gft_json_node *list);

GFT_INLINE const char *parse_value(json_parser *p, const char *at, uint32_t depth,
                                   gft_json_node *node) {
    const uint32_t begin = offset_of(p, at);
    const char c = *at;
    gft_json_kind kind;
    if (((uint8_t)(c - '0') < 10) | (c == '-')) {
        kind = GFT_JSON_NUMBER;
        at = json_scan_number(&p->scanner, at, node);
    } else if (c == '"') {
        kind = GFT_JSON_TEXT;
        at = json_scan_text(&p->scanner, at, node ? &node->text : NULL);
    } else if (c == '{' || c == '[') {
        kind = c == '{' ? GFT_JSON_OBJECT : GFT_JSON_ARRAY;
        at = parse_list(p, at, depth, node);
    } else {
        kind = c == 'n' ? GFT_JSON_NULL : GFT_JSON_BOOL;
        at = parse_word(p, at, node);
    }
    if (node && at) {
        node->kind = (uint8_t)kind;
        node->span = (json_span){begin, offset_of(p, at)};
    }
    return at;
}

// NULL if memory ran out.
GFT_INLINE gft_json_node *add_node(const json_parser *p, const char *at, gft_json_value parent,
                                   uint32_t index) {
    gft_json_node *node = json_arena_take(&p->scanner.document->arena, sizeof *node);
    if (node) {
        *node = (gft_json_node){.parent = parent, .index = index, .place = offset_of(p, at)};
    }
    return node;
}

// From after an item to the next, or to the closing bracket. A comma may come before that too.
GFT_INLINE const char *parse_separator(const json_parser *p, const char *at, char closing) {
    at = next_token(p, at);
    if (!at || *at == closing) {
        return at;
    }
    return *at == ','
               ? next_token(p, at + 1)
               : json_fail_expected(&p->scanner, at, closing == '}' ? "',' or '}'" : "',' or ']'");
}

GFT_INLINE const char *parse_items(json_parser *p, const char *at, uint32_t depth,
                                   gft_json_node *list, uint32_t *count) {
    const char closing = *at == '{' ? '}' : ']';
    gft_json_value *link = list ? &list->first : NULL;
    for (at = next_token(p, at + 1); at && *at != closing; ++*count) {
        gft_json_node *item = NULL;
        if (list) {
            *link = item = add_node(p, at, list, *count);
            if (!item) {
                return fail(p, at, JSON_OUT_OF_MEMORY);
            }
            link = &item->next;
        }
        at = closing == '}' ? parse_key(p, at, item) : at;
        at = parse_separator(p, at ? parse_value(p, at, depth + 1, item) : NULL, closing);
    }
    return at ? at + 1 : NULL;
}

static const char *check_list(json_parser *p, const char *at, uint32_t depth) {
    const bool is_array = *at == '[';
    json_fold fold = {.span.begin = offset_of(p, at)};
    at = parse_items(p, at, depth, NULL, &fold.count);
    if (!at) {
        return NULL;
    }
    fold.span.end = offset_of(p, at);
    const bool is_long = is_array && fold.span.end - fold.span.begin >= SHORTEST_FOLD;
    return !is_long || gft_array_push(&p->scanner.document->folds, fold)
               ? at
               : fail(p, at, JSON_OUT_OF_MEMORY);
}

static const char *parse_list(json_parser *p, const char *at, uint32_t depth, gft_json_node *list) {
    if (depth == JSON_MAX_DEPTH) {
        gft_fail(p->scanner.error, "nested deeper than the limit of %d", JSON_MAX_DEPTH);
        return json_fail_at(&p->scanner, at);
    }
    if (!list) {
        return check_list(p, at, depth);
    }
    if (p->fold != p->folds_end && p->fold->span.begin == offset_of(p, at) && *at == '[') {
        const json_fold fold = *p->fold;
        list->folded = true;
        list->document = p->scanner.document;
        list->count = fold.count;
        pass_folds_before(p, fold.span.end);
        return seek(p, fold.span.end);
    }
    uint32_t count = 0;
    at = parse_items(p, at, depth, list, &count);
    list->count = count;
    return at;
}

static const char *parse_outermost(json_parser *p, const char *at, gft_json_node *node) {
    return at ? parse_value(p, at, 0, node) : NULL;
}

static bool parse_text(json_parser *p, gft_json_node *root) {
    static const char lfs[] = "version https://git-lfs";
    const json_source *source = &p->scanner.document->source;
    const char *at = next_token(p, seek(p, 0));
    if (at == source->end) {
        at = fail(p, at, "the file is empty");
    } else if (at && strncmp(at, lfs, strlen(lfs)) == 0) {
        at = fail(p, at, "this is a Git LFS pointer; fetch the file with `git lfs pull`");
    } else if (at && root) {
        root->place = offset_of(p, at);
    }
    at = next_token(p, parse_outermost(p, at, root));
    return at && ((at == source->end && !source->unreadable) ||
                  json_fail_expected(&p->scanner, at, "the end of the text"));
}

static int by_beginning(const void *a, const void *b) {
    const uint32_t left = ((const json_fold *)a)->span.begin;
    const uint32_t right = ((const json_fold *)b)->span.begin;
    return (left > right) - (left < right);
}

bool json_parse(gft_json_document *document, bool fold, gft_error *error) {
    if (fold && !parse_text(&(json_parser){.scanner = {document, error}}, NULL)) {
        return false;
    }
    if (document->folds.count) {
        qsort(document->folds.items, document->folds.count, sizeof(json_fold), by_beginning);
    }
    json_parser parser = folding_parser(document, error);
    return parse_text(&parser, &document->root);
}

gft_json_value json_expand(gft_json_document *document, gft_json_value node, gft_error *error) {
    if (!node || !json_is_list(node) || !document->folds.count) {
        return node;
    }
    json_parser parser = {.scanner = {document, error}};
    const char *at = seek(&parser, node->span.begin);
    gft_json_node *copy = add_node(&parser, at, node->parent, node->index);
    if (!copy) {
        fail(&parser, at, JSON_OUT_OF_MEMORY);
        return NULL;
    }
    copy->next = node->next;
    copy->key = node->key;
    copy->place = node->place;
    return parse_outermost(&parser, at, copy) ? copy : NULL;
}

json_items json_items_of(gft_json_value list, gft_error *error) {
    json_items items = {.list = list};
    if (list->folded) {
        items.parser = folding_parser(list->document, error);
        items.offset = list->span.begin + 1;
        items.start = list->document->arena.top;
        pass_folds_before(&items.parser, items.offset);
    }
    return items;
}

// The text has been checked, but its file may have been written to since.
static const char *parse_next_item(json_items *items, uint32_t index) {
    json_parser *p = &items->parser;
    const char *at = seek(p, items->offset);
    at = index ? parse_separator(p, at, ']') : next_token(p, at);
    if (!at) {
        return NULL;
    }
    gft_json_node *item = add_node(p, at, items->list, index);
    items->item = item;
    return item ? parse_outermost(p, at, item) : fail(p, at, JSON_OUT_OF_MEMORY);
}

bool json_next_item(json_items *items) {
    const gft_json_value list = items->list;
    if (!list->folded) {
        items->item = items->item ? items->item->next : list->first;
        return items->item != NULL;
    }
    const uint32_t index = items->count++;
    if (!items->keep) {
        list->document->arena.top = items->start;
    }
    if (index == list->count) {
        return false;
    }
    const char *end = parse_next_item(items, index);
    items->offset = end ? offset_of(&items->parser, end) : 0;
    items->failed = !end;
    return end != NULL;
}
