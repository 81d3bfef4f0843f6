// Edits a JSON file as a person would: only the edited values change, and every other byte stays.
//
//     gft_json_draft *draft = gft_json_edit->open(bytes, "ship.json", &error);
//     gft_json_edit->assign(draft, gft_json->member(gft_json_edit->root(draft), "speed"), "12");
//     gft_json_edit->print(draft, &edited, &error);
//     gft_json_edit->close(draft);
//
// A draft's values are walked and read with <graft/json.h>, and show each edit at once. New text
// takes its layout from the values beside it. An edit that fails is remembered for `print` to
// report, and an edit of a NULL value does nothing.
#ifndef GRAFT_JSON_EDIT_H
#define GRAFT_JSON_EDIT_H

#include <graft/json.h>
#include <graft/path.h>

// A JSON file that is being edited, from gft_json_edit->open. It is for one thread at a time.
typedef struct gft_json_draft gft_json_draft;

// Writes the text by which the edited file names a handle that is not null. False, with the cause,
// if it has none.
typedef bool (*gft_json_spell_fn)(const gft_type *type, gft_handle handle, gft_path *text,
                                  void *context, gft_error *error);

// A change of a described value, for gft_json_edit->update.
typedef struct gft_json_change {
    uint32_t struct_size;
    const gft_type *type;
    const void *before;      // what the JSON is read as now, with what its absent keys leave
    const void *after;       // what it is to be read as
    gft_json_spell_fn spell; // optional: in place of the handles' codecs
    void *context;           // for `spell`
} gft_json_change;
GFT_DESCRIPTOR(gft_json_change, context);

// A place in an array or an object of a draft.
typedef struct gft_json_slot {
    gft_json_value list;
    gft_json_value before; // the item that is to follow; NULL for the end
    const char *key;       // in an object
} gft_json_slot;

// Editing JSON files in place. A module gets `gft_json_edit` by listing `uses(json_edit)`.
GFT_INTERFACE(json_edit, 1,
    // Parses a file's bytes, for the caller to free with `close`. `file` is its name in errors, or
    // NULL; the bytes are not needed afterwards. NULL for a syntax error, or if memory ran out. Any
    // thread.
    (gft_json_draft *, open, (gft_bytes bytes, const char *file, gft_error *error)),
    // Frees a draft, with all its values. NULL is ignored. Any thread.
    (void, close, (gft_json_draft *draft)),
    // The draft's outermost value. Any thread.
    (gft_json_value, root, (const gft_json_draft *draft)),
    // The document to give to gft_json->read and `locate` with the draft's values. Lines are those
    // of the file as it was opened. Any thread.
    (const gft_json_document *, document, (const gft_json_draft *draft)),
    // Replaces `bytes`, which the caller frees with gft_array_free, with the edited file in its own
    // encoding. False if an edit has failed, or memory ran out. Any thread.
    (bool, print, (gft_json_draft *draft, gft_json_text *bytes, gft_error *error)),

    // Gives a value that of the JSON text. Those of its parts that are equal already keep their
    // spelling, and its comments stay. Any thread.
    (void, assign, (gft_json_draft *draft, gft_json_value value, const char *json)),
    // Adds the value of the JSON text, and returns it; NULL on failure. Any thread.
    (gft_json_value, insert, (gft_json_draft *draft, gft_json_slot slot, const char *json)),
    // Adds a copy of a value of this or another draft, with its layout and its comments, and returns
    // that; NULL on failure. Any thread.
    (gft_json_value, copy, (gft_json_draft *draft, gft_json_slot slot, gft_json_value original)),
    // Moves a value, with the comments that are its own, to a slot that is not within it. Any
    // thread.
    (void, move, (gft_json_draft *draft, gft_json_slot slot, gft_json_value value)),
    // Removes an item or a member, with the comment after it on its line. Comments above it stay.
    // Any thread.
    (void, remove, (gft_json_draft *draft, gft_json_value value)),
    // Writes the fields that a change alters, each in the notation that it has or that its key has
    // elsewhere in the file. A rotation that is written as angles may be off by a thousandth of a
    // degree; all else reads back exactly. Any thread, but a type with handles and no `spell` needs
    // the main thread.
    (void, update, (gft_json_draft *draft, gft_json_value value, const gft_json_change *change)),
    // Makes in `draft` the edits that have turned `base` into `edited`, beside those that it has had
    // itself since it was `base`. The objects of an array are told apart by their content and their
    // "name". False, naming the value, if both have changed one; close the draft then. Any thread.
    (bool, merge, (gft_json_draft *draft, const gft_json_draft *base, const gft_json_draft *edited,
                   gft_error *error)),
    // Lays out a value afresh as its neighbours are, with no comments, as for one that has been built
    // a part at a time. Any thread.
    (void, tidy, (gft_json_draft *draft, gft_json_value value)),
    // Opens the draft of a new file, whose value is that of the JSON text, in the encoding and the
    // style of another. That one must stay open for as long as this. NULL for a syntax error, or if
    // memory ran out. Any thread.
    (gft_json_draft *, open_like, (const gft_json_draft *example, const char *json, gft_error *error)));

#endif
