// Commands and panels, which any module can add to the overlay and the web inspector, and the
// histories that those two views show.
//
//     GFT_STRUCT(Heal, (int, amount, 10));
//     GFT_COMMAND(heal, Heal, asked, "Gives the player health") {
//         game->health += asked->amount;
//         return true;
//     }
//     static void show(gft_sheet *sheet) { gft_sheet_value(sheet, "health", int, &game->health); }
//
//     if (gft_inspect) { // in attach, with optional(inspect)
//         gft_inspect->command(&heal_command);
//         gft_inspect->panel("Player", show);
//     }
#ifndef GRAFT_INSPECT_H
#define GRAFT_INSPECT_H

#include <graft/ecs.h>
#include <graft/json.h>
#include <graft/math.h>
#include <graft/memory.h>
#include <graft/name.h>

// One run of a command. It and all that it points to last only for that run.
typedef struct gft_call {
    const void *arguments;             // a value of the command's argument type
    const gft_json_document *document; // holds any gft_json_value among the arguments
    gft_json_writer *reply;            // an open object, to which the command may add members
    gft_error error;                   // the reason, if the command returns false
} gft_call;

// Describes a command for gft_inspect->command. GFT_COMMAND and GFT_REPORT define one.
typedef struct gft_command {
    uint32_t struct_size;
    const char *name;
    const char *summary;
    const gft_type *const *arguments; // &gft_type_of(Arguments)
    bool read_only;                   // it changes nothing, and so a GET may run it
    bool (*run)(gft_call *call);      // called on the main thread; false on failure
    const char *site;                 // optional: a GFT_SITE, for the error if another has its name
} gft_command;
GFT_DESCRIPTOR(gft_command, run);

// The argument type of a command that takes none.
GFT_TAG(gft_no_arguments);

// Defines the gft_command `NAME_command`, to be registered with gft_inspect->command. The body that
// follows runs on the main thread, and sees `gft_call *call` and `const Arguments *arguments`. It
// returns true, or else false with the reason in `call->error`.
#define GFT_COMMAND(name, Arguments, arguments, summary) \
    GFT_COMMAND_(name, Arguments, arguments, summary, false)
// Defines the gft_command `NAME_command` for a command that changes nothing, so that an HTTP GET
// may run it. The body that follows runs on the main thread, and sees `gft_call *call` and `const
// Arguments *arguments`. It returns true, or else false with the reason in `call->error`.
#define GFT_REPORT(name, Arguments, arguments, summary) \
    GFT_COMMAND_(name, Arguments, arguments, summary, true)
// Internal: the expansion that GFT_COMMAND and GFT_REPORT share.
#define GFT_COMMAND_(name, Arguments, given, summary, read_only) \
    static bool name##_with(gft_call *call, const Arguments *given); \
    static bool name##_run(gft_call *call) { \
        return name##_with(call, (const Arguments *)call->arguments); \
    } \
    static const gft_command name##_command = { \
        sizeof(gft_command), #name,      summary, &gft_type_of(Arguments), \
        read_only,           name##_run, GFT_SITE}; \
    static bool name##_with(GFT_UNUSED gft_call *call, GFT_UNUSED const Arguments *given)

// Describes a registered command. Its texts are interned, and so last for the run.
typedef struct gft_command_info {
    const char *name;
    const char *summary;
    const char *module; // that registered it
    const gft_type *arguments;
    bool read_only;
    GFT_SPARE(2);
} gft_command_info;

// What a panel's function adds its rows to, from the top down. The overlay and the web inspector
// each supply their own, which lasts for the call. Labels must differ within a panel.
typedef struct gft_sheet gft_sheet;
struct gft_sheet {
    // Adds a row of text.
    void (*text)(gft_sheet *sheet, const char *text);
    // Adds a row that edits any described value in place. True if it has just been changed.
    bool (*value)(gft_sheet *sheet, const char *label, const gft_type *type, void *value);
    // Adds a button. True if it has just been pressed.
    bool (*button)(gft_sheet *sheet, const char *label);
    // Adds a graph of the values, the oldest first. They are not kept beyond the call.
    void (*plot)(gft_sheet *sheet, const char *label, const float *values, uint32_t count);
    GFT_SPARE(4);
};

// Fills in a panel. It is called on the main thread, any number of times a frame, so it should
// change the game only where a call of the sheet returned true.
typedef void (*gft_sheet_fn)(gft_sheet *sheet);

// Adds a row to a panel that edits the `Type` at `address`. True if it has just been changed.
#define gft_sheet_value(sheet, label, Type, address) \
    (sheet)->value(sheet, label, gft_type_of(Type), 1 ? (address) : (Type *)NULL)

// Adds a row of text to a panel, from a printf format. It is cut to 1,023 bytes.
GFT_PRINTF(2, 3) static inline void gft_sheet_print(gft_sheet *sheet, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sheet->text(sheet, text);
}

