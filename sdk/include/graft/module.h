// A module's descriptor, and GFT_MODULE, which writes it.
//
//     GFT_STATE(Game, game, (int, lives, 3));
//     GFT_SETTINGS(Rules, rules, (float, gravity, 9.8f));
//     GFT_MODULE(mygame, uses(ecs), state(game), settings(rules), init, attach, update);
//
// After the name, which is also the library's, come any of these clauses:
//
//     uses(NAME)             needs the interface, and starts after its provider
//     optional(NAME)         gft_NAME is NULL while nobody provides it; imposes no order
//     provides(NAME, TABLE)  TABLE is a const gft_NAME_api with every function set
//     state(VARIABLE)        of GFT_STATE: memory that outlives the code
//     settings(VARIABLE)     of GFT_SETTINGS: filled from the set and the command line
//     not_reloadable         a rebuilt library takes effect with the next run
//     not_saved              its state is machinery, which saves and snapshots leave alone
//     not_shipped            it is for development, and bundles leave it out
//     shipped_for("WORDS")   if it is optional, a bundle has it only if the game needs it
//     components(TYPE, ...)  for `graft describe`, which otherwise goes by how structs are used
//     posts(TYPE, ...)       the events that it posts, for `graft describe`
//     formats(NAME = TYPE, ...)
//                            its JSON files, for which `graft schema` writes NAME.schema.json
//     init, attach, step, update, detach, shutdown
//                            the function of that name, a `void (void)`
#ifndef GRAFT_MODULE_H
#define GRAFT_MODULE_H

#include <graft/allocator.h>
#include <graft/events.h>
#include <graft/host.h>
#include <graft/profile.h>

// An interface that a module uses or provides, in its descriptor. GFT_MODULE writes these.
typedef struct gft_interface_use {
    gft_role role;
    const gft_interface_decl *(*describe)(void);
    void *bound;       // where the runtime stores the table's address, if it is used
    const void *table; // the functions, if it is provided
} gft_interface_use;

// A described struct that the runtime keeps for the module, and where it stores the address.
typedef struct gft_data_use {
    gft_describe_fn describe;
    void *bound;
} gft_data_use;

// A module's lifecycle callbacks, which GFT_MODULE fills in. Each may be NULL, and is called on the
// main thread.
typedef struct gft_lifecycle {
    void (*init)(void);     // once, when the module joins the run: create what outlives the code
    void (*attach)(void);   // each time its code is loaded, after `init`: only register
    void (*step)(void);     // each fixed step
    void (*update)(void);   // each frame
    void (*detach)(void);   // before its code is swapped, and before `shutdown`
    void (*shutdown)(void); // once, in the reverse order of `init`
    GFT_SPARE(4);
} gft_lifecycle;

// All that the runtime learns about a module before any of its callbacks run. GFT_MODULE writes it,
// and its pointers lead into the module's library.
typedef struct gft_module_desc {
    uint32_t sdk_version; // the GFT_SDK_VERSION that it was built with
    uint32_t interface_count;
    const char *name;
    const gft_interface_use *interfaces;
    const gft_type_use *types;           // up to `types_end`; may hold repeats and empty entries
    const gft_type_use *types_end;       // just past the last of `types`
    gft_module *self;                    // where the runtime stores the module's handle: &gft_self
    const gft_main_thread **main_thread; // where the runtime stores gft_main
    gft_data_use state;
    gft_data_use settings;
    gft_lifecycle lifecycle;
    bool not_reloadable; // a rebuilt library takes effect with the next run
    bool not_saved;      // saves and snapshots leave its state alone
    bool not_shipped;    // bundles leave it out
    // NULL, or the words that show that a game needs it, separated by spaces
    const char *shipped_for;
    // Each is NULL, or the text of the clause of that name
    const char *components;
    const char *posts;
    const char *formats;
    // NULL, or what the module's language needs done before a build's first callback
    void (*prepare)(void);
} gft_module_desc;

// The type of gft_module_entry, by which a program hands its own module to the runtime.
typedef void (*gft_module_entry_fn)(gft_module_desc *desc, size_t size);
// The one symbol that a module exports, which GFT_MODULE defines. It writes at most `size` bytes of
// the descriptor, and does nothing else.
GFT_EXTERN GFT_EXPORT void gft_module_entry(gft_module_desc *desc, size_t size);

