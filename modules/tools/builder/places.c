// Chooses the folder that each project is built in, and finds the headers that nothing builds.
#include "builder.h"

#include <ctype.h>

// Any other kind of build than the folder's usual one goes in a folder within it.
static gft_name choose_build_folder(builder_project *project) {
    const gft_options *options = gft_host->options();
    const gft_name release = gft_names->intern("Release"), debug = gft_names->intern("Debug");
    builder_settings *how = &project->settings;
    how->build_type = options->release ? release : how->build_type;
    if (how->build_type.text != debug.text) {
        how->optimise = project->usually_optimises; // which then has no effect
    }
    const bool is_usual = how->build_type.text == project->usual_type.text &&
                          how->optimise == project->usually_optimises;
    const char *kind = is_usual                               ? ""
                       : how->build_type.text == release.text ? "optimised"
                       : how->build_type.text == debug.text && !how->optimise
                           ? "unoptimised"
                           : gft_name_text(how->build_type);
    char name[128];
    (void)snprintf(name, sizeof name, "%.100s%s%s", kind, kind[0] && options->sanitize ? "-" : "",
                   options->sanitize ? "sanitized" : "");
    for (char *c = name; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return builder_path_in(how->cmake, name);
}

static bool is_among_sources(const builder_plan *plan, gft_name folder) {
    bool found = false;
    for (uint32_t p = 0; p < plan->projects.count; p++) {
        const builder_settings *how = &plan->projects.items[p].settings;
        for (uint32_t i = 0; i < how->sources.count; i++) {
            found = found || builder_is_within(folder, how->sources.items[i]);
        }
    }
    return found;
}

static gft_name build_of(const builder_plan *plan, gft_name folder) {
    gft_name build = {0};
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        const builder_project *project = &plan->projects.items[i];
        build = project->folder.text == folder.text ? project->build : build;
    }
    return build;
}

bool builder_place_builds(builder_plan *plan, gft_error *error) {
    bool ok = true;
    for (uint32_t p = 0; p < plan->projects.count; p++) {
        builder_project *project = &plan->projects.items[p];
        project->build =
            project->settings.cmake.text ? choose_build_folder(project) : project->build;
        for (uint32_t i = 0; ok && i < project->headers.count; i++) {
            ok = is_among_sources(plan, project->headers.items[i]) ||
                 gft_array_push(&project->outside_headers, project->headers.items[i]);
        }
    }
    for (uint32_t i = plan->redirects.count; i-- > 0;) {
        gft_redirect *redirect = &plan->redirects.items[i];
        redirect->to = build_of(plan, redirect->to);
        if (!redirect->to.text || redirect->to.text == redirect->from.text) {
            gft_array_remove(&plan->redirects, i);
        }
    }
    return ok || gft_fail(error, "out of memory");
}
