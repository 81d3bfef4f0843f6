// A draft is a concrete syntax tree: each byte of its file belongs to one piece of one node. Each
// file of this folder calls only those that are listed before it here.
#ifndef DRAFTS_DRAFT_H
#define DRAFTS_DRAFT_H

#include "drafts/trivia.h"
#include "files/text.h"
#include "json/document.h"
#include "json/sink.h"

#include <graft/json_edit.h>
#include <graft/map.h>

// Its text is `lead key colon VALUE before_comma , trail`. The VALUE of a list is
// `[ head ITEMS tail ]`, and that of anything else is its `literal`.
typedef struct draft_node {
    gft_json_node value;
    struct draft_node *previous, *last;
    piece lead, key, colon, literal, before_comma;
    piece trail, head; // the comments that end the line of the comma, and that of the bracket
    piece tail;
    bool has_last_comma;
} draft_node;

// The kinds of list that a file may lay out differently.
typedef enum list_class { LIST_OBJECT, LIST_OF_LEAVES, LIST_OF_LISTS, LIST_CLASSES } list_class;

// How the file is laid out on the whole. A list is expanded if its first item begins a line.
typedef struct draft_style {
    piece line_break, indent, colon, after_comma;
    piece padding[LIST_CLASSES]; // within the brackets of a list on one line
    bool expands[LIST_CLASSES];
    size_t width;                         // that a line should not go beyond
    bool has_last_commas;                 // in expanded lists
    GFT_MAP(const draft_node *) examples; // by the hash of a key: the last member that has it
} draft_style;

struct gft_json_draft {
    gft_json_document *document; // has the first text, and the memory of the nodes
    text_encoding encoding;
    draft_node *root;
    draft_style style;
    gft_error failure; // of the first edit that failed
};

static inline draft_node *node_of(gft_json_value value) {
    return (draft_node *)value;
}

static inline draft_node *parent_of(const draft_node *node) {
    return node_of(node->value.parent);
}

static inline draft_node *next_of(const draft_node *node) {
    return node_of(node->value.next);
}

// NULL for a node that is NULL or no list.
static inline draft_node *first_of(const draft_node *node) {
    return node && json_is_list(&node->value) ? node_of(node->value.first) : NULL;
}

static inline draft_node *member_of(const draft_node *node, const char *key) {
    return node ? node_of(gft_json->member(&node->value, key)) : NULL;
}

// tree.c. Those that return a pointer give NULL on failure, which the draft remembers.

// Remembers the first failure, and returns false.
bool draft_fail(gft_json_draft *draft, const char *cause);
// A copy of the pieces, one after another, in the draft's memory and with a zero after it.
piece draft_join(gft_json_draft *draft, piece a, piece b, piece c);
// Makes a draft that has no style yet.
gft_json_draft *draft_parse(gft_bytes bytes, const char *file, gft_error *error);
void draft_close(gft_json_draft *draft);
// A deep copy of a node of any draft, in no list.
draft_node *draft_clone(gft_json_draft *draft, const draft_node *original);
// The value of a JSON text, in no list.
draft_node *draft_node_from(gft_json_draft *draft, const char *json);
// These two change no piece.
void draft_link(draft_node *list, draft_node *before, draft_node *item);
void draft_unlink(draft_node *item);
// Whether the two say the same, in any spelling. Either may be NULL.
bool draft_are_equal(const draft_node *a, const draft_node *b);

// style.c

// False if memory ran out.
bool draft_survey(gft_json_draft *draft);
// The member elsewhere in the file whose layout and notation one of this key follows, or NULL.
const draft_node *draft_example(const gft_json_draft *draft, const char *key);
// The indentation of the line on which the node begins.
piece draft_line_indent(const draft_node *node);
// Lays out the brackets and the items of a list, but not what is within those, as `example` is or
// else as the file's lists are.
void draft_arrange(gft_json_draft *draft, draft_node *list, const draft_node *example);
// Has a member begin a line, if its object begins one and it would make its own too long.
void draft_wrap(gft_json_draft *draft, draft_node *member);
// Lays out all that is within a node.
void draft_lay_out(gft_json_draft *draft, draft_node *node, const draft_node *example);
// Shifts the lines within a node, whose own line had the indentation `former`, and puts above it
// the comments that stood there, if any.
void draft_reindent(gft_json_draft *draft, draft_node *node, piece former, piece comments);

// print.c

bool draft_print(gft_json_draft *draft, gft_json_text *bytes, gft_error *error);

// splices.c. Those without a comment are the calls of <graft/json_edit.h>.

gft_json_value draft_insert(gft_json_draft *draft, gft_json_slot slot, const char *json);
gft_json_value draft_copy(gft_json_draft *draft, gft_json_slot slot, gft_json_value original);
void draft_move(gft_json_draft *draft, gft_json_slot slot, gft_json_value value);
void draft_tidy(gft_json_draft *draft, gft_json_value value);
void draft_remove(gft_json_draft *draft, gft_json_value value);
void draft_assign(gft_json_draft *draft, gft_json_value value, const char *json);
// Assigns what a node of any draft says.
void draft_assign_node(gft_json_draft *draft, draft_node *node, const draft_node *source);

// notation.c

// Appends the JSON of a value that has no fields, in the notation of `example`, which may be NULL.
// False if json_print has the only notation for it.
bool draft_notate(json_sink *sink, const gft_type *type, const void *value,
                  const draft_node *example);

// update.c

void draft_update(gft_json_draft *draft, gft_json_value value, const gft_json_change *change);

// alignment.c

// The items of two versions of one array.
typedef struct alignment {
    GFT_ARRAY(draft_node *) of_earlier; // by an earlier item's index: the later one, or NULL
    GFT_ARRAY(draft_node *) of_later;
} alignment;

// Pairs the items that are one and the same. `earlier` may be NULL. It is to be freed, even if
// memory ran out.
bool draft_align(alignment *pairs, const draft_node *earlier, const draft_node *later);
void draft_free_alignment(alignment *pairs);

// merge.c

bool draft_merge(gft_json_draft *draft, const gft_json_draft *base, const gft_json_draft *edited,
                 gft_error *error);

#endif
