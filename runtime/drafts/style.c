// Learns how a file is laid out, and lays out new values in that way.
#include "drafts/draft.h"

#include <graft/hash.h>

// Unless the file has a longer line.
enum { USUAL_WIDTH = 120 };

typedef struct survey {
    draft_style *style;
    int expanded[LIST_CLASSES]; // these two count votes for, less votes against
    int last_commas;
    bool has_padding[LIST_CLASSES], has_after_comma, has_lines, out_of_memory;
} survey;

static bool is_expanded(const draft_node *list) {
    return first_of(list) && trivia_has_break(first_of(list)->lead);
}

static list_class class_of(const draft_node *list) {
    return list->value.kind == GFT_JSON_OBJECT                      ? LIST_OBJECT
           : first_of(list) && json_is_list(&first_of(list)->value) ? LIST_OF_LISTS
                                                                    : LIST_OF_LEAVES;
}

piece draft_line_indent(const draft_node *node) {
    while (node && !trivia_has_break(node->lead) && parent_of(node)) {
        node = node->previous ? node->previous : parent_of(node);
    }
    return node ? trivia_indent(node->lead) : (piece){0};
}

// What the indentation of the item's line has beyond that of its list's.
static piece extra_indent(const draft_node *item) {
    const piece outer = draft_line_indent(parent_of(item)), inner = draft_line_indent(item);
    return piece_starts_with(inner, outer) ? piece_from(inner, outer.size) : (piece){0};
}

static void survey_list(survey *found, const draft_node *list) {
    draft_style *style = found->style;
    const draft_node *first = first_of(list);
    const list_class class = class_of(list);
    if (is_expanded(list)) {
        found->has_lines = true;
        found->last_commas += list->has_last_comma ? 1 : -1;
        style->indent = style->indent.size ? style->indent : extra_indent(first);
    } else if (!found->has_padding[class]) {
        found->has_padding[class] = true;
        style->padding[class] = trivia_space(first->lead);
    }
    if (parent_of(list)) { // the outermost list is expanded in files of most styles
        found->expanded[class] += is_expanded(list) ? 1 : -1;
    }
}

static void survey_node(survey *found, const draft_node *node) {
    draft_style *style = found->style;
    if (node->value.key) {
        const draft_node **example = gft_map_put(&style->examples, gft_hash_text(node->value.key));
        found->out_of_memory |= !example;
        if (example) {
            *example = node;
        }
        if (!style->colon.size && !trivia_comments(node->colon).size &&
            !trivia_has_break(node->colon)) {
            style->colon = node->colon;
        }
    }
    if (node->previous && !found->has_after_comma && !trivia_has_break(node->lead)) {
        found->has_after_comma = true;
        style->after_comma = trivia_space(node->lead);
    }
    if (first_of(node)) {
        survey_list(found, node);
    }
    for (const draft_node *item = first_of(node); item; item = next_of(item)) {
        survey_node(found, item);
    }
}

static piece find_line_break(const json_source *source) {
    for (uint32_t at = 0; at < source->size; at++) {
        if (trivia_is_break((char)source->bytes[at])) {
            const bool is_pair = at + 1 < source->size && source->bytes[at + 1] == '\n';
            return piece_of(source->bytes[at] == '\n' ? "\n" : is_pair ? "\r\n" : "\r");
        }
    }
    return piece_of("\n");
}

static size_t find_width(const json_source *source) {
    size_t width = USUAL_WIDTH;
    for (uint32_t at = 0, begin = 0; at < source->size; at++) {
        begin = trivia_is_break((char)source->bytes[at]) ? at + 1 : begin;
        width = at + 1 - begin > width ? at + 1 - begin : width;
    }
    return width;
}

bool draft_survey(gft_json_draft *draft) {
    draft_style *style = &draft->style;
    survey found = {.style = style};
    survey_node(&found, draft->root);
    style->line_break = find_line_break(&draft->document->source);
    style->indent = style->indent.size ? style->indent : piece_of("    ");
    style->colon = style->colon.size ? style->colon : piece_of(": ");
    if (!found.has_after_comma) {
        style->after_comma = piece_of(style->colon.size > 1 || found.has_lines ? " " : "");
    }
    style->has_last_commas = found.last_commas > 0;
    style->expands[LIST_OBJECT] = found.expanded[LIST_OBJECT] > 0;
    style->expands[LIST_OF_LEAVES] = found.expanded[LIST_OF_LEAVES] > 0;
    style->expands[LIST_OF_LISTS] = found.has_lines || style->after_comma.size;
    style->width = style->expands[LIST_OF_LISTS] ? find_width(&draft->document->source) : SIZE_MAX;
    return !found.out_of_memory;
}

const draft_node *draft_example(const gft_json_draft *draft, const char *key) {
    const draft_node *const *example =
        key ? gft_map_get(&draft->style.examples, gft_hash_text(key)) : NULL;
    return example ? *example : NULL;
}

// NULL unless it is a list of the same class, with items.
static const draft_node *comparable(const draft_node *list, const draft_node *example) {
    return example != list && first_of(example) && class_of(example) == class_of(list) ? example
                                                                                       : NULL;
}

static bool should_expand(const draft_style *style, const draft_node *list,
                          const draft_node *example) {
    const list_class class = class_of(list);
    if (trivia_is_open(list->head) || trivia_has_break(list->tail)) {
        return true;
    }
    if (class == LIST_OF_LISTS && first_of(list)->value.kind == GFT_JSON_OBJECT) {
        return example && (is_expanded(example) || list->value.count <= example->value.count)
                   ? is_expanded(example)
                   : style->expands[class];
    }
    return (trivia_has_break(list->lead) || (!parent_of(list) && example)) &&
           (example ? is_expanded(example) : class != LIST_OF_LISTS && style->expands[class]);
}

