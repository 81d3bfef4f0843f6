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
//     init, attach, step, update, detach, shutdown
//                            the function of that name, a `void (void)`
#ifndef GRAFT_MODULE_H
#define GRAFT_MODULE_H

#include <graft/allocator.h>
#include <graft/events.h>
#include <graft/host.h>
#include <graft/profile.h>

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

// Every call is optional, and is made on the main thread.
typedef struct gft_lifecycle {
    void (*init)(void);     // once, when the module joins the run: create what outlives the code
    void (*attach)(void);   // each time its code is loaded, after `init`: only register
    void (*step)(void);     // each fixed step
    void (*update)(void);   // each frame
    void (*detach)(void);   // before its code is swapped, and before `shutdown`
    void (*shutdown)(void); // once, in the reverse order of `init`
    GFT_SPARE(4);
} gft_lifecycle;

typedef struct gft_module_desc {
    uint32_t sdk_version;
    uint32_t interface_count;
    const char *name;
    const gft_interface_use *interfaces;
    const gft_type_use *types; // up to `types_end`; may hold repeats and empty entries
    const gft_type_use *types_end;
    gft_module *self;
    const gft_main_thread **main_thread;
    gft_data_use state;
    gft_data_use settings;
    gft_lifecycle lifecycle;
    bool not_reloadable;
    bool not_saved;
    bool not_shipped;
} gft_module_desc;

// The one symbol that a module exports. It writes at most `size` bytes and does nothing else.
typedef void (*gft_module_entry_fn)(gft_module_desc *desc, size_t size);
GFT_EXTERN GFT_EXPORT void gft_module_entry(gft_module_desc *desc, size_t size);

// Each declares a struct and a pointer to the module's one instance of it. Put them in a header to
// share them among the module's files. The runtime frees the containers in them after `shutdown`.
#define GFT_STATE(Type, variable, ...) \
    GFT_STRUCT(Type, __VA_ARGS__); \
    GFT_MODULE_DATA(Type, Type, variable)
#define GFT_SETTINGS(Type, variable, ...) \
    GFT_STRUCT(Type, __VA_ARGS__); \
    GFT_SETTINGS_OF(Type, variable)
// For a struct that has been declared already.
#define GFT_SETTINGS_OF(Type, variable) GFT_MODULE_DATA(Type, const Type, variable)
#define GFT_MODULE_DATA(Type, Qualified, variable) \
    typedef Qualified gft_data_##variable; \
    static inline const gft_type_decl *gft_describe_data_##variable(void) { \
        return gft_describe_##Type(); \
    } \
    GFT_EXTERN GFT_HIDDEN gft_data_##variable *variable

#define GFT_MODULE(...) \
    GFT_MODULE_(__VA_ARGS__, uses(log), uses(host), uses(names), uses(alloc), uses(profile))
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
        GFT_EACH(GFT_CLAUSE, GFT_THIRD, __VA_ARGS__) \
        memcpy(gft_out, &gft_desc, gft_size < sizeof gft_desc ? gft_size : sizeof gft_desc); \
    } \
    const gft_main_thread *gft_main; \
    gft_module gft_self

// A clause has three parts: (what it defines), (its row in gft_uses), (what it sets in gft_desc).
// clang-format off
#define GFT_CLAUSE(part, clause) GFT_CLAUSE_PART(part(GFT_CLAUSE_##clause))
#define GFT_CLAUSE_PART(part) GFT_UNWRAP part

#define GFT_CLAUSE_uses(name) GFT_CLAUSE_BINDS(name, GFT_ROLE_USES)
#define GFT_CLAUSE_optional(name) GFT_CLAUSE_BINDS(name, GFT_ROLE_OPTIONAL)
#define GFT_CLAUSE_BINDS(name, role) \
    (const gft_##name##_api *gft_##name;), ({role, gft_interface_##name, &gft_##name, NULL},), ()
#define GFT_CLAUSE_provides(name, table) \
    (), ({GFT_ROLE_PROVIDES, gft_interface_##name, NULL, &(table)},), \
    ({ const gft_##name##_api *gft_checked = &(table); (void)gft_checked; })

#define GFT_CLAUSE_state(variable) GFT_CLAUSE_DATA(state, variable)
#define GFT_CLAUSE_settings(variable) GFT_CLAUSE_DATA(settings, variable)
#define GFT_CLAUSE_DATA(member, variable) \
    (gft_data_##variable *variable;), (), \
    (gft_desc.member.describe = gft_describe_data_##variable; gft_desc.member.bound = &(variable);)

#define GFT_CLAUSE_not_reloadable (), (), (gft_desc.not_reloadable = true;)
#define GFT_CLAUSE_not_saved      (), (), (gft_desc.not_saved = true;)
#define GFT_CLAUSE_not_shipped    (), (), (gft_desc.not_shipped = true;)
#define GFT_CLAUSE_init           (), (), (gft_desc.lifecycle.init = init;)
#define GFT_CLAUSE_attach         (), (), (gft_desc.lifecycle.attach = attach;)
#define GFT_CLAUSE_step           (), (), (gft_desc.lifecycle.step = step;)
#define GFT_CLAUSE_update         (), (), (gft_desc.lifecycle.update = update;)
#define GFT_CLAUSE_detach         (), (), (gft_desc.lifecycle.detach = detach;)
#define GFT_CLAUSE_shutdown       (), (), (gft_desc.lifecycle.shutdown = shutdown;)
// clang-format on

#endif