// Declares a struct, with fields as in GFT_STRUCT, and the pointer `variable` to the module's one
// instance of it, which outlives reloads. List `state(variable)` in GFT_MODULE. The runtime
// allocates it before `init`, and frees it with its containers after `shutdown`. Put this in a
// header to share it among the module's files.
#define GFT_STATE(Type, variable, ...) \
    GFT_STRUCT(Type, __VA_ARGS__); \
    GFT_MODULE_DATA(Type, Type, variable)
// Declares a struct, with fields as in GFT_STRUCT, and the read-only pointer `variable` to the
// module's settings. List `settings(variable)` in GFT_MODULE. The runtime owns them, and fills them
// from the set and the command line. Put this in a header to share it among the module's files.
#define GFT_SETTINGS(Type, variable, ...) \
    GFT_STRUCT(Type, __VA_ARGS__); \
    GFT_SETTINGS_OF(Type, variable)
// Declares the read-only pointer `variable` to the module's settings, for a struct that GFT_STRUCT
// has declared already. List `settings(variable)` in GFT_MODULE.
#define GFT_SETTINGS_OF(Type, variable) GFT_MODULE_DATA(Type, const Type, variable)
// Internal: declares the pointer of GFT_STATE or GFT_SETTINGS, and what GFT_MODULE needs to define
// it.
#define GFT_MODULE_DATA(Type, Qualified, variable) \
    typedef Qualified gft_data_##variable; \
    static inline const gft_type_decl *gft_describe_data_##variable(void) { \
        return gft_describe_##Type(); \
    } \
    GFT_EXTERN GFT_HIDDEN gft_data_##variable *variable

#ifdef __cpp_exceptions
#include <exception>

// Internal: makes a fault of an exception that nothing catches. The library's own handler would
// give the cause only once in a process.
static inline void gft_report_exception() {
    gft_error cause = {"std::terminate was called"};
    try {
        if (const std::exception_ptr thrown = std::current_exception()) {
            std::rethrow_exception(thrown);
        }
    } catch (const std::exception &thrown) {
        gft_fail(&cause, "uncaught exception: %s", thrown.what());
    } catch (...) {
        gft_fail(&cause, "uncaught exception, which is no std::exception");
    }
    gft_log->fault(cause.message);
}
// Internal: the `prepare` of a module in C++.
#define GFT_PREPARE [] { std::set_terminate(gft_report_exception); }
#else
// Internal: a module with no exceptions needs no `prepare`.
#define GFT_PREPARE NULL
#endif

// Defines a module: its descriptor, its entry point and its interface pointers. Write it once in
// each library, at file scope: the library's name, and then clauses such as `uses(ecs)`,
// `state(game)` and `update`. The top of <graft/module.h> lists them all.
#define GFT_MODULE(...) \
    GFT_MODULE_(__VA_ARGS__, uses(log), uses(host), uses(names), uses(alloc), uses(profile))
// Internal: does the work of GFT_MODULE, once the interfaces that every module has are added.
#define GFT_MODULE_(module_name, ...) \
    GFT_TYPE_LIST_BOUNDS \
    GFT_EACH(GFT_CLAUSE, GFT_FIRST, __VA_ARGS__) \
    void gft_module_entry(gft_module_desc *gft_out, size_t gft_size) { \
        static const gft_interface_use gft_uses[] = { \
            GFT_EACH(GFT_CLAUSE, GFT_SECOND, __VA_ARGS__)}; \
        gft_module_desc gft_desc; \
        memset(&gft_desc, 0, sizeof gft_desc); \
        gft_desc.sdk_version = GFT_SDK_VERSION; \
        gft_desc.name = #module_name; \
        gft_desc.interfaces = gft_uses; \
        gft_desc.interface_count = GFT_COUNT(gft_uses); \
        gft_desc.types = GFT_TYPE_LIST_BEGIN; \
        gft_desc.types_end = GFT_TYPE_LIST_END; \
        gft_desc.self = &gft_self; \
        gft_desc.main_thread = &gft_main; \
        gft_desc.prepare = GFT_PREPARE; \
        GFT_EACH(GFT_CLAUSE, GFT_THIRD, __VA_ARGS__) \
        memcpy(gft_out, &gft_desc, gft_size < sizeof gft_desc ? gft_size : sizeof gft_desc); \
    } \
    const gft_main_thread *gft_main; \
    gft_module gft_self

