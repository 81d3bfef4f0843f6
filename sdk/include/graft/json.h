// JSON, read into and written from described types.
//
// A document may have a byte-order mark, be UTF-16, and hold comments and trailing commas. Every
// error begins "FILE:LINE:COLUMN: ". docs/json.md gives the notation of each kind of field.
#ifndef GRAFT_JSON_H
#define GRAFT_JSON_H

#include <graft/array.h>
#include <graft/log.h>

// The types of a file's values, for gft_json->add_to_schema. Free it with gft_array_free.
typedef GFT_ARRAY(const gft_type *) gft_schema;

// A document, from gft_json->parse, `stream_file` or `stream_text`. It is for one thread at a time.
typedef struct gft_json_document gft_json_document;
// One value in a document. It is valid until the document is closed.
typedef struct gft_json_node gft_json_node;
// A document that is being written. It is for one thread at a time.
typedef struct gft_json_writer gft_json_writer;

// A value in a document, valid until that is closed. A field of this type receives its part of the
// document unread, or NULL if the key is absent.
typedef const gft_json_node *gft_json_value;
GFT_LEAF(gft_json_value, GFT_KIND_JSON, NULL);

// A growing buffer for gft_json->open_text, which its owner frees with gft_array_free. Once written
// to, it has a zero after its last item.
typedef GFT_ARRAY(char) gft_json_text;

// What a JSON value is, as gft_json->kind gives it.
typedef enum gft_json_kind {
    GFT_JSON_ABSENT, // of a NULL node
    GFT_JSON_NULL,
    GFT_JSON_BOOL,
    GFT_JSON_NUMBER,
    GFT_JSON_TEXT,
    GFT_JSON_ARRAY,
    GFT_JSON_OBJECT,
} gft_json_kind;

// A reader's callback for a value that could not be read exactly. `cause` is valid during the call,
// and does not say where the value is: gft_json->locate adds that.
typedef void (*gft_json_misfit_fn)(gft_json_value node, const char *cause, void *context);

// What gft_json->each calls for the item or member number `index`, from 0. Return false to stop.
typedef bool (*gft_json_item_fn)(gft_json_value item, uint32_t index, void *context);

