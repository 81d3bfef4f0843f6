// Puts a draft's pieces together again.
#include "drafts/draft.h"

typedef struct printer {
    json_sink sink;
    piece line_break;
    const draft_node *commented; // the node whose `//` comment has just been printed, or NULL
} printer;

static void put_bytes(printer *out, piece text) {
    if (text.size) {
        json_put(&out->sink, text.text, text.size);
    }
}

// An edit may have put something after a `//` comment, which then needs a line of its own.
static void put(printer *out, piece text) {
    if (!text.size) {
        return;
    }
    if (out->commented && !trivia_starts_with_break(text)) {
        put_bytes(out, out->line_break);
        put_bytes(out, draft_line_indent(out->commented));
    }
    out->commented = NULL;
    put_bytes(out, text);
}

static void put_trivia(printer *out, const draft_node *node, piece trivia) {
    put(out, trivia);
    if (trivia_is_open(trivia)) {
        out->commented = node;
    }
}

static void put_node(printer *out, const draft_node *node, uint32_t depth) {
    put_trivia(out, node, node->lead);
    put(out, node->key);
    put(out, node->colon);
    put(out, node->literal);
    if (json_is_list(&node->value) && depth == JSON_MAX_DEPTH) {
        out->sink.unreadable = JSON_TOO_DEEP;
    } else if (json_is_list(&node->value)) {
        const char *brackets = node->value.kind == GFT_JSON_ARRAY ? "[]" : "{}";
        put(out, (piece){brackets, 1});
        put_trivia(out, node, node->head);
        for (const draft_node *item = first_of(node); item; item = next_of(item)) {
            put_node(out, item, depth + 1);
        }
        put_trivia(out, node, node->tail);
        put(out, (piece){brackets + 1, 1});
    }
    const bool has_comma = next_of(node) || (parent_of(node) && parent_of(node)->has_last_comma);
    put_trivia(out, node, has_comma ? node->before_comma : trivia_comments(node->before_comma));
    put(out, piece_of(has_comma ? "," : ""));
    put_trivia(out, node, node->trail);
}

bool draft_print(gft_json_draft *draft, gft_json_text *bytes, gft_error *error) {
    printer out = {{.text = bytes, .limit = GFT_MAX_FILE_SIZE / 2},
                   .line_break = draft->style.line_break};
    bytes->count = 0;
    put_node(&out, draft->root, 0);
    gft_error cause = draft->failure;
    if (!cause.message[0] && (out.sink.full || out.sink.unreadable)) {
        gft_fail(&cause, "%s",
                 out.sink.full ? "it is larger than 1 GiB, or memory ran out"
                               : out.sink.unreadable);
    }
    return (!cause.message[0] && text_encode(bytes, draft->encoding, &cause)) ||
           gft_fail(error, "%s%s%s", draft->document->file, draft->document->file[0] ? ": " : "",
                    cause.message);
}
