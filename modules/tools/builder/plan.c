// Finds the projects among a set's files, and which of them each file's settings are for.
#include "builder.h"

// One of the set's files or the command line, and the builder's settings that it alone gives.
typedef struct layer {
    uint32_t index;
    gft_set_file file;
    builder_settings said;
    bool says_optimise;
    bool is_last; // of the files
} layer;

static bool has(gft_name folder, const char *name) {
    return gft_platform->entry_kind(gft_name_text(builder_path_in(folder, name))) !=
           GFT_ENTRY_MISSING;
}

static bool is_extended(const layer *l, const builder_project *project) {
    return l->file.bases >> project->file & 1;
}

// Of the projects that the file extends, the innermost that it lies in, or else the last.
static builder_project *varied_by(const builder_plan *plan, const layer *l) {
    builder_project *last = NULL, *around = NULL;
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        builder_project *project = &plan->projects.items[i];
        const bool is_beside = project->folder.text == l->file.folder.text;
        last = is_extended(l, project) ? project : last;
        if ((is_beside ||
             (last == project && gft_path_below(project->folder.text, l->file.folder.text))) &&
            (!around || strlen(project->folder.text) > strlen(around->folder.text))) {
            around = project;
        }
    }
    return around ? around : last;
}

static bool has_own_project(const layer *l, const builder_project *varied) {
    const bool has_cmake = has(l->file.folder, "CMakeLists.txt");
    if (varied && varied->folder.text == l->file.folder.text) {
        return false;
    }
    if (l->said.command.count) {
        return has_cmake || gft_path_ends_with(l->file.path.text, "/graft.json") ||
               (varied && varied->settings.cmake.text &&
                !gft_path_below(varied->folder.text, l->file.folder.text));
    }
    return has_cmake && (l->said.cmake.text || (varied && l->is_last));
}

// An installed module has its libraries, but nothing to build them from.
static bool is_prebuilt(const layer *l) {
    return !l->is_last && l->said.cmake.text && !has(l->file.folder, "CMakeLists.txt") &&
           gft_path_ends_with(l->file.path.text, "/graft.json") &&
           (has(l->file.folder, l->said.cmake.text) || !has(builder->folder, "CMakeLists.txt"));
}

// Makes the paths that the settings have been given absolute. Every build folder that they name is
// redirected to the project's folder, until it is known where that is built.
static bool anchor(builder_plan *plan, builder_project *project, gft_name folder, const layer *l) {
    builder_settings *own = &project->settings;
    for (uint32_t i = 0; i < own->sources.count; i++) {
        own->sources.items[i] = builder_path_in(folder, gft_name_text(own->sources.items[i]));
    }
    project->command_folder = l->said.command.count ? folder : project->command_folder;
    if (!own->cmake.text) {
        return true;
    }
    own->cmake = builder_path_in(folder, own->cmake.text);
    for (uint32_t i = 0; i < plan->redirects.count; i++) {
        if (plan->redirects.items[i].from.text == own->cmake.text) {
            return true;
        }
    }
    project->usual_type = own->build_type;
    project->usually_optimises = own->optimise;
    return own->cmake.text &&
           gft_array_push(&plan->redirects, (gft_redirect){own->cmake, project->folder});
}

// A project that is given no way to be built takes the settings of the files that it extends.
static builder_project *add_project(builder_plan *plan, const layer *l, gft_name folder) {
    builder_project added = gft_defaults(builder_project);
    added.folder = added.command_folder = folder;
    added.file = l->index;
    bool ok = true;
    for (uint32_t i = 0; ok && !l->said.cmake.text && !l->said.command.count && i < l->index; i++) {
        ok = !(l->file.bases >> i & 1) ||
             gft_sets->read_settings(i, gft_type_of(builder_settings), &added.settings, NULL);
    }
    if (!ok || !gft_array_push(&plan->projects, added)) {
        gft_types->release(gft_type_of(builder_project), &added, 1);
        return NULL;
    }
    return &plan->projects.items[plan->projects.count - 1];
}

static bool offer_headers(builder_project *project, const gft_set_file *file) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < file->header_count; i++) {
        bool is_known = false;
        for (uint32_t k = 0; k < project->headers.count; k++) {
            is_known = is_known || project->headers.items[k].text == file->headers[i].text;
        }
        ok = is_known || gft_array_push(&project->headers, file->headers[i]);
    }
    return ok;
}

// The kind of build holds for all that the file extends, and the rest for one project. Settings
// that come before any project are for the running set's own folder.
static bool apply(builder_plan *plan, const layer *l, gft_error *error) {
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        builder_settings *own = &plan->projects.items[i].settings;
        if (is_extended(l, &plan->projects.items[i])) {
            own->build_type = l->said.build_type.text ? l->said.build_type : own->build_type;
            own->optimise = l->says_optimise ? l->said.optimise : own->optimise;
        }
    }
    builder_project *project = varied_by(plan, l);
    gft_name folder = l->file.folder;
    const bool says_how = l->said.cmake.text || l->said.command.count;
    const bool is_own = has_own_project(l, project);
    if (is_own || (!project && says_how)) {
        folder = is_own ? folder : builder->folder;
        project = add_project(plan, l, folder);
        if (!project) {
            return gft_fail(error, "out of memory");
        }
    }
    if (!project) {
        return true;
    }
    // A set elsewhere that only uses the project does not change how it is compiled.
    const bool is_users =
        says_how || project->file == l->index || builder_is_within(l->file.folder, project->folder);
    return gft_sets->read_settings(l->index, gft_type_of(builder_settings), &project->settings,
                                   error) &&
           ((anchor(plan, project, folder, l) && (!is_users || offer_headers(project, &l->file))) ||
            gft_fail(error, "a path is too long, or memory ran out"));
}

// A key that is absent leaves its field alone, so two readings tell whether `optimise` is there.
static bool read_layer(layer *l, gft_error *error) {
    const gft_type *type = gft_type_of(builder_settings);
    const bool ok = gft_sets->read_settings(l->index, type, &l->said, error);
    l->says_optimise = l->said.optimise;
    l->said.optimise = true;
    if (!ok || !gft_sets->read_settings(l->index, type, &l->said, error)) {
        return false;
    }
    l->says_optimise = l->says_optimise || !l->said.optimise;
    return true;
}

bool builder_read_plan(builder_plan *plan, gft_error *error) {
    *plan = (builder_plan){0};
    bool ok = true, has_prebuilt = false, is_file = true;
    for (uint32_t index = 0; ok && is_file; index++) {
        layer l = {
            index,
            .file = {.path = builder->folder, .folder = builder->folder, .bases = UINT64_MAX}};
        is_file = gft_sets->file_at(index, &l.file);
        l.is_last = is_file && !gft_sets->file_at(index + 1, &(gft_set_file){0});
        ok = read_layer(&l, error);
        if (ok && is_file && is_prebuilt(&l)) {
            has_prebuilt = true;
        } else {
            ok = ok && apply(plan, &l, error);
        }
        gft_types->release(gft_type_of(builder_settings), &l.said, 1);
    }
    gft_name unclear = plan->projects.count || has_prebuilt ? (gft_name){0} : builder->folder;
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        const builder_project *project = &plan->projects.items[i];
        unclear = !project->settings.cmake.text == !project->settings.command.count
                      ? project->folder
                      : unclear;
    }
    return ok &&
           (!unclear.text ||
            gft_fail(
                error,
                "its settings need either \"cmake\", a build folder, or \"command\", a list of "
                "words, for the project in %s",
                unclear.text)) &&
           builder_place_builds(plan, error);
}
