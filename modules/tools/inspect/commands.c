// Keeps commands in the registry, and runs them.
#include "state.h"

enum { MAX_REPLY = 4 << 20 };

GFT_STRUCT(inspect_command,
    (gft_name, summary),
    (foreign(const gft_type), arguments),
    (bool, read_only),
    (bool, changes_game),
    (bool, loads_files));

typedef enum command_kind { COMMAND_OF_GAME, COMMAND_OF_RUN, COMMAND_OF_FILES } command_kind;

typedef struct invocation {
    gft_call call;
    bool succeeded;
    bool has_returned;
} invocation;

static gft_registration_list all_commands(void) {
    return gft_registry->list(gft_self, gft_type_of(inspect_command));
}

static gft_registration command_named(const char *name, gft_error *error) {
    const gft_registration_list list = all_commands();
    for (uint32_t i = 0; i < list.count; i++) {
        if (strcmp(gft_registry->name(list.items[i]), name) == 0) {
            return list.items[i];
        }
    }
    gft_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; error && i < list.count; i++) {
        gft_names->consider(&spelling, gft_registry->name(list.items[i]));
    }
    gft_fail(error, "there is no command \"%s\"%s", name, gft_names->hint(&spelling));
    return (gft_registration){0};
}

static bool describe(gft_registration registration, gft_command_info *info) {
    const inspect_command *kept = gft_registry->data(registration);
    if (kept) {
        *info =
            (gft_command_info){.name = gft_registry->name(registration),
                               .summary = gft_name_text(kept->summary),
                               .module = gft_host->module_name(gft_registry->owner(registration)),
                               .arguments = kept->arguments,
                               .read_only = kept->read_only};
    }
    return kept != NULL;
}

static void add_command(const gft_command *given, command_kind kind) {
    gft_command command;
    gft_desc_copy(gft_command, &command, given);
    GFT_ASSERT(command.name && command.arguments && command.run);
    const gft_module holder = gft_registry->owner(command_named(command.name, NULL));
    const gft_module caller = gft_host->caller();
    if (!gft_is_null(holder) && !gft_same(holder, caller)) {
        gft_log_error("the command \"%s\" of %s is ignored: %s has one of that name", command.name,
                      gft_host->module_name(caller), gft_host->module_name(holder));
        return;
    }
    inspect_command *kept = gft_registry->data(
        gft_registry->add(&(gft_registration_desc){.struct_size = sizeof(gft_registration_desc),
                                                   .provider = gft_self,
                                                   .kind = gft_type_of(inspect_command),
                                                   .name = command.name,
                                                   .functions = {(gft_function)command.run},
                                                   .patient = true,
                                                   .unique = true,
                                                   .site = command.site}));
    if (kept) {
        *kept = (inspect_command){gft_names->intern(command.summary), *command.arguments,
                                  command.read_only, !command.read_only && kind == COMMAND_OF_GAME,
                                  kind == COMMAND_OF_FILES};
    }
}

void inspect_add_command(const gft_command *given) {
    add_command(given, COMMAND_OF_GAME);
}

void inspect_add_control(const gft_command *given) {
    add_command(given, COMMAND_OF_RUN);
}

void inspect_add_file_command(const gft_command *given) {
    add_command(given, COMMAND_OF_FILES);
}

bool inspect_is_between_frames(void) {
    const gft_time *time = gft_frame->time();
    return time->held || time->phase == GFT_PHASE_RELOAD || time->phase == GFT_PHASE_RESET;
}

// The game's commands are listed before this module's own.
bool inspect_command_at(uint32_t index, gft_command_info *info) {
    const gft_registration_list list = all_commands();
    for (int own = 0; own < 2; own++) {
        for (uint32_t i = 0; i < list.count; i++) {
            if (gft_same(gft_registry->owner(list.items[i]), gft_self) == own && index-- == 0) {
                return describe(list.items[i], info);
            }
        }
    }
    return false;
}

bool inspect_find_command(const char *name, gft_command_info *info, gft_error *error) {
    return describe(command_named(name, error), info);
}

static void call_command(const gft_function *functions, void *context) {
    invocation *i = context;
    i->succeeded = ((bool (*)(gft_call *))functions[0])(&i->call);
}

static bool invoke(gft_registration command, invocation *i, gft_json_text *reply) {
    gft_error *error = &i->call.error;
    i->call.reply = gft_json->open_text(reply, MAX_REPLY);
    if (!i->call.reply) {
        return gft_fail(error, "out of memory");
    }
    gft_fail(error, "the command gave no reason");
    gft_json->begin_object(i->call.reply, NULL);
    i->has_returned = gft_registry->invoke(command, call_command, i);
    if (!i->has_returned) {
        gft_fail(error, "the command's module has faulted, or is suspended");
    }
    gft_json->end(i->call.reply);
    gft_error cause;
    const bool written = gft_json->finish(i->call.reply, &cause);
    return i->succeeded &&
           (written || gft_fail(error, "the reply cannot be given: %s", cause.message));
}

// What the game itself runs, it runs again.
static bool is_tools_edit(gft_registration command) {
    const inspect_command *kept = gft_registry->data(command);
    gft_module_info caller;
    for (uint32_t i = 0; gft_host->module_at(i, &caller); i++) {
        if (caller.is_game && gft_same(caller.module, gft_host->caller())) {
            return false;
        }
    }
    return kept && kept->changes_game;
}

