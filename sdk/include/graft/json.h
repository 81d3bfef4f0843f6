// JSON, read into and written from described types.
//
// A document may have a byte-order mark, be UTF-16, and hold comments and trailing commas. Every
// error begins "FILE:LINE:COLUMN: ". docs/json.md gives the notation of each kind of field.
#ifndef GRAFT_JSON_H
#define GRAFT_JSON_H

#include <graft/array.h>
#include <graft/log.h>

typedef struct gft_json_document gft_json_document;
typedef struct gft_json_node gft_json_node;
typedef struct gft_json_writer gft_json_writer;

// A field of this type receives its part of the document unread, or NULL if the key is absent.
typedef const gft_json_node *gft_json_value;
GFT_LEAF(gft_json_value, GFT_KIND_JSON, NULL);

// Text that grows. Once written to, it has a zero after its last item.
typedef GFT_ARRAY(char) gft_json_text;

typedef enum gft_json_kind {
    GFT_JSON_ABSENT, // of a NULL node
    GFT_JSON_NULL,
    GFT_JSON_BOOL,
    GFT_JSON_NUMBER,
    GFT_JSON_TEXT,
    GFT_JSON_ARRAY,
    GFT_JSON_OBJECT,
} gft_json_kind;

// Told of a value that could not be read exactly. `cause` lasts for the call, and has no place in
// it: `locate` adds that.
typedef void (*gft_json_misfit_fn)(gft_json_value node, const char *cause, void *context);

typedef struct gft_json_reader {
    uint32_t struct_size;
    const gft_json_document *document;
    gft_allocator allocator; // for the containers that the document fills
    bool skip_unknown_keys;  // for other people's formats; in ours an unknown key is an error
    gft_handle holder;       // the resource being loaded, if any: it holds the resources named
    // If set, a value that does not fit its field, or has none, is reported here and reading goes
    // on: the field takes the nearest value that it can hold, or else stays as it was.
    gft_json_misfit_fn on_misfit;
    void *context; // for `on_misfit`
    // With no `holder`, the resources named stay loaded for the rest of the run. If this is set,
    // that module gets the references to those that have failed to load instead, and so can release
    // them.
    gft_module failure_holder;
    // With no `holder`, the resources named stay loaded only until the next frame ends, unless a
    // module has retained them by then or a component names them.
    bool lease;
    // Optional: reading adds one to this for each key that it refuses for naming no field.
    uint32_t *unknown_keys;
} gft_json_reader;
GFT_DESCRIPTOR(gft_json_reader, holder);

// How the handles of one family are spelt, as text. A null handle is always `null`.
typedef struct gft_json_codec {
    uint32_t struct_size;
    const char *family; // or "*", for the families that have no codec of their own
    // The error gives the cause; the place is added for it.
    bool (*read)(const gft_json_reader *reader, const gft_type *type, const char *text,
                 gft_handle *handle, gft_error *error);
    // False for a stale handle, which is written as `null`.
    bool (*write)(const gft_type *type, gft_handle handle, char *text, size_t capacity);
} gft_json_codec;
GFT_DESCRIPTOR(gft_json_codec, write);

// A document or a writer is for one thread at a time. Types with handles need the main thread.
GFT_INTERFACE(json, 1,
    // `file` is the name for errors. The text is not needed afterwards.
    (gft_json_document *, parse, (gft_bytes text, const char *file, gft_error *error)),
    (void, close, (gft_json_document *document)),
    (gft_json_value, root, (const gft_json_document *document)),
    // Fails unless the root is an object whose "version" (1 if absent) is at most `newest`.
    // Reading the root into a struct that has no such field then passes over that key.
    (bool, check_version, (gft_json_document *document, uint32_t newest, gft_error *error)),
    // Reads `node` over `value`, which starts as the type's defaults or an earlier reading: absent
    // keys leave their fields alone. On failure `value` is partly read, and can be released.
    (bool, read, (const gft_json_reader *reader, gft_json_value node, const gft_type *type,
                  void *value, gft_error *error)),
    // Puts the node's place and path before the error's message, and returns false:
    //     return gft_fail(error, "too large") || gft_json->locate(document, node, error);
    (bool, locate, (const gft_json_document *document, gft_json_value node, gft_error *error)),

    // For walking by hand. Each accepts NULL, and gives NULL if there is no such thing.
    (gft_json_kind, kind, (gft_json_value node)),
    (gft_json_value, member, (gft_json_value object, const char *key)),
    (gft_json_value, first, (gft_json_value array_or_object)),
    (gft_json_value, next, (gft_json_value node)),
    (const char *, key, (gft_json_value member)),
    (const char *, text, (gft_json_value node)),

    // Streams to a temporary file that `finish` moves to `path`, indented. With a NULL path it
    // streams to standard output, on one line. `key` is NULL outside an object. The calls up to
    // `finish` accept a NULL writer, and keep their failures for it to report.
    (gft_json_writer *, open_writer, (const char *path, gft_error *error)),
    // A writer that adds one line to `text`, and fails if that would pass `limit` bytes in all.
    // NULL if memory ran out.
    (gft_json_writer *, open_text, (gft_json_text *text, size_t limit)),
    (void, begin_object, (gft_json_writer *writer, const char *key)),
    (void, begin_array, (gft_json_writer *writer, const char *key)),
    (void, end, (gft_json_writer *writer)),
    // Equal values give equal bytes, and every number reads back exactly.
    (void, write, (gft_json_writer *writer, const char *key, const gft_type *type,
                   const void *value)),
    // As `write`, for one field of a struct. `value` is the field's own address.
    (void, write_field, (gft_json_writer *writer, const char *key, const gft_field *field,
                         const void *value)),
    (void, write_text, (gft_json_writer *writer, const char *key, const char *text)),
    (bool, finish, (gft_json_writer *writer, gft_error *error)),

    // Call from `attach`.
    (void, codec, (const gft_json_codec *codec)),

    // In place of `finish`: frees the writer, which may be NULL, and leaves its file as it was.
    (void, abandon, (gft_json_writer *writer)));

#endif
