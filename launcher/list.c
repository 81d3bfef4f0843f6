// graft list
#include "commands.h"

#include <graft/sets.h>

static void print_set(const gft_catalog_entry *set, void *context) {
    (void)context;
    (void)printf("  %-10s %s\n", set->name, set->problem ? set->problem : set->description);
    for (uint32_t i = 0; i < set->module_count; i++) {
        (void)printf("%s%s%s", i ? " " : "             modules: ", set->modules[i].text,
                     i + 1 == set->module_count ? "\n" : "");
    }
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

void write_interface_names(gft_json_writer *out, const char *key, const gft_module_desc *module,
                           gft_role role) {
    gft_json->begin_array(out, key);
    for (uint32_t i = 0; i < module->interface_count; i++) {
        const char *name = module->interfaces[i].describe()->name;
        if (module->interfaces[i].role == role && !is_implicit(name)) {
            gft_json->write_text(out, NULL, name);
        }
    }
    gft_json->end(out);
}

static void write_entry(const gft_catalog_entry *entry, void *context) {
    gft_json_writer *out = context;
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "name", entry->name);
    gft_json->write_text(out, "path", entry->path);
    if (entry->problem) {
        gft_json->write_text(out, "error", entry->problem);
    } else if (entry->module) {
        write_interface_names(out, "provides", entry->module, GFT_ROLE_PROVIDES);
        write_interface_names(out, "needs", entry->module, GFT_ROLE_USES);
        write_interface_names(out, "can_use", entry->module, GFT_ROLE_OPTIONAL);
    } else {
        gft_json->write_text(out, "description", entry->description);
        gft_json->begin_array(out, "modules");
        for (uint32_t i = 0; i < entry->module_count; i++) {
            gft_json->write_text(out, NULL, entry->modules[i].text);
        }
        gft_json->end(out);
    }
    gft_json->end(out);
}

static bool print_json(gft_runtime *runtime, const char *set, gft_error *error) {
    gft_json_text text = {0};
    gft_json_writer *out = gft_json->open_text(&text, SIZE_MAX);
    gft_json->begin_object(out, NULL);
    gft_json->begin_array(out, "sets");
    gft_runtime_list_sets(runtime, write_entry, out);
    gft_json->end(out);
    gft_json->begin_array(out, "modules");
    const bool listed = gft_runtime_list_modules(runtime, set, write_entry, out, error);
    gft_json->end(out);
    gft_json->end(out);
    const bool ok = gft_json->finish(out, listed ? error : NULL) && listed;
    if (ok) {
        (void)puts(text.items);
    }
    gft_array_free(&text);
    return ok;
}

static void pass_over(GFT_UNUSED const gft_catalog_entry *entry, GFT_UNUSED void *context) {
}

static bool print_text(gft_runtime *runtime, const char *set, gft_error *error) {
    if (set && !gft_runtime_list_modules(runtime, set, pass_over, NULL, error)) {
        return false;
    }
    (void)puts("Sets:");
    gft_runtime_list_sets(runtime, print_set, NULL);
    (void)puts("\nModules:");
    return gft_runtime_list_modules(runtime, set, print_module, NULL, error);
}

// They are those of the set's last file, which extends all the others.
static int print_headers(const char *set) {
    gft_error error;
    gft_runtime *runtime =
        gft_runtime_create(&(gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                               .set = set,
                                               .host = gft_module_entry,
                                               .options = {.no_watch = true, .threads = 1},
                                               .only_module = ""},
                           &error);
    if (!runtime) {
        return report_failure(error.message);
    }
    gft_set_file last = {0};
    for (uint32_t i = 0; gft_sets->file_at(i, &last); i++) {
    }
    for (uint32_t i = 0; i < last.header_count; i++) {
        (void)puts(last.headers[i].text);
    }
    gft_runtime_destroy(runtime);
    return STATUS_OK;
}

static int list(int count, char **arguments) {
    bool as_json = false, only_headers = false;
    const int status = parse_arguments(
        &count, arguments,
        (const option[]){{"--json", .flag = &as_json}, {"--headers", .flag = &only_headers}, {0}});
    if (status != STATUS_OK || count > 1) {
        return status != STATUS_OK ? status : report_usage("unexpected \"%s\"", arguments[1]);
    }
    if (only_headers) {
        return print_headers(count ? arguments[0] : ".");
    }
    gft_error error = {"out of memory"};
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.host = gft_module_entry, .options = {.no_watch = true, .threads = 1}},
        &error);
    if (!runtime) {
        return report_failure(error.message);
    }
    const bool ok =
        (as_json ? print_json : print_text)(runtime, count ? arguments[0] : NULL, &error);
    gft_runtime_destroy(runtime);
    return ok ? STATUS_OK : report_failure(error.message);
}

const command list_command = {
    "list", "[SET]", "List the sets and modules, with what each provides and needs",
    "With a SET, the modules in its own folders are listed too.\n"
    "\nOptions:\n"
    "  --json     print one JSON object\n"
    "  --headers  print only the folders of headers that the set offers, for a build of your own\n",
    list};