// With `is_noted`, it becomes part of history.
static bool run_command(gft_registration command, const gft_json_document *document,
                        gft_json_value arguments, gft_json_text *reply, bool is_noted,
                        gft_error *error) {
    gft_command_info info;
    if (!describe(command, &info)) {
        return false;
    }
    const uint32_t length = reply->count;
    invocation i = {.call.document = document};
    void *values =
        inspect_edited_copy(&i.call, info.arguments, info.arguments->defaults, "", arguments);
    i.call.arguments = values;
    const bool ok = values && invoke(command, &i, reply);
    inspect_free_value(info.arguments, values);
    if (!ok && reply->count > length) {
        reply->count = length;
        reply->items[length] = '\0';
    }
    is_noted &= !gft_frame->time()->editing;
    if (is_noted && i.has_returned) { // even one that has failed may have used up an entity's id
        inspect_note_command(info.name, arguments);
    }
    if (is_noted && ok) {
        gft_timeline->edited(info.name);
    }
    return ok || gft_fail(error, "%s", i.call.error.message);
}

static bool run_for_tool(gft_registration command, const gft_json_document *document,
                         gft_json_value arguments, gft_json_text *reply, bool is_noted,
                         bool is_step, gft_error *error) {
    const bool was_recording = inspect->editing.is_recording;
    inspect->editing.is_recording = is_step;
    const bool ok = run_command(command, document, arguments, reply, is_noted, error);
    inspect->editing.is_recording = was_recording;
    return ok;
}

static bool reply_later(gft_json_text *reply, gft_error *error) {
    gft_json_writer *writer = gft_json->open_text(reply, MAX_REPLY);
    gft_json->begin_object(writer, NULL);
    inspect_write_bool(writer, "next_frame", true);
    gft_json->end(writer);
    return gft_json->finish(writer, error) || gft_fail(error, "out of memory");
}

bool inspect_run(const char *name, const gft_json_document *document, gft_json_value arguments,
                 gft_json_text *reply, gft_error *error) {
    const gft_registration command = command_named(name, error);
    const inspect_command *kept = gft_registry->data(command);
    const bool is_edit = is_tools_edit(command), loads_files = kept && kept->loads_files;
    if ((is_edit || (loads_files && strcmp(name, "set_file") != 0)) &&
        gft_timeline->status().mode == GFT_TIMELINE_LOOPING) {
        return gft_fail(error, "each pass of the loop begins from the recorded world, so this "
                               "edit would not last. Edit a file, or end the loop");
    }
    if (loads_files && gft_frame->time()->resimulating && !gft_frame->time()->looping) {
        return gft_fail(error, "files are not edited in a frame that is run again");
    }
    if (loads_files && !inspect_is_between_frames()) {
        return inspect_put_off(name, arguments, error) && reply_later(reply, error);
    }
    return run_for_tool(command, document, arguments, reply, is_edit, is_edit, error);
}

bool inspect_run_own(const char *name, const char *arguments, gft_error *error) {
    const gft_registration command = command_named(name, error);
    const inspect_command *kept = gft_registry->data(command);
    gft_json_text reply = {0};
    gft_json_document *document =
        kept ? gft_json->parse(gft_bytes_of(arguments), NULL, error) : NULL;
    const bool ok = document && run_for_tool(command, document, gft_json->root(document), &reply,
                                             kept->changes_game, false, error);
    gft_json->close(document);
    gft_array_free(&reply);
    return ok;
}

// A recording is not trusted with a command that might reach a file.
static bool may_repeat(gft_registration command, const char *name) {
    const inspect_command *kept = gft_registry->data(command);
    if (!kept || !kept->changes_game) {
        return false;
    }
    return gft_journal->file_mode() != GFT_JOURNAL_REPLAYING ||
           (gft_same(gft_registry->owner(command), gft_self) && strcmp(name, "open_save") != 0);
}

static void repeat_commands(void) {
    inspect->editing.is_recording = false; // in case a fault cut a command short
    gft_json_text text = {0}, reply = {0};
    for (gft_name name; inspect_recall_command(&name, &text); reply.count = 0) {
        const gft_registration command = command_named(gft_name_text(name), NULL);
        gft_json_document *document =
            gft_json->parse((gft_bytes){(const uint8_t *)text.items, text.count}, NULL, NULL);
        if (document && may_repeat(command, gft_name_text(name))) {
            run_command(command, document, gft_json->root(document), &reply, false, NULL);
        } else {
            gft_log_warning("the recorded command \"%s\" is not run again", gft_name_text(name));
        }
        gft_json->close(document);
    }
    gft_array_free(&text);
    gft_array_free(&reply);
}

GFT_REPORT(commands, gft_no_arguments, none,
           "Every command, with its arguments and their defaults") {
    gft_json->begin_array(call->reply, "commands");
    gft_command_info info;
    for (uint32_t i = 0; inspect_command_at(i, &info); i++) {
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "name", info.name);
        gft_json->write_text(call->reply, "summary", info.summary);
        gft_json->write_text(call->reply, "module", info.module);
        inspect_write_bool(call->reply, "read_only", info.read_only);
        gft_json->write(call->reply, "defaults", info.arguments, info.arguments->defaults);
        inspect_write_shape(call->reply, "shape", info.arguments);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_commands(void) {
    inspect_add_command(&commands_command);
    gft_frame->bracket(GFT_PHASE_RELOAD, "repeat_commands", NULL, repeat_commands);
    gft_frame->bracket(GFT_PHASE_UPDATE, "repeat_late_commands", NULL, repeat_commands);
}
