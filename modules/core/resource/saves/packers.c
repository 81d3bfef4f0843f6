// Keeps packers in the runtime's registry, and gives them their format: a value is JSON text that
// ends with a zero, and bytes are as they are.
#include "saves.h"

#include <graft/registry.h>

GFT_STRUCT(resource_packer, (foreign(const gft_type), type));

enum { PACK, UNPACK };

struct gft_packing {
    const void *data;
    resource_package *package;
    bool failed;
    gft_error error;
};

typedef struct unpack_call {
    gft_load *load;
    bool unpacked;
} unpack_call;

void resource_add_packer(const gft_packer *given) {
    gft_packer packer;
    gft_desc_copy(gft_packer, &packer, given);
    GFT_ASSERT(packer.type && packer.pack && packer.unpack);
    resource_packer *kept = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(resource_packer),
        .name = packer.type->name,
        .functions = {[PACK] = (gft_function)packer.pack, [UNPACK] = (gft_function)packer.unpack},
        .patient = true,
    }));
    if (kept) {
        kept->type = packer.type;
    }
}

static gft_registration packer_of(const gft_type *type) {
    const gft_registration_list packers =
        gft_registry->list(gft_self, gft_type_of(resource_packer));
    for (uint32_t i = 0; i < packers.count; i++) {
        const resource_packer *packer = gft_registry->data(packers.items[i]);
        if (resource_type_key(packer->type) == resource_type_key(type)) {
            return packers.items[i];
        }
    }
    return (gft_registration){0};
}

bool resource_has_packer(const gft_type *type) {
    const gft_registration packer = packer_of(type);
    return !gft_is_null(packer);
}

void resource_pack_bytes(gft_packing *packing, const void *items, size_t count, size_t size) {
    const size_t end = packing->package->own.bytes.count;
    if (packing->failed || !count || !size) {
        return;
    }
    if (count > (RESOURCE_MAX_EMBEDDED_BYTES - end) / size) {
        packing->failed = !gft_fail(&packing->error, RESOURCE_TOO_LARGE_TO_EMBED);
    } else if (!gft_array_resize(&packing->package->own.bytes, end + count * size)) {
        packing->failed = !gft_fail(&packing->error, "out of memory");
    } else {
        memcpy(packing->package->own.bytes.items + end, items, count * size);
    }
}

void resource_pack_value(gft_packing *packing, const gft_type *type, const void *value) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, RESOURCE_MAX_EMBEDDED_BYTES);
    gft_json->write(writer, NULL, type, value);
    gft_error cause = {"out of memory"};
    if (gft_json->finish(writer, &cause)) {
        resource_pack_bytes(packing, text.items, (size_t)text.count + 1, 1);
    } else {
        packing->failed = !gft_fail(&packing->error, "%s", cause.message);
    }
    gft_array_free(&text);
}

static void call_pack(const gft_function *functions, void *context) {
    gft_packing *packing = context;
    const gft_packer packer = {.pack = (GFT_TYPEOF(packer.pack))functions[PACK]};
    packer.pack(packing, packing->data);
}

bool resource_pack(gft_handle handle, resource_package *package, gft_error *error) {
    const resource_entry *entry = resource_entry_of(handle);
    gft_packing packing = {.data = entry->current.data, .package = package};
    package->present = package->packed = true;
    if (!gft_registry->invoke(packer_of(entry->type), call_pack, &packing)) {
        return gft_fail(error, "its packer crashed, or that module is suspended");
    }
    return !packing.failed || gft_fail(error, "%s", packing.error.message);
}

static gft_bytes take(gft_load *load, size_t size) {
    const gft_bytes taken = {load->bytes.data, size};
    load->bytes = (gft_bytes){taken.data + size, load->bytes.size - size};
    return taken;
}

void *resource_unpack_bytes(gft_load *load, size_t count, size_t size) {
    if (size && count > load->bytes.size / size) {
        gft_fail(&load->error, "it is cut short");
        return NULL;
    }
    // The spare byte lets there be no items.
    void *items = gft_allocate_zeroed(load->allocator, count * size + 1, 1);
    if (!items) {
        gft_fail(&load->error, "out of memory");
        return NULL;
    }
    return memcpy(items, take(load, count * size).data, count * size);
}

bool resource_unpack_value(gft_load *load, const gft_type *type, void *value) {
    const size_t length = strlen((const char *)load->bytes.data);
    if (length >= load->bytes.size) {
        return gft_fail(&load->error, "it is cut short");
    }
    const gft_bytes text = {take(load, length + 1).data, length};
    gft_json_document *document = gft_json->parse(text, NULL, &load->error);
    const gft_json_reader reader = {.struct_size = sizeof reader,
                                    .document = document,
                                    .allocator = load->allocator,
                                    .skip_unknown_keys = true,
                                    .holder = load->resource};
    const bool read =
        document && gft_json->read(&reader, gft_json->root(document), type, value, &load->error);
    gft_json->close(document);
    return read;
}

static void call_unpack(const gft_function *functions, void *context) {
    unpack_call *call = context;
    call->unpacked = ((gft_load_fn)functions[UNPACK])(call->load);
}

bool resource_unpack(gft_load *load) {
    const gft_type *type = resource_entry_of(load->resource)->type;
    unpack_call call = {.load = load};
    return gft_registry->invoke(packer_of(type), call_unpack, &call)
               ? call.unpacked
               : gft_fail(&load->error, "no running module can unpack a %s; add one to the set",
                          type ? type->name : "resource");
}
