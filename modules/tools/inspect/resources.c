// The commands that report on resources, and on past loads.
#include "state.h"

enum { MAX_LISTED = 1000, MAX_LINKS = 64 };

GFT_STRUCT(inspect_resources, (text(256), search), (uint32_t, skip), (uint32_t, limit, 100));
GFT_STRUCT(inspect_loads, (bool, failed)); // only those

static void write_links(gft_json_writer *writer, gft_handle resource) {
    static const char *const keys[] = {
        [GFT_LINK_HELD_BY] = "held_by", [GFT_LINK_USED_BY] = "used_by", [GFT_LINK_USES] = "uses"};
    gft_resource_link links[MAX_LINKS];
    const uint32_t count = gft_resource->links(resource, links, MAX_LINKS);
    for (size_t kind = 0; kind < GFT_COUNT(keys); kind++) {
        gft_json->begin_array(writer, keys[kind]);
        for (uint32_t i = 0; i < count; i++) {
            if ((size_t)links[i].kind == kind) {
                gft_json->write_text(writer, NULL, links[i].name);
            }
        }
        gft_json->end(writer);
    }
}

static void write_resource(gft_json_writer *writer, gft_handle resource,
                           const gft_resource_info *info) {
    const gft_resource_cost cost = gft_resource->cost(resource);
    gft_json->begin_object(writer, NULL);
    gft_json->write_text(writer, "path", info->path);
    gft_json->write_text(writer, "type", info->type ? gft_type_title(info->type) : "");
    gft_json->write(writer, "state", gft_type_of(gft_resource_state), &info->state);
    gft_json->write_text(writer, "error", info->error);
    inspect_write_number(writer, "references", info->references);
    inspect_write_number(writer, "bytes", cost.bytes);
    inspect_write_number(writer, "load_microseconds", (uint64_t)(cost.seconds * 1e6f));
    const gft_gpu_copy copy = gft_renderer ? gft_renderer->gpu_copy(resource) : (gft_gpu_copy){0};
    gft_json->write(writer, "gpu", gft_type_of(gft_gpu_state), &copy.state);
    inspect_write_number(writer, "gpu_bytes", copy.bytes);
    write_links(writer, resource);
    gft_json->end(writer);
}

GFT_REPORT(resources, inspect_resources, asked, "A page of the resources, and who uses whom") {
    if (asked->limit > MAX_LISTED) {
        return gft_fail(&call->error, "the limit must be at most %d", MAX_LISTED);
    }
    uint32_t total = 0;
    gft_json->begin_array(call->reply, "resources");
    for (gft_handle at = {0}; gft_resource && (at = gft_resource->next(at), !gft_is_null(at));) {
        const gft_resource_info info = gft_resource->info(at);
        if (!gft_path_contains(info.path, asked->search)) {
            continue;
        }
        if (total >= asked->skip && total - asked->skip < asked->limit) {
            write_resource(call->reply, at, &info);
        }
        total++;
    }
    gft_json->end(call->reply);
    inspect_write_number(call->reply, "total", total);
    return true;
}

GFT_REPORT(loads, inspect_loads, asked, "The latest loads, the newest first") {
    gft_resource_record records[GFT_RESOURCE_HISTORY];
    const uint32_t count = gft_resource ? gft_resource->history(records, GFT_RESOURCE_HISTORY) : 0;
    gft_json->begin_array(call->reply, "loads");
    for (uint32_t i = 0; i < count; i++) {
        if (!asked->failed || records[i].error.text) {
            gft_json->write(call->reply, NULL, gft_type_of(gft_resource_record), &records[i]);
        }
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_resources(void) {
    inspect_add_command(&resources_command);
    inspect_add_command(&loads_command);
}
