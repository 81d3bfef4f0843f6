// Finds the projects among a set's files, and chooses the folder that each is built in.
#include "builder.h"

#include <ctype.h>

static gft_name path_in(gft_name folder, const char *name) {
    gft_path path;
    return gft_names->intern(gft_path_join(&path, gft_name_text(folder), name) ? path.text : NULL);
}

static bool has(gft_name folder, const char *name) {
    return gft_platform->entry_kind(gft_name_text(path_in(folder, name))) != GFT_ENTRY_MISSING;
}

static builder_project *project_in(const builder_plan *plan, gft_name folder) {
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        if (plan->projects.items[i].folder.text == folder.text) {
            return &plan->projects.items[i];
        }
    }
    return NULL;
}

static builder_project *last_of(const builder_plan *plan) {
    return plan->projects.count ? &plan->projects.items[plan->projects.count - 1] : NULL;
}

// It begins with the settings of `like`, which may be NULL. NULL if memory ran out.
static builder_project *add_project(builder_plan *plan, gft_name folder,
                                    const builder_project *like) {
    builder_project added = gft_defaults(builder_project);
    added.folder = folder;
    added.usual_type = like ? like->usual_type : added.usual_type;
    const gft_type *type = gft_type_of(builder_settings);
    if (like && !gft_types->convert(type, &added.settings, type, &like->settings, 1)) {
        return NULL;
    }
    if (!gft_array_push(&plan->projects, added)) {
        gft_types->release(type, &added.settings, 1);
        return NULL;
    }
    return last_of(plan);
}

// The project that a file's settings are for. A file with no project of its own varies the last.
static builder_project *project_for(builder_plan *plan, const gft_set_file *file,
                                    const builder_settings *said, bool is_last) {
    builder_project *known = project_in(plan, file->folder);
    const bool has_cmake = has(file->folder, "CMakeLists.txt");
    const bool is_own =
        (said->cmake.text && has_cmake) ||
        (said->command.count && (has_cmake || gft_path_ends_with(file->path.text, "/graft.json")));
    if (known || is_own) {
        return known ? known : add_project(plan, file->folder, NULL);
    }
    if (last_of(plan) && is_last && has_cmake) {
        return add_project(plan, file->folder, last_of(plan));
    }
    return last_of(plan) ? last_of(plan) : add_project(plan, builder->folder, NULL);
}

// Every build folder that the settings name is redirected: to its project, until `finish` has
// chosen where that is built.
static bool apply(builder_plan *plan, builder_project *project, uint32_t index,
                  const builder_settings *said, gft_error *error) {
    if (!gft_sets->read_settings(index, gft_type_of(builder_settings), &project->settings, error)) {
        return false;
    }
    if (!project->settings.cmake.text) {
        return true;
    }
    const gft_redirect named = {path_in(project->folder, project->settings.cmake.text),
                                project->folder};
    bool is_new = true;
    for (uint32_t i = 0; i < plan->redirects.count; i++) {
        is_new = is_new && plan->redirects.items[i].from.text != named.from.text;
    }
    if (said->cmake.text && is_new) {
        project->usual_type = project->settings.build_type;
    }
    return !is_new || (named.from.text && gft_array_push(&plan->redirects, named)) ||
           gft_fail(error, "the build folder's path is too long");
}

static bool offer_headers(builder_project *project, const gft_set_file *file, gft_error *error) {
    GFT_ARRAY(char) list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < file->header_count; i++) {
        for (const char *c = file->headers[i].text; ok && *c; c++) {
            ok = gft_array_push(&list, *c);
        }
        ok = ok && gft_array_push(&list, i + 1 < file->header_count ? ';' : '\0');
    }
    project->headers = gft_names->intern(ok ? list.items : NULL);
    gft_array_free(&list);
    return ok || gft_fail(error, "out of memory");
}

// An installed module has its libraries, but nothing to build them from.
static bool is_prebuilt(const gft_set_file *file, const builder_settings *said, bool is_last) {
    return !is_last && said->cmake.text && !has(file->folder, "CMakeLists.txt") &&
           has(file->folder, said->cmake.text) &&
           gft_path_ends_with(file->path.text, "/graft.json");
}

