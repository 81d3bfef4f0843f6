// The actions module: answers for named actions and axes from the keys that a file binds to them.
#include "bindings.h"

#include <graft/actions.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/json.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/platform.h>

#define ENDING ".actions.json"

GFT_STATE(actions_state, actions,
    (actions_file, file),
    (gft_name, wanted),  // the file to switch to before the next input
    (gft_name, setting), // as last applied
    (foreign(gft_lock), lock),
    (map(uint32_t), reported)); // by unknown name, the file's version plus one; under the lock

// What a keyframe holds. Recordings hold this struct.
GFT_STRUCT(actions_capture, (actions_file, file), (gft_name, wanted), (gft_name, setting));

GFT_SETTINGS(actions_settings, settings,
    (gft_name, file) help("Binds keys to actions and axes"));

static void report_unknown(const actions_bindings *bindings, const char *name) {
    const gft_resource_info file = gft_resource->info(gft_handle_of(actions->file));
    gft_platform->lock(actions->lock);
    uint32_t *reported = gft_map_put(&actions->reported, gft_hash_text(name));
    const bool is_new = reported && *reported != file.version + 1;
    if (is_new) {
        *reported = file.version + 1;
    }
    gft_platform->unlock(actions->lock);
    if (!is_new || file.state == GFT_RESOURCE_FAILED) {
        return;
    }
    gft_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; i < bindings->count; i++) {
        gft_names->consider(&spelling, gft_name_text(bindings->items[i].name));
    }
    if (file.state == GFT_RESOURCE_MISSING) {
        gft_log_error("there is no action \"%s\": name a file in the setting actions.file", name);
    } else {
        gft_log_error("%s has no action or axis \"%s\"%s", file.path, name,
                      gft_names->hint(&spelling));
    }
}

static const actions_binding *binding_of(const char *name) {
    static const actions_binding unbound = {0};
    const actions_bindings *bindings = actions_file_get(actions->file);
    const actions_binding *binding = bindings ? actions_find(bindings, name) : &unbound;
    if (!binding) {
        report_unknown(bindings, name);
    }
    return binding ? binding : &unbound;
}

static bool any_key(const char *name, bool (*is)(gft_key)) {
    const actions_binding *binding = binding_of(name);
    bool found = false;
    for (uint32_t i = 0; i < MAX_KEYS; i++) {
        found = found || (i < binding->more.count && is((gft_key)binding->more.items[i])) ||
                (i < binding->less.count && is((gft_key)binding->less.items[i]));
    }
    return found;
}

static bool pressed(const char *action) {
    return any_key(action, gft_input->pressed);
}

static bool held(const char *action) {
    return any_key(action, gft_input->held);
}

static bool stays_down(gft_key key) {
    return gft_input->held(key) && !gft_input->released(key);
}

static bool released(const char *action) {
    return any_key(action, gft_input->released) && !any_key(action, stays_down);
}

static float furthest(const actions_keys *keys) {
    float most = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        most = gft_max(most, gft_input->amount((gft_key)keys->items[i]));
    }
    return most;
}

static float axis(const char *name) {
    const actions_binding *binding = binding_of(name);
    return furthest(&binding->more) - furthest(&binding->less);
}

static gft_vec2 vector(const char *x, const char *y) {
    const gft_vec2 both = {axis(x), axis(y)};
    return gft_vec2_scale(both, 1 / gft_max(gft_vec2_length(both), 1));
}

static void use(const char *path) {
    if (path && path[0] && !gft_path_ends_with(path, ENDING)) {
        gft_log_error("%s is passed over: the name of an actions file must end in " ENDING, path);
    } else {
        actions->wanted = gft_names->intern(path);
    }
}

// Takes over a reference to the file.
static void take_file(actions_file file) {
    gft_resource->release(gft_handle_of(actions->file));
    actions->file = file;
    gft_map_free(&actions->reported);
}

// Runs in a hook, so that the resource's reference belongs to this module and not to its caller.
static void switch_file(void) {
    if (actions->wanted.text && !gft_frame->time()->held) {
        take_file(actions_file_load(actions->wanted.text));
        actions->wanted.text = NULL;
    }
}

static bool capture(void *value) {
    *(actions_capture *)value = (actions_capture){actions->file, actions->wanted, actions->setting};
    return true;
}

// A path from code is trusted, and one from another process's capture is not.
static void restore(const void *value) {
    const actions_capture *taken = value;
    if (!gft_same(taken->file, actions->file)) {
        gft_resource->retain(gft_handle_of(taken->file));
        take_file(taken->file);
    }
    actions->wanted = (gft_name){0};
    if (taken->setting.text != actions->setting.text) {
        use(actions->setting.text);
    } else if (!gft_capture->context()->is_foreign ||
               !gft_path_root(gft_name_text(taken->wanted))) {
        use(taken->wanted.text);
    }
}

static void init(void) {
    actions->lock = gft_platform->create_lock();
    if (!actions->lock) {
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.name = "actions",
                                       .type = gft_type_of(actions_file),
                                       .extensions = ENDING,
                                       .load = actions_load,
                                       .placeholder = actions_make_empty});
    if (settings->file.text != actions->setting.text) {
        actions->setting = settings->file;
        use(settings->file.text);
    }
    gft_frame->bracket(GFT_PHASE_INPUT, "switch_file", switch_file, NULL);
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(actions_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}

static void shutdown(void) {
    gft_platform->destroy_lock(actions->lock);
}

static const gft_actions_api api = {pressed, held, released, axis, vector, use};

GFT_MODULE(actions, provides(actions, api), uses(input), uses(resource), uses(json), uses(frame),
           uses(platform), uses(capture), state(actions), settings(settings), init, attach,
           shutdown, not_saved, formats(actions = actions_document));
