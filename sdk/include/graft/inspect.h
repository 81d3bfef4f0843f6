// Commands and panels, which any module can add to the overlay and the web inspector; and what both
// of those show over time.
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
#include <graft/memory.h>
#include <graft/name.h>

// One run of a command.
typedef struct gft_call {
    const void *arguments;
    const gft_json_document *document; // that any gft_json_value among them is part of
    gft_json_writer *reply;            // within an object: write members, or nothing
    gft_error error;                   // for a command that returns false
} gft_call;

typedef struct gft_command {
    uint32_t struct_size;
    const char *name;
    const char *summary;
    const gft_type *const *arguments; // &gft_type_of(Arguments)
    bool read_only;                   // it changes nothing, and so a GET may run it
    bool (*run)(gft_call *call);
    const char *site; // optional: a GFT_SITE, for the error if another has its name
} gft_command;
GFT_DESCRIPTOR(gft_command, run);

GFT_TAG(gft_no_arguments);

// Each defines `NAME_command`. The body that follows sees `call` and `const Arguments *arguments`,
// and returns whether it went well. A report is a command that changes nothing.
#define GFT_COMMAND(name, Arguments, arguments, summary) \
    GFT_COMMAND_(name, Arguments, arguments, summary, false)
#define GFT_REPORT(name, Arguments, arguments, summary) \
    GFT_COMMAND_(name, Arguments, arguments, summary, true)
#define GFT_COMMAND_(name, Arguments, given, summary, read_only) \
    static bool name##_with(gft_call *call, const Arguments *given); \
    static bool name##_run(gft_call *call) { \
        return name##_with(call, (const Arguments *)call->arguments); \
    } \
    static const gft_command name##_command = { \
        sizeof(gft_command), #name,      summary, &gft_type_of(Arguments), \
        read_only,           name##_run, GFT_SITE}; \
    static bool name##_with(GFT_UNUSED gft_call *call, GFT_UNUSED const Arguments *given)

// The names are interned.
typedef struct gft_command_info {
    const char *name;
    const char *summary;
    const char *module;
    const gft_type *arguments;
    bool read_only;
    GFT_SPARE(2);
} gft_command_info;

// What a panel is written on, in either view. It takes rows from the top down. Labels differ within
// a panel. A panel is shown any number of times a frame, and should change the game only where a
// call gave true.
typedef struct gft_sheet gft_sheet;
struct gft_sheet {
    void (*text)(gft_sheet *sheet, const char *text);
    // Shows any described value for editing. True if it has just been changed.
    bool (*value)(gft_sheet *sheet, const char *label, const gft_type *type, void *value);
    // True if it has just been pressed.
    bool (*button)(gft_sheet *sheet, const char *label);
    void (*plot)(gft_sheet *sheet, const char *label, const float *values, uint32_t count);
    GFT_SPARE(4);
};

typedef void (*gft_sheet_fn)(gft_sheet *sheet);

#define gft_sheet_value(sheet, label, Type, address) \
    (sheet)->value(sheet, label, gft_type_of(Type), 1 ? (address) : (Type *)NULL)

GFT_PRINTF(2, 3) static inline void gft_sheet_print(gft_sheet *sheet, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sheet->text(sheet, text);
}

// Frames and memory samples are kept in rings of this length: number N is at N %
// GFT_INSPECT_HISTORY.
enum { GFT_INSPECT_HISTORY = 600 };

// A gft_timing over half a second, in microseconds a frame. With no name it is the module's total.
GFT_STRUCT(gft_mean_timing,
    (gft_name, module),
    (gft_name, name),
    (gft_name, kind),
    (uint32_t, main),
    (uint32_t, workers),
    (uint32_t, worst), // on the main thread, in any one frame
    (uint32_t, calls)); // in the last frame that had any

typedef struct gft_frame_history {
    uint64_t count; // ever kept
    const uint32_t *microseconds;
    const gft_mean_timing *timings; // the dearest module first, each followed by its parts
    uint32_t timing_count;
    GFT_SPARE(2);
} gft_frame_history;

enum { GFT_MEMORY_SPIKE = 1000000 };

// One sample, of those taken every 100 ms.
GFT_STRUCT(gft_memory_point,
    (uint64_t, live),
    (uint64_t, committed),
    (uint64_t, frame), // of those since the sample before, the one in which memory grew most
    (uint64_t, growth)); // and by how many bytes; views mark those above GFT_MEMORY_SPIKE

// The live bytes of a domain or a module at each sample.
GFT_STRUCT(gft_memory_curve,
    (gft_name, name),
    (bool, is_module),
    (uint64_t, committed), // these three at the last sample
    (uint64_t, peak),
    (uint64_t, budget),
    (fixed(uint64_t, GFT_INSPECT_HISTORY), live));

typedef struct gft_memory_history {
    uint64_t count; // ever taken
    const gft_memory_point *points;
    const gft_memory_curve *curves;
    uint32_t curve_count;
    const gft_health_figure *health; // GFT_HEALTH_FIGURES of them, over the last second
    GFT_SPARE(2);
} gft_memory_history;

// A failure of a build, a module, the set or a resource, that has not been mended.
GFT_STRUCT(gft_problem, (gft_name, event), (gft_name, name), (text(1024), reason));

// A search through the entities that goes on from call to call. All zero finds them all.
typedef struct gft_entity_search {
    const char *text;          // an id, or part of a name or of a component's, in either case
    const gft_type *component; // that they have
    gft_entity parent;         // only its children
    bool roots;                // only those with no parent
    uint32_t cursor;
    bool done;
    GFT_SPARE(2);
} gft_entity_search;

// Main thread. What is returned by pointer lasts until the frame ends.
GFT_INTERFACE(inspect, 1,
    // Call these two from `attach`. Of two commands with one name, the first stays.
    (void, command, (const gft_command *command)),
    (void, panel, (const char *title, gft_sheet_fn show)),

    // The rest are for views. False, and NULL, past the last.
    (bool, command_at, (uint32_t index, gft_command_info *info)),
    (const char *, panel_at, (uint32_t index)),
    // False, with the nearest name in the error, if there is no such command.
    (bool, find_command, (const char *name, gft_command_info *info, gft_error *error)),
    // Runs a command with the members of `arguments`, which may be NULL, and adds its reply, an
    // object, to `reply`, which may come to 4 MiB in all. On failure it adds nothing.
    (bool, run, (const char *name, const gft_json_document *document, gft_json_value arguments,
                 gft_json_text *reply, gft_error *error)),
    // False if the panel's module is suspended.
    (bool, show_panel, (uint32_t index, gft_sheet *sheet)),

    // Timings are taken for ten seconds after a call of the first, and memory is sampled for ten
    // minutes after a call of the second.
    (gft_frame_history, frames, (void)),
    (gft_memory_history, memory, (void)),
    (const gft_problem *, problem_at, (uint32_t index)),
    // Finds up to `capacity` more and returns how many. Once it has looked at 4,096, it stops
    // early after half a millisecond.
    (uint32_t, find_entities, (gft_entity_search *search, gft_entity *found, uint32_t capacity)),
    // As gft_ecs->component, but for those that are only another module's bookkeeping.
    (const gft_type *, component, (gft_entity entity, uint32_t index)),
    // Reads JSON over `value`, or on failure leaves that as it was.
    (bool, edit, (const gft_type *type, void *value, const char *json, gft_error *error)));

// A type's name as files spell it: the SDK's own lose their `gft_`.
static inline const char *gft_type_title(const gft_type *type) {
    return strncmp(type->name, "gft_", 4) == 0 ? type->name + 4 : type->name;
}

#endif