// clang-format off
// Internal: one of a clause's three parts, which are (what it defines), (its row in gft_uses) and
// (what it sets in gft_desc).
#define GFT_CLAUSE(part, clause) GFT_CLAUSE_PART(part(GFT_CLAUSE_##clause))
// Internal: takes the brackets off a clause's part.
#define GFT_CLAUSE_PART(part) GFT_UNWRAP part

// The clause `uses(NAME)`: the module needs the interface, and starts after its provider.
#define GFT_CLAUSE_uses(name) GFT_CLAUSE_BINDS(name, GFT_ROLE_USES)
// The clause `optional(NAME)`: gft_NAME is NULL while nobody provides the interface.
#define GFT_CLAUSE_optional(name) GFT_CLAUSE_BINDS(name, GFT_ROLE_OPTIONAL)
// Internal: the parts of a clause that defines an interface's pointer.
#define GFT_CLAUSE_BINDS(name, role) \
    (const gft_##name##_api *gft_##name;), ({role, gft_interface_##name, &gft_##name, NULL},), ()
// The clause `provides(NAME, TABLE)`: TABLE is a const gft_NAME_api with every function set.
#define GFT_CLAUSE_provides(name, table) \
    (), ({GFT_ROLE_PROVIDES, gft_interface_##name, NULL, &(table)},), \
    ({ const gft_##name##_api *gft_checked = &(table); (void)gft_checked; })

// The clause `state(VARIABLE)`, for the pointer that GFT_STATE declares.
#define GFT_CLAUSE_state(variable) GFT_CLAUSE_DATA(state, variable)
// The clause `settings(VARIABLE)`, for the pointer that GFT_SETTINGS declares.
#define GFT_CLAUSE_settings(variable) GFT_CLAUSE_DATA(settings, variable)
// Internal: the parts of a clause that defines the pointer to state or settings.
#define GFT_CLAUSE_DATA(member, variable) \
    (gft_data_##variable *variable;), (), \
    (gft_desc.member.describe = gft_describe_data_##variable; gft_desc.member.bound = &(variable);)

// The clause `not_reloadable`: a rebuilt library takes effect with the next run.
#define GFT_CLAUSE_not_reloadable (), (), (gft_desc.not_reloadable = true;)
// The clause `not_saved`: saves and snapshots leave the module's state alone.
#define GFT_CLAUSE_not_saved      (), (), (gft_desc.not_saved = true;)
// The clause `not_shipped`: bundles leave the module out.
#define GFT_CLAUSE_not_shipped    (), (), (gft_desc.not_shipped = true;)
// The clause `shipped_for("WORD WORD")`: where a set lists the module as optional, a bundle has it
// only if another module uses its interface, or the game's files or strings hold one of these words
// or an extension of its loaders.
#define GFT_CLAUSE_shipped_for(words) (), (), (gft_desc.shipped_for = (words);)
// The clause `components(TYPE, ...)`: these are the module's components, as tools list them.
#define GFT_CLAUSE_components(...) (), (), (gft_desc.components = #__VA_ARGS__;)
// The clause `posts(TYPE, ...)`: these are the events that the module posts, as tools list them.
#define GFT_CLAUSE_posts(...) (), (), (gft_desc.posts = #__VA_ARGS__;)
// The clause `formats(NAME = TYPE, ...)`: the module reads JSON files into these structs, and
// `graft schema` writes NAME.schema.json for each.
#define GFT_CLAUSE_formats(...) (), (), (gft_desc.formats = #__VA_ARGS__;)
// The clause `init`: that function is called once, when the module joins the run.
#define GFT_CLAUSE_init           (), (), (gft_desc.lifecycle.init = init;)
// The clause `attach`: that function is called each time the module's code is loaded.
#define GFT_CLAUSE_attach         (), (), (gft_desc.lifecycle.attach = attach;)
// The clause `step`: that function is called in each fixed step.
#define GFT_CLAUSE_step           (), (), (gft_desc.lifecycle.step = step;)
// The clause `update`: that function is called in each frame.
#define GFT_CLAUSE_update         (), (), (gft_desc.lifecycle.update = update;)
// The clause `detach`: that function is called before a swap, and before `shutdown`.
#define GFT_CLAUSE_detach         (), (), (gft_desc.lifecycle.detach = detach;)
// The clause `shutdown`: that function is called once, when the module leaves the run.
#define GFT_CLAUSE_shutdown       (), (), (gft_desc.lifecycle.shutdown = shutdown;)
// clang-format on

#endif
