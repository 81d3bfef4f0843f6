// The commands that control the run: time, reloads, saves, dumps and screenshots.
#include "state.h"

enum { MAX_STEPS = 3600 };

GFT_STRUCT(inspect_steps, (uint32_t, count, 1));
GFT_STRUCT(inspect_speed, (float, scale, 1));
GFT_STRUCT(inspect_reload, (text(128), module), (text(1024), resource));
GFT_STRUCT(inspect_reset, (text(128), module));
GFT_STRUCT(inspect_save, (text(1024), file, "inspector.save.json"));
GFT_STRUCT(inspect_dump, (text(1024), file, "dump.json"));
GFT_STRUCT(inspect_screenshot, (text(1024), file, "screenshot.png"));

GFT_COMMAND(pause, gft_no_arguments, none, "Stops fixed steps; frames go on") {
    gft_frame->set_paused(true);
    return true;
}

GFT_COMMAND(resume, gft_no_arguments, none,
            "Ends a pause, or plays on from where the game was sought") {
    gft_frame->set_paused(false);
    return true;
}

GFT_COMMAND(step, inspect_steps, asked, "Pauses, and lets some fixed steps run") {
    if (asked->count == 0 || asked->count > MAX_STEPS) {
        return gft_fail(&call->error, "the count must be from 1 to %d", MAX_STEPS);
    }
    for (uint32_t i = 0; i < asked->count; i++) {
        gft_frame->single_step();
    }
    return true;
}

GFT_COMMAND(speed, inspect_speed, asked, "Sets how fast simulated time passes") {
    if (!(asked->scale >= 0 && asked->scale <= GFT_MAX_TIME_SCALE)) {
        return gft_fail(&call->error, "the scale must be from 0 to %d", (int)GFT_MAX_TIME_SCALE);
    }
    gft_frame->set_scale(asked->scale);
    return true;
}

static bool reload_resource(const char *path, gft_error *error) {
    if (!inspect_needs(gft_resource != NULL, "resource", error)) {
        return false;
    }
    bool found = false;
    for (gft_handle at = gft_resource->next((gft_handle){0}); !gft_is_null(at);
         at = gft_resource->next(at)) {
        if (strcmp(gft_resource->info(at).path, path) == 0) {
            gft_resource->reload(at);
            found = true;
        }
    }
    return found || gft_fail(error, "the resource \"%s\" is not loaded", path);
}

GFT_COMMAND(reload, inspect_reload, asked, "Loads a module's library or a resource again") {
    if (!asked->module[0] == !asked->resource[0]) {
        return gft_fail(&call->error, "give either \"module\" or \"resource\"");
    }
    if (asked->resource[0]) {
        return reload_resource(asked->resource, &call->error);
    }
    gft_module_info info;
    gft_module_status status;
    if (!inspect_module_named(asked->module, &info, &call->error)) {
        return false;
    }
    if (!gft_host->module_status(info.module, &status) || !status.reloadable) {
        return gft_fail(&call->error, "the module \"%s\" is not reloadable", info.name);
    }
    gft_host->reload(info.module);
    return true;
}

GFT_COMMAND(reset, inspect_reset, asked, "Starts a module afresh, or with none the whole game") {
    gft_module_info info = {0};
    if (asked->module[0] && !inspect_module_named(asked->module, &info, &call->error)) {
        return false;
    }
    gft_host->reset(info.name);
    return true;
}

// Makes the argument an absolute path, and adds that to the reply.
static bool resolve_file(gft_call *call, const char *file, gft_path *path) {
    if (!file[0] || !gft_platform->absolute_path(path, file)) {
        return gft_fail(&call->error, "\"file\" must be a path");
    }
    gft_json->write_text(call->reply, "file", path->text);
    return true;
}

GFT_COMMAND(save, inspect_save, asked, "Saves the game to a file") {
    gft_path path;
    if (gft_frame->time()->editing) {
        return gft_fail(
            &call->error,
            "there is no game to save while a level is edited; `keep` writes its edits");
    }
    return inspect_needs(gft_scene != NULL, "scene", &call->error) &&
           resolve_file(call, asked->file, &path) &&
           gft_host->check_output(GFT_OUTPUT_SAVE, path.text, &call->error) &&
           gft_scene->save(path.text, &call->error);
}

GFT_COMMAND(open_save, inspect_save, asked, "Opens a saved game") {
    gft_path path;
    return inspect_needs(gft_scene != NULL, "scene", &call->error) &&
           resolve_file(call, asked->file, &path) && gft_scene->open_save(path.text, &call->error);
}

GFT_COMMAND(dump, inspect_dump, asked, "Writes the whole world as a scene file, as --dump does") {
    gft_path path;
    return inspect_needs(gft_scene != NULL, "scene", &call->error) &&
           resolve_file(call, asked->file, &path) &&
           gft_host->check_output(GFT_OUTPUT_DUMP, path.text, &call->error) &&
           gft_scene->dump(path.text, &call->error);
}

GFT_COMMAND(screenshot, inspect_screenshot, asked, "Saves the last frame as a PNG file") {
    gft_path path;
    return inspect_needs(gft_renderer != NULL, "renderer", &call->error) &&
           resolve_file(call, asked->file, &path) &&
           gft_host->check_output(GFT_OUTPUT_SCREENSHOT, path.text, &call->error) &&
           gft_renderer->screenshot(path.text, &call->error);
}

void inspect_attach_controls(void) {
    const gft_command *const commands[] = {&pause_command, &resume_command, &step_command,
                                           &speed_command, &reload_command, &reset_command,
                                           &save_command,  &dump_command,   &screenshot_command};
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        inspect_add_control(commands[i]);
    }
    inspect_add_command(&open_save_command);
}
