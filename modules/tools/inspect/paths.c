// Traces an entity through each pass of the timeline's loop, and keeps the path from before the
// last change.
#include "state.h"

// A longer loop is traced as far as this.
enum { MOST_POINTS = 18000 };

GFT_STRUCT(inspect_follow, (text(1024), entity)); // with none, none is followed

static void forget_paths(void) {
    gft_array_free(&inspect->growing_path.points);
    gft_array_free(&inspect->latest_path.points);
    gft_array_free(&inspect->former_path.points);
    inspect->pass = 0;
}

static void end_pass(void) {
    const gft_vec3 *growing = inspect->growing_path.points.items;
    const uint32_t count = inspect->growing_path.points.count;
    if (count == inspect->latest_path.points.count &&
        (!count ||
         memcmp(growing, inspect->latest_path.points.items, count * sizeof *growing) == 0)) {
        return;
    }
    gft_array_free(&inspect->former_path.points);
    inspect->former_path = inspect->latest_path;
    inspect->latest_path = inspect->growing_path;
    inspect->growing_path = (inspect_path){0};
}

static void trace(void) {
    const gft_time *time = gft_frame->time();
    if (!time->looping) {
        if (inspect->pass && gft_timeline->status().mode != GFT_TIMELINE_LOOPING) {
            forget_paths();
        }
        return;
    }
    const gft_timeline_status status = gft_timeline->status();
    if (time->frame == status.loop_from) {
        inspect->pass = status.loop_pass;
        inspect->growing_path.points.count = 0;
    }
    if (inspect->pass != status.loop_pass || !gft_scene) {
        return;
    }
    if (gft_ecs->alive(inspect->followed) && inspect->growing_path.points.count < MOST_POINTS) {
        (void)gft_array_push(&inspect->growing_path.points,
                             gft_world_pose(inspect->followed).position);
    }
    if (time->frame + 1 == status.loop_to) {
        end_pass();
    }
}

gft_loop_paths inspect_paths(void) {
    return (gft_loop_paths){.entity = inspect->followed,
                            .latest = inspect->latest_path.points.items,
                            .former = inspect->former_path.points.items,
                            .latest_count = inspect->latest_path.points.count,
                            .former_count = inspect->former_path.points.count};
}

GFT_COMMAND(follow, inspect_follow, asked,
            "Chooses the entity whose path through the loop is drawn") {
    gft_entity entity = {0};
    if (asked->entity[0] && !inspect_entity_named(asked->entity, &entity, &call->error)) {
        return false;
    }
    if (!gft_same(entity, inspect->followed)) {
        inspect->followed = entity;
        forget_paths();
    }
    return true;
}

static void write_path(gft_json_writer *writer, const char *key, const inspect_path *path) {
    gft_json->begin_array(writer, key);
    for (uint32_t i = 0; i < path->points.count; i++) {
        gft_json->write(writer, NULL, gft_type_of(gft_vec3), &path->points.items[i]);
    }
    gft_json->end(writer);
}

GFT_REPORT(paths, gft_no_arguments, none,
           "The followed entity's path through the loop, and the one before the last change") {
    write_path(call->reply, "latest", &inspect->latest_path);
    write_path(call->reply, "former", &inspect->former_path);
    return true;
}

void inspect_attach_paths(void) {
    inspect_add_control(&follow_command);
    inspect_add_command(&paths_command);
    gft_frame->hook(GFT_PHASE_RELEASE, "trace_path", trace);
}
