// The json_edit interface's table.
#include "drafts/draft.h"

static gft_json_draft *open_draft(gft_bytes bytes, const char *file, gft_error *error) {
    gft_json_draft *draft = draft_parse(bytes, file, error);
    if (draft && !draft_survey(draft)) {
        gft_fail(error, JSON_OUT_OF_MEMORY);
        draft_close(draft);
        return NULL;
    }
    return draft;
}

static gft_json_draft *open_like(const gft_json_draft *example, const char *json,
                                 gft_error *error) {
    gft_json_draft *draft = draft_parse(gft_bytes_of(json), NULL, error);
    if (draft) {
        draft->encoding = example->encoding;
        draft->style = example->style;
        memset(&draft->style.examples, 0, sizeof draft->style.examples);
        draft->root->trail = draft->style.line_break;
        draft_lay_out(draft, draft->root, example->root);
    }
    return draft;
}

static gft_json_value root(const gft_json_draft *draft) {
    return &draft->root->value;
}

static const gft_json_document *document(const gft_json_draft *draft) {
    return draft->document;
}

const gft_json_edit_api *gft_json_edit = &(const gft_json_edit_api){
    .open = open_draft,
    .close = draft_close,
    .root = root,
    .document = document,
    .print = draft_print,
    .assign = draft_assign,
    .insert = draft_insert,
    .copy = draft_copy,
    .move = draft_move,
    .remove = draft_remove,
    .update = draft_update,
    .merge = draft_merge,
    .tidy = draft_tidy,
    .open_like = open_like,
};
