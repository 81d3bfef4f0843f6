// The longest whole frame while first the page and then the overlay search a million entities for
// the last one's name. The demo is running too.
#include "crowd.h"
#include "tool_client.h"

#include <graft/graft.h>

#include <stdlib.h>

static double longest;
static uint32_t frames;

static void note(double time) {
    longest = fmax(longest, time);
    frames++;
}

static void fill_world(void) {
    const gft_batch_column column = {gft_type_of(Position), NULL};
    gft_ecs->create_batch(
        &(gft_batch){.count = bench_items(), .columns = &column, .column_count = 1});
    gft_scene->spawn("needle");
    tool_client_set_overlay("{\"open\": true, \"tab\": \"entities\"}"); // which loads its letters
    tool_client_open();
}

static void search(void) {
    static const char key[] = "\"next\": ";
    tool_client_set_overlay("{\"open\": false}");
    frames = 0;
    const char *reply = "\"next\": 0";
    while (strstr(reply, key)) {
        char commands[128];
        (void)snprintf(commands, sizeof commands,
                       "{\"query\": {\"search\": \"needle\", \"cursor\": %lu}}",
                       strtoul(strstr(reply, key) + strlen(key), NULL, 10));
        reply = tool_client_request(commands, note);
    }
    GFT_ASSERT(strstr(reply, "\"name\": \"needle\""));
    tool_client_set_overlay(
        "{\"open\": true, \"tree\": {\"search\": \"needle\", \"renew_at\": 0}}");
    for (uint32_t left = 2 * frames; left; left--) {
        note(tool_client_frame());
    }
}

static double figure(void) {
    return longest;
}

static const bench_side ours = {"Graft", fill_world, search, tool_client_close, NULL};

const bench_row bench_inspect_million = {.id = "inspect.million",
                                         .unit = "ms/frame",
                                         .items = 1000000,
                                         .threads = 1,
                                         .scalable = true,
                                         .ours = &ours,
                                         .make_set = tool_client_make_set,
                                         .rounds = 1,
                                         .figure = figure,
                                         .width = 1280,
                                         .height = 720};