static bool add_settings(builder_plan *plan, uint32_t index, const gft_set_file *file,
                         const builder_settings *said, bool *has_prebuilt, gft_error *error) {
    gft_set_file next;
    const bool is_last = !gft_sets->file_at(index + 1, &next);
    const bool says_any = said->cmake.text || said->command.count || said->sources.count ||
                          said->build_type.text || !said->optimise;
    if (is_prebuilt(file, said, is_last)) {
        *has_prebuilt = true;
        return true;
    }
    builder_project *project = project_in(plan, file->folder);
    if (says_any || (is_last && last_of(plan) && has(file->folder, "CMakeLists.txt"))) {
        project = project_for(plan, file, said, is_last);
        if (!project) {
            return gft_fail(error, "out of memory");
        }
    }
    return !project ||
           (apply(plan, project, index, said, error) && offer_headers(project, file, error));
}

static bool read_said(uint32_t index, builder_settings *said, gft_error *error) {
    *said = (builder_settings){.optimise = true};
    return gft_sets->read_settings(index, gft_type_of(builder_settings), said, error);
}

// The command line's way of building holds for all projects, and its paths for the last.
static bool apply_command_line(builder_plan *plan, uint32_t index, gft_error *error) {
    builder_settings said;
    bool ok = read_said(index, &said, error);
    if (ok && !last_of(plan) && (said.cmake.text || said.command.count)) {
        ok = add_project(plan, builder->folder, NULL) || gft_fail(error, "out of memory");
    }
    for (uint32_t i = 0; ok && i + 1 < plan->projects.count; i++) {
        builder_settings *own = &plan->projects.items[i].settings;
        own->optimise = own->optimise && said.optimise;
        own->build_type = said.build_type.text ? said.build_type : own->build_type;
    }
    ok = ok && (!last_of(plan) || apply(plan, last_of(plan), index, &said, error));
    gft_types->release(gft_type_of(builder_settings), &said, 1);
    return ok;
}

// Any other kind of build than the folder's usual one goes in a folder within it.
static void choose_build_folder(builder_project *project) {
    const gft_options *options = gft_host->options();
    const gft_name release = gft_names->intern("Release");
    gft_name *type = &project->settings.build_type;
    *type = options->release ? release : *type;
    const char *kind = type->text == project->usual_type.text ? ""
                       : type->text == release.text           ? "optimised"
                                                              : gft_name_text(*type);
    char name[128];
    (void)snprintf(name, sizeof name, "%.100s%s%s", kind, kind[0] && options->sanitize ? "-" : "",
                   options->sanitize ? "sanitized" : "");
    for (char *c = name; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    project->build = path_in(path_in(project->folder, project->settings.cmake.text), name);
}

// False if a project has no way to be built, or two.
static bool finish(builder_plan *plan) {
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        builder_project *project = &plan->projects.items[i];
        if (!project->settings.cmake.text == !project->settings.command.count) {
            return false;
        }
        if (project->settings.cmake.text) {
            choose_build_folder(project);
        }
    }
    for (uint32_t i = 0; i < plan->redirects.count; i++) {
        plan->redirects.items[i].to = project_in(plan, plan->redirects.items[i].to)->build;
    }
    for (uint32_t i = plan->redirects.count; i-- > 0;) {
        const gft_redirect redirect = plan->redirects.items[i];
        if (!redirect.to.text || redirect.to.text == redirect.from.text) {
            gft_array_remove(&plan->redirects, i);
        }
    }
    return true;
}

bool builder_read_plan(builder_plan *plan, gft_error *error) {
    *plan = (builder_plan){0};
    bool ok = true, has_prebuilt = false;
    uint32_t index = 0;
    for (gft_set_file file; ok && gft_sets->file_at(index, &file); index++) {
        builder_settings said;
        ok = read_said(index, &said, error) &&
             add_settings(plan, index, &file, &said, &has_prebuilt, error);
        gft_types->release(gft_type_of(builder_settings), &said, 1);
    }
    return ok && apply_command_line(plan, index, error) &&
           (((plan->projects.count || has_prebuilt) && finish(plan)) ||
            gft_fail(error, "its settings need either \"cmake\", a build folder, or \"command\", a "
                            "list of words"));
}
