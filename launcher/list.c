// graft list
#include "commands.h"

#include <graft/runtime.h>

static void print_set(const gft_catalog_entry *set, void *context) {
    (void)context;
    (void)printf("  %-10s %s\n", set->name, set->problem ? set->problem : set->description);
    for (uint32_t i = 0; i < set->module_count; i++) {
        (void)printf("%s%s%s", i ? " " : "             modules: ", set->modules[i].text,
                     i + 1 == set->module_count ? "\n" : "");
    }
}

// Every module has these, so they say nothing.
static bool is_implicit(const char *interface) {
    return !strcmp(interface, "log") || !strcmp(interface, "host") || !strcmp(interface, "names") ||
           !strcmp(interface, "alloc") || !strcmp(interface, "profile");
}

static void print_role(const gft_module_desc *module, gft_role role, const char *label) {
    int printed = 0;
    for (uint32_t i = 0; i < module->interface_count; i++) {
        const char *name = module->interfaces[i].describe()->name;
        if (module->interfaces[i].role == role && !is_implicit(name)) {
            (void)printf("%s %s", printed++ ? "" : label, name);
        }
    }
    (void)fputs(printed ? "\n" : "", stdout);
}

static void print_module(const gft_catalog_entry *entry, void *context) {
    (void)context;
    (void)printf("  %-10s %s\n", entry->name, entry->path);
    if (!entry->module) {
        (void)printf("             unusable: %s\n", entry->problem);
        return;
    }
    print_role(entry->module, GFT_ROLE_PROVIDES, "             provides:");
    print_role(entry->module, GFT_ROLE_USES, "             needs:");
    print_role(entry->module, GFT_ROLE_OPTIONAL, "             can use:");
}

static int list(int count, char **arguments) {
    if (count > 1 || (count == 1 && is_option(arguments[0]))) {
        return report_usage("unexpected \"%s\"", arguments[count - 1]);
    }
    gft_error error;
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.options = {.no_watch = true, .threads = 1}}, &error);
    if (!runtime) {
        return report_failure(error.message);
    }
    (void)puts("Sets:");
    gft_runtime_list_sets(runtime, print_set, NULL);
    (void)puts("\nModules:");
    const bool ok =
        gft_runtime_list_modules(runtime, count ? arguments[0] : NULL, print_module, NULL, &error);
    gft_runtime_destroy(runtime);
    return ok ? STATUS_OK : report_failure(error.message);
}

const command list_command = {"list", "[SET]",
                              "List the sets and modules, with what each provides and needs",
                              "With a SET, the modules in its own folders are listed too.\n", list};
