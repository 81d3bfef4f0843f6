// Keeps mounts in the runtime's registry, each under its prefix, and calls them through it.
#include "paths.h"

GFT_STRUCT(resource_mount, (bool, unused));

enum { LOCATE, NAME_OF };

typedef struct mount_call {
    const char *input;
    gft_path *file;
    gft_error *error;
    bool located;
    const char *name;
} mount_call;

void resource_add_mount(const gft_mount *given) {
    gft_mount mount;
    gft_desc_copy(gft_mount, &mount, given);
    GFT_ASSERT(mount.prefix && gft_path_ends_with(mount.prefix, ":") && mount.locate &&
               mount.name_of);
    gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(resource_mount),
        .name = mount.prefix,
        .functions =
            {[LOCATE] = (gft_function)mount.locate, [NAME_OF] = (gft_function)mount.name_of},
        .patient = true,
    });
}

static gft_registration_list mounts(void) {
    return gft_registry->list(gft_self, gft_type_of(resource_mount));
}

gft_registration resource_mount_named_in(const char *path) {
    const bool has_prefix = path && strchr(path, ':');
    for (uint32_t i = 0; has_prefix && i < mounts().count; i++) {
        const char *prefix = gft_registry->name(mounts().items[i]);
        if (strncmp(path, prefix, strlen(prefix)) == 0) {
            return mounts().items[i];
        }
    }
    return (gft_registration){0};
}

static void call_locate(const gft_function *functions, void *context) {
    mount_call *call = context;
    const gft_mount mount = {.locate = (GFT_TYPEOF(mount.locate))functions[LOCATE]};
    call->located = mount.locate(call->input, call->file, call->error);
}

static void call_name_of(const gft_function *functions, void *context) {
    mount_call *call = context;
    const gft_mount mount = {.name_of = (GFT_TYPEOF(mount.name_of))functions[NAME_OF]};
    call->name = mount.name_of(call->input);
}

// "NAME#label" lies within the file NAME, and the mount is asked only for that.
bool resource_locate_in_mount(gft_registration mount, const char *path, gft_path *file,
                              gft_error *error) {
    const char *given = path + strlen(gft_registry->name(mount));
    const char *label = given + strcspn(given, "#");
    gft_path name;
    gft_error cause = {"its module is suspended"};
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)(label - given), given);
    mount_call call = {.input = name.text, .file = file, .error = &cause};
    if (!gft_registry->invoke(mount, call_locate, &call) || !call.located) {
        return gft_fail(error, "cannot find \"%.200s\": %s", path, cause.message);
    }
    const size_t length = strlen(file->text), room = sizeof file->text - length;
    return (!strpbrk(label, "/\\") &&
            (size_t)snprintf(file->text + length, room, "%s", label) < room) ||
           gft_fail(error, "\"%.200s\" is too long, or has a slash after its #", path);
}

bool resource_name_in_mount(const char *file, char *text, size_t capacity) {
    for (uint32_t i = 0; i < mounts().count; i++) {
        const gft_registration mount = mounts().items[i];
        mount_call call = {.input = file};
        if (gft_registry->invoke(mount, call_name_of, &call) && call.name) {
            return (size_t)snprintf(text, capacity, "%s%s", gft_registry->name(mount), call.name) <
                   capacity;
        }
    }
    return false;
}