// The length of the rings of frame times and memory samples. Number N is at the index N modulo
// this.
enum { GFT_INSPECT_HISTORY = 600 };

// A gft_timing averaged over half a second, in microseconds a frame. One with no name is its
// module's total.
GFT_STRUCT(gft_mean_timing,
    (gft_name, module),
    (gft_name, name),
    (gft_name, kind),
    (uint32_t, main), // on the main thread
    (uint32_t, workers), // summed over the worker threads
    (uint32_t, worst), // on the main thread, in any one frame
    (uint32_t, calls)); // in the last frame that had any

// Recent frame times, from gft_inspect->frames. What it points to lasts until the frame ends.
typedef struct gft_frame_history {
    uint64_t count;                 // of all the frames that have been recorded
    const uint32_t *microseconds;   // a ring of GFT_INSPECT_HISTORY frame times
    const gft_mean_timing *timings; // the slowest module first, each followed by its parts
    uint32_t timing_count;
    GFT_SPARE(2);
} gft_frame_history;

// Growth of more than this many bytes in one frame is marked as a spike.
enum { GFT_MEMORY_SPIKE = 1000000 };

// One sample of memory use, in bytes. Samples are taken every 100 ms.
GFT_STRUCT(gft_memory_point,
    (uint64_t, live),
    (uint64_t, committed),
    (uint64_t, frame), // the frame since the previous sample in which memory grew most
    (uint64_t, growth)); // how much it grew in that frame

// The live bytes of a domain or a module at each sample.
GFT_STRUCT(gft_memory_curve,
    (gft_name, name),
    (bool, is_module),
    (uint64_t, committed), // at the last sample
    (uint64_t, peak), // the most that was live, as of the last sample
    (uint64_t, budget), // at the last sample; 0 if it has none
    (fixed(uint64_t, GFT_INSPECT_HISTORY), live));

// Recent memory use, from gft_inspect->memory. What it points to lasts until the frame ends.
typedef struct gft_memory_history {
    uint64_t count;                 // of all the samples that have been taken
    const gft_memory_point *points; // a ring of GFT_INSPECT_HISTORY samples
    const gft_memory_curve *curves;
    uint32_t curve_count;
    const gft_health_figure *health; // GFT_HEALTH_FIGURES of them, over the last second
    GFT_SPARE(2);
} gft_memory_history;

// A failure of a build, a module, the set or a resource, that has not been fixed.
GFT_STRUCT(gft_problem, (gft_name, event), (gft_name, name), (text(1024), reason));

// A search through the entities, which gft_inspect->find_entities continues from call to call. All
// zero finds every entity.
typedef struct gft_entity_search {
    const char *text;          // an id, or part of a name or of a component's name, in any case
    const gft_type *component; // only entities that have this component
    gft_entity parent;         // only its children
    bool roots;                // only those with no parent
    uint32_t cursor;           // where the search goes on; 0 to begin
    bool done;                 // set once the search has reached the end
    GFT_SPARE(2);
} gft_entity_search;

// Where the entity that the command `follow` has chosen is after each frame of the timeline's loop,
// from gft_inspect->paths. What it points to lasts until the frame ends.
typedef struct gft_loop_paths {
    gft_entity entity;
    const gft_vec3 *latest; // of the last whole pass
    const gft_vec3 *former; // of the last pass that went another way
    uint32_t latest_count;
    uint32_t former_count;
    GFT_SPARE(2);
} gft_loop_paths;

// What the overlay draws over the world of its colliders and bodies. The command `draw_physics`
// sets it.
GFT_STRUCT(gft_physics_view,
    (bool, shapes) help("Draws the colliders"),
    (bool, contacts) help("Draws the points at which bodies touch"),
    (bool, joints) help("Draws the joints"));

// An edit that no file has yet, from gft_inspect->unkept_at.
typedef struct gft_unkept {
    const char *file;          // as resources are named; it lasts for the run
    gft_entity entity;         // null for the file's draft as a whole
    const gft_type *component; // of the entity
    const char *conflict;      // why the draft cannot be kept, or NULL
    GFT_SPARE(2);
} gft_unkept;

// The undo stack and the unkept edits, from gft_inspect->edits. The texts last for the run.
typedef struct gft_edit_status {
    const char *undo; // the command that `undo` would take back, or NULL
    const char *redo;
    uint32_t unkept;   // how many `unkept_at` has
    bool is_editing;   // the game is held, and its levels are ready to be edited
    const char *error; // of the last edit that failed after its command had returned, or NULL
    bool can_resume;   // the command `play` can go back to the game that `edit` left
    uint64_t version;  // changes with each edit, and whenever the entities of levels get other ids
    GFT_SPARE(2);
} gft_edit_status;

// A file in a content folder that some loader can load.
GFT_STRUCT(gft_content_file, (gft_name, path), (foreign(const gft_type), type));

