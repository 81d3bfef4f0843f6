// Keeps panels in the registry, and has the two commands that read and use them. A panel is a
// function, so each command calls it with a sheet of its own.
#include "state.h"

enum { MAX_PLOTTED = 1000 };

GFT_STRUCT(inspect_panel, (bool, unused));

// With no `value`, it presses the button of that label.
GFT_STRUCT(inspect_use,
    (text(256), panel),
    (text(1024), label),
    (gft_json_value, value),
    (text(1024), within), // optional: the part of the panel's value that is given
    (uint32_t, skip)); // how many earlier panels of the same title to pass over

typedef struct remote_view {
    gft_sheet sheet; // first, so that a pointer to it is a pointer to this
    gft_call *call;
    const inspect_use *use; // NULL while the rows are being written
    bool found;
    bool refused;
} remote_view;

static gft_registration panel_at(uint32_t index) {
    const gft_registration_list list = gft_registry->list(gft_self, gft_type_of(inspect_panel));
    return index < list.count ? list.items[index] : (gft_registration){0};
}

void inspect_add_panel(const char *title, gft_sheet_fn show) {
    GFT_ASSERT(title && show);
    gft_registry->add(&(gft_registration_desc){.provider = gft_self,
                                               .kind = gft_type_of(inspect_panel),
                                               .name = title,
                                               .functions = {(gft_function)show}});
}

const char *inspect_panel_at(uint32_t index) {
    return gft_registry->name(panel_at(index));
}

static void call_panel(const gft_function *functions, void *view) {
    ((gft_sheet_fn)functions[0])(view);
}

bool inspect_show_panel(uint32_t index, gft_sheet *view) {
    return gft_registry->invoke(panel_at(index), call_panel, view);
}

// NULL, which a writer's calls accept, unless rows are being written.
static gft_json_writer *begin_row(gft_sheet *sheet, const char *kind, const char *label) {
    const remote_view *view = (remote_view *)sheet;
    gft_json_writer *writer = view->use ? NULL : view->call->reply;
    gft_json->begin_object(writer, NULL);
    gft_json->write_text(writer, "kind", kind);
    gft_json->write_text(writer, "label", label);
    return writer;
}

static bool is_used(remote_view *view, const char *label, bool has_value) {
    const bool used = view->use && !view->found && strcmp(view->use->label, label) == 0 &&
                      has_value == (view->use->value != NULL);
    view->found |= used;
    return used;
}

static void sheet_text(gft_sheet *sheet, const char *text) {
    gft_json->end(begin_row(sheet, "text", text));
}

static bool sheet_value(gft_sheet *sheet, const char *label, const gft_type *type, void *value) {
    remote_view *view = (remote_view *)sheet;
    gft_json_writer *writer = begin_row(sheet, "value", label);
    gft_json->write(writer, "value", type, value);
    inspect_write_shape(writer, "shape", type);
    gft_json->end(writer);
    if (!is_used(view, label, true)) {
        return false;
    }
    view->refused = !inspect_edit(view->call, type, value, view->use->within, view->use->value);
    return !view->refused;
}

static bool sheet_button(gft_sheet *sheet, const char *label) {
    gft_json->end(begin_row(sheet, "button", label));
    return is_used((remote_view *)sheet, label, false);
}

static void sheet_plot(gft_sheet *sheet, const char *label, const float *values, uint32_t count) {
    gft_json_writer *writer = begin_row(sheet, "plot", label);
    gft_json->begin_array(writer, "value");
    for (uint32_t i = count > MAX_PLOTTED ? count - MAX_PLOTTED : 0; i < count; i++) {
        gft_json->write(writer, NULL, gft_type_of(float), &values[i]);
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static remote_view view_for(gft_call *call, const inspect_use *use) {
    return (remote_view){.sheet = {.text = sheet_text,
                                   .value = sheet_value,
                                   .button = sheet_button,
                                   .plot = sheet_plot},
                         .call = call,
                         .use = use};
}

GFT_REPORT(panels, gft_no_arguments, none, "The rows of the panels that modules have added") {
    gft_json->begin_array(call->reply, "panels");
    for (uint32_t i = 0; inspect_panel_at(i); i++) {
        remote_view view = view_for(call, NULL);
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "title", inspect_panel_at(i));
        gft_json->begin_array(call->reply, "rows");
        if (!inspect_show_panel(i, &view.sheet)) {
            sheet_text(&view.sheet, "Its module has faulted, or is suspended.");
        }
        gft_json->end(call->reply);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

GFT_COMMAND(use_panel, inspect_use, asked, "Presses a panel's button, or sets one of its values") {
    remote_view view = view_for(call, asked);
    for (uint32_t i = 0, matches = 0; !view.found && inspect_panel_at(i); i++) {
        if (strcmp(inspect_panel_at(i), asked->panel) == 0 && matches++ >= asked->skip &&
            !inspect_show_panel(i, &view.sheet)) {
            return gft_fail(&call->error, "the panel's module has faulted, or is suspended");
        }
    }
    return view.found ? !view.refused
                      : gft_fail(&call->error, "no panel \"%s\" has a %s \"%s\"", asked->panel,
                                 asked->value ? "value" : "button", asked->label);
}

void inspect_attach_panels(void) {
    inspect_add_command(&panels_command);
    inspect_add_command(&use_panel_command);
}
