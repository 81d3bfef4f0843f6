// Prints a module's description for people.
#include "description.h"

#define each_item(item, object, key) \
    for (gft_json_value item = gft_json->first(gft_json->member(object, key)); item; \
         (item) = gft_json->next(item))

static const gft_json_document *shown;

static const char *text_at(gft_json_value object, const char *key) {
    return gft_json->text(gft_json->member(object, key));
}

static void print_value(gft_json_value value) {
    const gft_json_kind kind = gft_json->kind(value);
    const gft_json_reader reader = {.document = shown};
    double number = 0;
    bool flag = false;
    if (kind == GFT_JSON_ARRAY || kind == GFT_JSON_OBJECT) {
        (void)putchar(kind == GFT_JSON_ARRAY ? '[' : '{');
        for (gft_json_value item = gft_json->first(value); item; item = gft_json->next(item)) {
            if (gft_json->key(item)) {
                (void)printf("\"%s\": ", gft_json->key(item));
            }
            print_value(item);
            (void)fputs(gft_json->next(item) ? ", " : "", stdout);
        }
        (void)putchar(kind == GFT_JSON_ARRAY ? ']' : '}');
    } else if (kind == GFT_JSON_TEXT) {
        (void)printf("\"%s\"", gft_json->text(value));
    } else if (gft_json->read(&reader, value, gft_type_of(double), &number, NULL)) {
        (void)printf("%.15g", number);
    } else {
        gft_json->read(&reader, value, gft_type_of(bool), &flag, NULL);
        (void)fputs(kind == GFT_JSON_NULL ? "null" : flag ? "true" : "false", stdout);
    }
}

static void print_member(gft_json_value object, const char *key, const char *before) {
    if (gft_json->member(object, key)) {
        (void)fputs(before, stdout);
        print_value(gft_json->member(object, key));
    }
}

static void print_fields(gft_json_value object, const char *key, int indent) {
    each_item(field, object, key) {
        (void)printf("%*s%s: %s", indent, "", text_at(field, "name"), text_at(field, "type"));
        print_member(field, "default", " = ");
        print_member(field, "value", ", here ");
        print_member(field, "minimum", ", from ");
        print_member(field, "maximum", ", up to ");
        print_member(field, "constants", ", one of ");
        if (text_at(field, "help")) {
            (void)printf("  -- %s", text_at(field, "help"));
        }
        (void)putchar('\n');
        print_fields(field, "fields", indent + 2);
    }
}

static void print_words(gft_json_value object, const char *key) {
    each_item(word, object, key) {
        (void)printf(" %s", gft_json->text(word));
    }
    (void)putchar('\n');
}

// False, with nothing printed, if the list is empty.
static bool print_heading(gft_json_value module, const char *key, const char *heading) {
    const bool has_any = gft_json->count(gft_json->member(module, key)) > 0;
    (void)fputs(has_any ? heading : "", stdout);
    return has_any;
}

static void print_structs(gft_json_value module, const char *key, const char *noun) {
    each_item(type, module, key) {
        (void)printf("  %s %s\n", noun, text_at(type, "name"));
        print_fields(type, "fields", 4);
    }
}

void description_print(const gft_json_document *document, gft_json_value module) {
    shown = document;
    static const char *const lists[][2] = {
        {"needs", "  needs:"}, {"can_use", "  can use:"}, {"listens_to", "  listens to:"}};
    (void)printf("%s  %s\n", text_at(module, "name"), text_at(module, "path"));
    for (size_t i = 0; i < GFT_COUNT(lists); i++) {
        if (print_heading(module, lists[i][0], lists[i][1])) {
            print_words(module, lists[i][0]);
        }
    }
    print_heading(module, "settings", "  settings\n");
    print_fields(module, "settings", 4);
    print_structs(module, "components", "component");
    print_structs(module, "events", "event");
    each_item(system, module, "systems") {
        (void)printf("  system %s, in the phase %s\n", text_at(system, "name"),
                     text_at(system, "phase"));
    }
    each_item(interface, module, "interfaces") {
        (void)printf("  interface %s", text_at(interface, "name"));
        print_member(interface, "version", ", version ");
        (void)putchar('\n');
        each_item(function, interface, "functions") {
            (void)printf("    %s\n", text_at(function, "signature"));
        }
    }
    each_item(loader, module, "loads") {
        (void)printf("  loads %s%s", text_at(loader, "type"),
                     gft_json->count(gft_json->member(loader, "extensions")) ? " from" : "");
        print_words(loader, "extensions");
    }
}