// The options of gft_json->read. Only `document` must be set.
typedef struct gft_json_reader {
    uint32_t struct_size;
    const gft_json_document *document; // the one that holds the node to be read
    gft_allocator allocator;           // for the containers that the document fills
    bool skip_unknown_keys; // for other people's formats; in ours an unknown key is an error
    gft_handle holder;      // the resource being loaded, if any: it holds the resources named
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

// Converts the handles of one family to and from text, for gft_json->codec. A null handle is always
// `null`.
typedef struct gft_json_codec {
    uint32_t struct_size;
    const char *family; // or "*", for the families that have no codec of their own
    // Finds the handle that `text` names. The error gives the cause; the place is added for it.
    bool (*read)(const gft_json_reader *reader, const gft_type *type, const char *text,
                 gft_handle *handle, gft_error *error);
    // Writes the handle's terminated text. False for a stale handle, which is written as `null`.
    bool (*write)(const gft_type *type, gft_handle handle, char *text, size_t capacity);
} gft_json_codec;
GFT_DESCRIPTOR(gft_json_codec, write);

// Reading and writing JSON. A module gets `gft_json` by listing `uses(json)` in GFT_MODULE.
GFT_INTERFACE(json, 1,
    // Parses a document, for the caller to free with `close`. `file` is its name in errors, or
    // NULL; the text is not needed afterwards. NULL for a syntax error, or if memory ran out. Any
    // thread.
    (gft_json_document *, parse, (gft_bytes text, const char *file, gft_error *error)),
    // Frees a document, with all its nodes and their texts. NULL is ignored. Any thread.
    (void, close, (gft_json_document *document)),
    // The document's outermost value. Any thread.
    (gft_json_value, root, (const gft_json_document *document)),
    // Fails unless the root is an object whose "version" (1 if absent) is from 1 to `newest`.
    // Reading the root into a struct that has no such field then passes over that key. Any thread.
    (bool, check_version, (gft_json_document *document, uint32_t newest, gft_error *error)),
    // Reads `node` over `value`, which starts as the type's defaults or an earlier reading: absent
    // keys leave their fields alone. The caller frees the value's containers with
    // gft_types->release, also on failure, when it is partly read. Any thread, but a type with
    // handles needs the main thread.
    (bool, read, (const gft_json_reader *reader, gft_json_value node, const gft_type *type,
                  void *value, gft_error *error)),
    // Puts the node's file, line, column and path before the error's message. It returns false, so
    // that it can follow `gft_fail(error, ...) ||` in a return statement. Any thread.
    (bool, locate, (const gft_json_document *document, gft_json_value node, gft_error *error)),

    // What kind of value the node is; GFT_JSON_ABSENT for NULL. Any thread.
    (gft_json_kind, kind, (gft_json_value node)),
    // The value of an object's key. NULL if it has no such key, or is NULL or no object. Any
    // thread.
    (gft_json_value, member, (gft_json_value object, const char *key)),
    // The first item of an array or member of an object. NULL if there is none, or for NULL. For an
    // array of a streamed document, use `each` or `expand` instead. Any thread.
    (gft_json_value, first, (gft_json_value array_or_object)),
    // The item or member that follows this one. NULL after the last, or for NULL. Any thread.
    (gft_json_value, next, (gft_json_value node)),
    // The key of an object's member, which the document owns. NULL for any other node, or for NULL.
    // Any thread.
    (const char *, key, (gft_json_value member)),
    // The text of a string, which the document owns. NULL for any other node, or for NULL. Any
    // thread.
    (const char *, text, (gft_json_value node)),

    // Opens a writer of indented JSON to a temporary file, which `finish` moves to `path`. With a
    // NULL path it writes one line to standard output. End it with `finish` or `abandon`. NULL on
    // failure, which every call on a writer accepts. Any thread.
    (gft_json_writer *, open_writer, (const char *path, gft_error *error)),
    // Opens a writer that appends one line to `text`; `finish` fails if that would pass `limit`
    // bytes in all. End it with `finish` or `abandon`. NULL if memory ran out. Any thread.
    (gft_json_writer *, open_text, (gft_json_text *text, size_t limit)),
    // Opens an object, to be closed with `end`. `key` is NULL except within an object. A failure is
    // kept for `finish` to report. Any thread.
    (void, begin_object, (gft_json_writer *writer, const char *key)),
    // Opens an array, to be closed with `end`. `key` is NULL except within an object. A failure is
    // kept for `finish` to report. Any thread.
    (void, begin_array, (gft_json_writer *writer, const char *key)),
    // Closes the innermost open object or array. If there is none, `finish` fails. Any thread.
    (void, end, (gft_json_writer *writer)),
    // Writes a described value. `key` is NULL except within an object. Equal values give equal
    // bytes, and every number reads back exactly. A failure is kept for `finish` to report. Any
    // thread, but a type with handles needs the main thread.
    (void, write, (gft_json_writer *writer, const char *key, const gft_type *type,
                   const void *value)),
    // Writes one field of a struct; `value` is the field's own address. `key` is NULL except within
    // an object. A failure is kept for `finish` to report. Any thread, but a field with handles
    // needs the main thread.
    (void, write_field, (gft_json_writer *writer, const char *key, const gft_field *field,
                         const void *value)),
    // Writes a string: NULL as "", and a byte that is not UTF-8 as U+FFFD. `key` is NULL except
    // within an object. A failure is kept for `finish` to report. Any thread.
    (void, write_text, (gft_json_writer *writer, const char *key, const char *text)),
    // Completes the output and frees the writer. False, with any former file left as it was, if a
    // write failed or an object or array is still open. For a NULL writer it is false and leaves
    // `error` alone. Any thread.
    (bool, finish, (gft_json_writer *writer, gft_error *error)),

    // Registers the calling module's codec for a family of handles, and copies the descriptor. Call
    // it from `attach`, on the main thread.
    (void, codec, (const gft_json_codec *codec)),

    // Frees a writer in place of `finish`, and leaves its file as it was. NULL is ignored. Any
    // thread.
    (void, abandon, (gft_json_writer *writer)),

    // Opens a file as a streamed document, for the caller to free with `close`. All its syntax is
    // checked at once, but its long arrays stay in the file until `read` or `each` goes through
    // them, an item at a time, so a large file takes little memory. NULL if it cannot be read, for
    // a syntax error, or if memory ran out. Any thread.
    (gft_json_document *, stream_file, (const char *path, gft_error *error)),
    // Opens text as a streamed document, as `stream_file` does a file. The text is not copied, and
    // must last until `close`. `file` is its name in errors, or NULL. NULL for a syntax error, or if
    // memory ran out. Any thread.
    (gft_json_document *, stream_text, (gft_bytes text, const char *file, gft_error *error)),
    // The number of an array's items or an object's members. 0 for any other node, or for NULL. Any
    // thread.
    (uint32_t, count, (gft_json_value array_or_object)),
    // Calls `visit` for each item of an array or member of an object, in order, and for none of any
    // other node or of NULL. In a streamed document, the item and all nodes that are got during the
    // visit are valid only until it returns. False if a visit was, which leaves `error` to it, or if
    // the file could not be read or memory ran out. Any thread.
    (bool, each, (gft_json_value array_or_object, gft_json_item_fn visit, void *context,
                  gft_error *error)),
    // Reads all of a streamed document's value into memory, and returns a node for it whose arrays
    // `first` and `next` can walk. A node of any other document is returned as it is. NULL for NULL,
    // or with the error if the file could not be read or memory ran out. Any thread.
    (gft_json_value, expand, (gft_json_document *document, gft_json_value node, gft_error *error)),

    // Lists the type and all that it holds, unless they are listed, and returns its number, which
    // counts from 1. 0 if it holds a gft_json_value, the list would pass 16,384 types, one is larger
    // than 16 MiB, or memory ran out. Any thread.
    (uint32_t, add_to_schema, (gft_schema *schema, const gft_type *type, gft_error *error)),
    // Writes the descriptions of the listed types as an array, so that a file can say what its values
    // were. Main thread.
    (void, write_schema, (gft_json_writer *writer, const char *key, gft_schema *schema)),
    // Declares the types that `write_schema` wrote, and appends them to `schema`. `list` is not
    // trusted, and must have been expanded. False, with the place, if they are impossible or too
    // large. Main thread.
    (bool, read_schema, (const gft_json_reader *reader, gft_json_value list, gft_schema *schema,
                         gft_error *error)));

#endif
