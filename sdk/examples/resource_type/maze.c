// Adds a kind of resource, with no change to the engine. Edit first.maze while it runs.
#include <graft/graft.h>

typedef struct MazeData {
    int rows;
    int walls;
} MazeData;

GFT_RESOURCE(Maze, MazeData);
GFT_STATE(Game, game, (Maze, maze));

// This runs on a background thread. With no bytes it makes the placeholder: an empty maze.
static bool decode_maze(gft_load *load) {
    MazeData *maze = gft_new(load->allocator, MazeData, 1);
    if (!maze) {
        return gft_fail(&load->error, "out of memory");
    }
    for (size_t i = 0; i < load->bytes.size; i++) {
        const char cell = (char)load->bytes.data[i];
        if (!strchr("#.\r\n", cell)) {
            return gft_fail(&load->error, "row %d has '%c'; use # and .", maze->rows + 1, cell);
        }
        maze->rows += cell == '\n' || i + 1 == load->bytes.size;
        maze->walls += cell == '#';
    }
    load->data = maze;
    return true;
}

GFT_LISTENER(describe, gft_resource_change, change) {
    if (gft_same(change->resource, game->maze)) {
        const MazeData *maze = Maze_get(game->maze);
        gft_log_info("the maze has %d rows and %d walls", maze->rows, maze->walls);
    }
}

static void init(void) {
    game->maze = Maze_request("first.maze");
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.name = "maze",
                                       .type = gft_type_of(Maze),
                                       .extensions = ".maze",
                                       .decode = decode_maze,
                                       .placeholder = decode_maze});
    gft_events->listen(&describe);
}

GFT_MODULE(maze, uses(resource), uses(events), state(game), init, attach);