// What an editor's field is compared with, for gft_inspect->stated.
typedef enum gft_statement {
    GFT_STATED_BY_FILE,   // what the entity's file on the disk says
    GFT_STATED_BY_PREFAB, // what the prefab that it is a part of says
    GFT_STATED_BY_EDITS,  // what its file will say once its edits are kept
} gft_statement;

// The registry of commands and panels, and what a view such as the overlay needs to show them.
GFT_INTERFACE(inspect, 1,
    // Registers a command, which is copied. Call from `attach`. If another module has a command of
    // that name, this one is ignored, with an error in the log.
    (void, command, (const gft_command *command)),
    // Registers a panel, which `show` fills in. The title is copied. Call from `attach`.
    (void, panel, (const char *title, gft_sheet_fn show)),

    // Describes the command at `index`; false past the last. Other modules' commands come before
    // the built-in ones. Main thread.
    (bool, command_at, (uint32_t index, gft_command_info *info)),
    // The title of the panel at `index`, which lasts until the frame ends; NULL past the last. Main
    // thread.
    (const char *, panel_at, (uint32_t index)),
    // Describes the command of this name. Fails, with the nearest name in the error, if there is
    // none. Main thread.
    (bool, find_command, (const char *name, gft_command_info *info, gft_error *error)),
    // Runs a command with the members of `arguments`, which may be NULL, and appends its reply, an
    // object, to `reply`. That belongs to the caller, and may come to 4 MiB in all. Fails, and
    // appends nothing, if there is no such command, the arguments do not fit, or the command fails
    // or faults. Main thread.
    (bool, run, (const char *name, const gft_json_document *document, gft_json_value arguments,
                 gft_json_text *reply, gft_error *error)),
    // Has the panel at `index` add its rows to `sheet`. False if there is no such panel, or its
    // module has faulted or is suspended. Main thread.
    (bool, show_panel, (uint32_t index, gft_sheet *sheet)),

    // The recent frame times, valid until the frame ends. Timings by module are measured only for
    // ten seconds after each call, so the first call has none. Main thread.
    (gft_frame_history, frames, (void)),
    // The recent memory samples, valid until the frame ends. Memory is sampled only for ten minutes
    // after each call. Main thread.
    (gft_memory_history, memory, (void)),
    // The unresolved failure at `index`, valid until the frame ends; NULL past the last. Main
    // thread.
    (const gft_problem *, problem_at, (uint32_t index)),
    // Continues a search: writes up to `capacity` more entities, and returns how many. Once it has
    // looked at 4,096, it stops after half a millisecond, so call it until `search->done`. Main
    // thread.
    (uint32_t, find_entities, (gft_entity_search *search, gft_entity *found, uint32_t capacity)),
    // The type of the entity's component at `index`, skipping those that are only another module's
    // bookkeeping; NULL past the last. Main thread.
    (const gft_type *, component, (gft_entity entity, uint32_t index)),
    // Reads JSON text over `value`, whose fields that it leaves out stay as they are. On failure
    // nothing changes. Main thread.
    (bool, edit, (const gft_type *type, void *value, const char *json, gft_error *error)),
    // The followed entity's paths through the loop. They are empty while there is no loop. Main
    // thread.
    (gft_loop_paths, paths, (void)),
    // What has been chosen to be drawn of colliders and bodies. Main thread.
    (gft_physics_view, physics_view, (void)),

    // The state of editing. Main thread.
    (gft_edit_status, edits, (void)),
    // Describes one of the unkept edits: first the files' drafts, and then the components that have
    // been set in a running game. False past the last. Main thread.
    (bool, unkept_at, (uint32_t index, gft_unkept *unkept)),
    // Whether the entity has been edited since its file was last written. Main thread.
    (bool, is_unkept, (gft_entity entity)),
    // The entity's component as it is stated, valid until the next call with that `statement`. NULL
    // if that has no such component. Main thread.
    (const void *, stated, (gft_entity entity, const gft_type *type, gft_statement statement)),
    // Writes the type and the value of what the command `set_file` edits in a material or a tuning file.
    // False for any other resource. They are valid until the frame ends. Main thread.
    (bool, file_value, (gft_handle resource, const gft_type **type, const void **value)),
    // Makes one step of undo of all the commands from now until a frame in which this is not called,
    // as for a drag. Main thread, in GFT_PHASE_UPDATE.
    (void, join_edits, (void)),
    // For an editor: from now on, notes how the game is whenever it has just loaded a level, which is
    // where the command `play` begins. Call it from `attach`.
    (void, watch_levels, (void)),
    // Lists the content, by folder in the order of search and then by path, and returns how many files
    // there are. It looks at the folders the first time, and with `afresh`. The list is valid until the
    // next call. Main thread.
    (uint32_t, content, (bool afresh, const gft_content_file **files)));

// A type's name as files spell it, which for the SDK's own types lacks the `gft_`.
static inline const char *gft_type_title(const gft_type *type) {
    return strncmp(type->name, "gft_", 4) == 0 ? type->name + 4 : type->name;
}

#endif