// In a list that begins on its bracket's line, a member wraps where the example's does.
static piece lead_on_one_line(gft_json_draft *draft, const draft_node *item,
                              const draft_node *example) {
    const draft_node *like = item->value.key ? member_of(example, item->value.key) : NULL;
    return like && trivia_has_break(like->lead) && !is_expanded(example) &&
                   trivia_has_break(parent_of(item)->lead)
               ? draft_join(draft, draft->style.line_break, draft_line_indent(parent_of(item)),
                            extra_indent(like))
               : draft->style.after_comma;
}

void draft_arrange(gft_json_draft *draft, draft_node *list, const draft_node *example) {
    const draft_style *style = &draft->style;
    if (!first_of(list)) {
        return;
    }
    example = comparable(list, example);
    const bool expands = should_expand(style, list, example);
    const piece indent = draft_line_indent(list), padding = style->padding[class_of(list)];
    const piece own_line =
        expands ? draft_join(draft, style->line_break, indent, style->indent) : (piece){0};
    for (draft_node *item = first_of(list); item; item = next_of(item)) {
        item->lead = expands          ? own_line
                     : item->previous ? lead_on_one_line(draft, item, example)
                                      : padding;
        item->colon = item->value.key ? style->colon : (piece){0};
        item->before_comma = (piece){0};
    }
    list->tail = expands ? draft_join(draft, style->line_break, indent, (piece){0}) : padding;
    list->has_last_comma = expands && style->has_last_commas;
}

// Of a value, up to the end of its first line.
static size_t width_of(const draft_node *node) {
    size_t width = node->key.size + node->colon.size + node->literal.size +
                   (json_is_list(&node->value) ? 2 : 0);
    for (const draft_node *item = first_of(node); item && !trivia_has_break(item->lead);
         item = next_of(item)) {
        width += item->lead.size + width_of(item) + (next_of(item) != NULL);
    }
    return width;
}

void draft_wrap(gft_json_draft *draft, draft_node *member) {
    const draft_node *object = parent_of(member), *first = member;
    if (!member->value.key || !member->previous || !trivia_has_break(object->lead) ||
        member->lead.size > 1 || trivia_has_break(member->lead)) {
        return;
    }
    size_t column = width_of(member) + 2;
    while (first->previous && !trivia_has_break(first->lead)) {
        column += first->lead.size + 1;
        first = first->previous;
        column += width_of(first);
    }
    const piece hanging =
        trivia_has_break(first->lead)
            ? trivia_indent(first->lead)
            : draft_join(draft, draft_line_indent(object), piece_of(" "), first->lead);
    if (column + hanging.size > draft->style.width) {
        const piece former = draft_line_indent(member);
        member->lead = draft_join(draft, draft->style.line_break, hanging, (piece){0});
        draft_reindent(draft, member, former, (piece){0});
    }
}

void draft_lay_out(gft_json_draft *draft, draft_node *node, const draft_node *example) {
    node->head = node->tail = (piece){0};
    node->has_last_comma = false;
    draft_arrange(draft, node, example);
    for (draft_node *item = first_of(node); item; item = next_of(item)) {
        const char *key = item->value.key;
        const draft_node *like = key ? member_of(example, key) : first_of(example);
        item->trail = (piece){0};
        draft_lay_out(draft, item, like ? like : draft_example(draft, key));
        draft_wrap(draft, item);
    }
}

// Each of its lines begins with `now` in place of `former`, and ends as the draft's lines do.
static piece shift_lines(gft_json_draft *draft, piece trivia, piece former, piece now) {
    gft_json_text text = {0};
    json_sink sink = {.text = &text, .limit = GFT_MAX_FILE_SIZE};
    for (size_t at = 0; at < trivia.size; at++) {
        if (!trivia_is_break(trivia.text[at])) {
            json_put(&sink, trivia.text + at, 1);
            continue;
        }
        at += piece_starts_with(piece_from(trivia, at), piece_of("\r\n"));
        json_put(&sink, draft->style.line_break.text, draft->style.line_break.size);
        const piece line = piece_from(trivia, at + 1);
        if (piece_starts_with(line, former) && !trivia_starts_with_break(line)) {
            json_put(&sink, now.size ? now.text : "", now.size);
            at += former.size;
        }
    }
    if (sink.full) {
        draft_fail(draft, JSON_OUT_OF_MEMORY);
    }
    trivia = draft_join(draft, (piece){text.items, text.count}, (piece){0}, (piece){0});
    gft_array_free(&text);
    return trivia;
}

static void shift_within(gft_json_draft *draft, draft_node *node, piece former, piece now,
                         bool with_lead) {
    piece *pieces[] = {&node->colon, &node->head, &node->tail, &node->before_comma, &node->lead};
    for (size_t i = 0; i < GFT_COUNT(pieces) - (with_lead ? 0 : 2); i++) {
        if (trivia_has_break(*pieces[i])) {
            *pieces[i] = shift_lines(draft, *pieces[i], former, now);
        }
    }
    for (draft_node *item = first_of(node); item; item = next_of(item)) {
        shift_within(draft, item, former, now, true);
    }
}

void draft_reindent(gft_json_draft *draft, draft_node *node, piece former, piece comments) {
    const piece now = draft_line_indent(node);
    shift_within(draft, node, former, now, false);
    if (comments.size) {
        const piece above = shift_lines(draft, comments, former, now);
        node->lead = draft_join(draft, above, draft->style.line_break, now);
    }
}
