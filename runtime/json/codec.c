// Finds and calls the codec for a family of handles.
#include "json/codec.h"

#include <graft/jobs.h>
#include <graft/name.h>
#include <graft/registry.h>

GFT_STRUCT(json_codec_entry, (gft_name, family));

enum { READ, WRITE };

typedef struct codec_call {
    const gft_json_reader *reader;
    const gft_type *type;
    gft_handle handle;
    const char *input;
    char *output;
    size_t capacity;
    gft_error *error;
    bool ok;
} codec_call;

void json_add_codec(const gft_json_codec *given) {
    gft_json_codec codec;
    gft_desc_copy(gft_json_codec, &codec, given);
    GFT_ASSERT(codec.read && codec.write);
    json_codec_entry *entry = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .struct_size = sizeof(gft_registration_desc),
        .kind = gft_type_of(json_codec_entry),
        .name = codec.family,
        .functions = {[READ] = (gft_function)codec.read, [WRITE] = (gft_function)codec.write},
        .patient = true, // reading a handle may load what it names
        .unique = true,
    }));
    if (entry) {
        entry->family = gft_names->intern(codec.family);
    }
}

static gft_registration codec_for(const gft_type *type) {
    const gft_registration_list codecs =
        gft_registry->list(gft_self, gft_type_of(json_codec_entry));
    gft_registration fallback = {0};
    for (uint32_t i = 0; i < codecs.count; i++) {
        const json_codec_entry *entry = gft_registry->data(codecs.items[i]);
        if (entry->family.text == type->family) {
            return codecs.items[i];
        }
        fallback = strcmp(gft_name_text(entry->family), "*") == 0 ? codecs.items[i] : fallback;
    }
    return fallback;
}

static void call_read(const gft_function *functions, void *context) {
    codec_call *call = context;
    const gft_json_codec codec = {.read = (GFT_TYPEOF(codec.read))functions[READ]};
    call->ok = codec.read(call->reader, call->type, call->input, &call->handle, call->error);
}

static void call_write(const gft_function *functions, void *context) {
    codec_call *call = context;
    const gft_json_codec codec = {.write = (GFT_TYPEOF(codec.write))functions[WRITE]};
    call->ok = codec.write(call->type, call->handle, call->output, call->capacity);
}

bool json_read_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                      gft_handle *handle, gft_error *error) {
    codec_call call = {.reader = reader, .type = type, .input = text, .error = error};
    if (gft_in_shared_loop()) {
        return gft_fail(error, "a parallel system cannot load a %s", type->name);
    }
    if (!gft_registry->invoke(codec_for(type), call_read, &call)) {
        return gft_fail(error, "no running module can read a %s", type->name);
    }
    if (call.ok) {
        *handle = call.handle;
    }
    return call.ok;
}

bool json_format_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity) {
    codec_call call = {.type = type, .handle = handle, .capacity = capacity};
    call.output = text;
    return !gft_is_null(handle) && gft_registry->invoke(codec_for(type), call_write, &call) &&
           call.ok;
}
