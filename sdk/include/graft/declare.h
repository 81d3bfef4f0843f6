// Declares a C type and its description at once: GFT_STRUCT, GFT_ENUM and GFT_HANDLE.
//
//     GFT_STRUCT(Enemy,
//         (int, health, 100),              // type, name, default
//         (gft_vec3, size, {1, 2, 1}),
//         (float, renamed(pace, speed)),   // `speed`, which used to be `pace`
//         (int, renamed(gold, coins, money)), // up to 16 names, oldest first
//         (text(32), title, "grunt"),      // char title[32]
//         (fixed(float, 4), weights),      // float weights[4]
//         (array(gft_vec3), route),        // likewise map(T) and table(T)
//         (pointer(Squad), squad),         // Squad *, where Squad is described
//         (foreign(FILE), journal));       // FILE *
//
// A field's type is one word that names a described type. With no default, a field takes its
// type's defaults, or zero.
#ifndef GRAFT_DECLARE_H
#define GRAFT_DECLARE_H

#include <graft/preprocessor.h>
#include <graft/type.h>

// The runtime's description of a declared type, and a value that holds its defaults.
#define gft_type_of(Type) GFT_JOIN(gft_bound_, Type)
#define gft_defaults(Type) (*(const Type *)gft_type_of(Type)->defaults)

// What the macros produce. A declaration lives in its library; the runtime copies it to a gft_type.
typedef struct gft_type_decl gft_type_decl;
typedef const gft_type_decl *(*gft_describe_fn)(void);

typedef struct gft_field_decl {
    const char *name;
    const char
        *former_name; // NULL, or names with commas between, oldest first; `name` may end them
    uint32_t offset;
    uint32_t size;
    const void *initial; // `size` bytes, or NULL
    gft_form form;
    uint32_t count;
    gft_describe_fn type;
    const char *target;
    const gft_type_decl *element; // in place of `type`, for declarations made at run time
    GFT_SPARE(2);
} gft_field_decl;

struct gft_type_decl {
    const char *name;
    gft_kind kind;
    uint32_t size;
    uint32_t alignment;
    uint32_t count;
    const gft_field_decl *fields;
    const char *const *constants;
    const char *family;
    GFT_SPARE(2);
};

// One type that a module knows, and where the runtime is to store its description.
typedef struct gft_type_use {
    gft_describe_fn describe;
    const gft_type **bound;
} gft_type_use;

// Every declaration leaves a gft_type_use in one linker section, which GFT_MODULE hands to the
// runtime. That is how a module's descriptor lists its types without its author repeating them.
#ifdef _MSC_VER
#pragma section("gft$a", read)
#pragma section("gft$m", read)
#pragma section("gft$z", read)
#ifdef __clang__ // which would drop an entry that nothing names
#define GFT_LISTED __declspec(allocate("gft$m")) __attribute__((used))
#else
#define GFT_LISTED __declspec(allocate("gft$m"))
#endif
#define GFT_TYPE_LIST_BOUNDS \
    __declspec(allocate("gft$a")) static const gft_type_use GFT_TYPE_LIST_BEGIN[1] = {0}; \
    __declspec(allocate("gft$z")) static const gft_type_use GFT_TYPE_LIST_END[1] = {0};
#else
// Nothing refers to an entry, so without `retain` a linker that collects garbage may drop it.
#if defined(__ELF__) && __has_attribute(retain)
#define GFT_LISTED __attribute__((used, retain, section("gft_type_list")))
#else
#define GFT_LISTED __attribute__((used, section("gft_type_list")))
#endif
#define GFT_TYPE_LIST_BOUNDS \
    GFT_EXTERN GFT_HIDDEN const gft_type_use GFT_TYPE_LIST_BEGIN[], GFT_TYPE_LIST_END[];
#endif
#define GFT_TYPE_LIST_BEGIN __start_gft_type_list
#define GFT_TYPE_LIST_END __stop_gft_type_list

#define GFT_LIST_TYPE(Type) \
    static const gft_type *gft_bound_##Type; \
    GFT_LISTED static const gft_type_use gft_use_##Type = {gft_describe_##Type, &gft_bound_##Type}

// Describes an existing type that has no fields.
#define GFT_LEAF(Type, kind, family) \
    static inline const gft_type_decl *gft_describe_##Type(void) { \
        static const gft_type_decl type = { \
            #Type, kind, sizeof(Type), GFT_ALIGNOF(Type), 0, NULL, NULL, family, {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)

// A typed generational handle whose zero is null. Handles of one family share a JSON codec.
#define GFT_HANDLE(Type) GFT_HANDLE_OF(Type, #Type)
#define GFT_HANDLE_OF(Type, family) \
    typedef struct Type { \
        uint32_t index; \
        uint32_t generation; \
    } Type; \
    GFT_LEAF(Type, GFT_KIND_HANDLE, family)

// An enum whose constants count from zero. They are saved and migrated by name.
#define GFT_ENUM(Type, ...) \
    typedef enum Type { __VA_ARGS__ } Type; \
    static inline const gft_type_decl *gft_describe_##Type(void) { \
        static const char *const names[] = {GFT_EACH(GFT_ENUM_NAME, ~, __VA_ARGS__)}; \
        GFT_EACH(GFT_ENUM_CHECK, ~, __VA_ARGS__) \
        static const gft_type_decl type = { \
            #Type, GFT_KIND_ENUM, sizeof(Type), GFT_ALIGNOF(Type), GFT_COUNT(names), NULL, \
            names, NULL,          {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)
#define GFT_ENUM_NAME(unused, constant) #constant,
#define GFT_ENUM_CHECK(unused, constant) (void)sizeof(constant); // refuses `NAME = 5`

// Lets pointer(Type) and the containers name a struct that is declared further down.
#define GFT_DECLARE(Type) \
    typedef struct Type Type; \
    static inline const gft_type_decl *gft_describe_##Type(void)

#define GFT_STRUCT(Type, ...) \
    GFT_DECLARE(Type); \
    struct Type { \
        GFT_EACH(GFT_FIELD_MEMBER, Type, __VA_ARGS__) \
    }; \
    static inline const gft_type_decl *gft_describe_##Type(void) { \
        GFT_EACH(GFT_FIELD_DEFAULT, Type, __VA_ARGS__) \
        static const gft_field_decl fields[] = {GFT_EACH(GFT_FIELD_ROW, Type, __VA_ARGS__)}; \
        static const gft_type_decl type = {#Type, \
                                           GFT_KIND_STRUCT, \
                                           sizeof(Type), \
                                           GFT_ALIGNOF(Type), \
                                           GFT_COUNT(fields), \
                                           fields, \
                                           NULL, \
                                           NULL, \
                                           {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)

// The parts of a field's tuple. A shape is (C type, what follows the name, gft_field_decl's tail).
// clang-format off
#define GFT_SHAPE(field) GFT_SHAPE_OF(GFT_FIRST field)
#define GFT_SHAPE_OF(T) GFT_MATCH(GFT_SHAPE_IS_, T, (T, , GFT_TAIL(PLAIN, T, 1)))
#define GFT_SHAPE_IS_fixed(T, n) ~, (T, [n], GFT_TAIL(FIXED, T, n))
#define GFT_SHAPE_IS_text(n)     ~, (char, [n], (GFT_FORM_TEXT, n, NULL, NULL))
#define GFT_SHAPE_IS_array(T)    ~, (GFT_ARRAY(T), , GFT_TAIL(ARRAY, T, 1))
#define GFT_SHAPE_IS_map(T)      ~, (GFT_MAP(T), , GFT_TAIL(MAP, T, 1))
#define GFT_SHAPE_IS_table(T)    ~, (GFT_TABLE(T), , GFT_TAIL(TABLE, T, 1))
#define GFT_SHAPE_IS_pointer(T)  ~, (T *, , (GFT_FORM_POINTER, 1, gft_describe_##T, #T))
#define GFT_SHAPE_IS_foreign(T)  ~, (T *, , (GFT_FORM_FOREIGN, 1, NULL, #T))
#define GFT_TAIL(form, T, n) (GFT_FORM_##form, n, gft_describe_##T, NULL)
#define GFT_SHAPE_DECLARE(shape, name) GFT_FIRST shape name GFT_SECOND shape
#define GFT_SHAPE_TAIL(shape) GFT_SHAPE_TAIL_(GFT_THIRD shape)
#define GFT_SHAPE_TAIL_(tail) GFT_UNWRAP tail

#define GFT_NAME(field) GFT_MATCH(GFT_NAME_IS_, GFT_SECOND field, GFT_SECOND field)
#define GFT_NAME_IS_renamed(...) ~, GFT_LAST(__VA_ARGS__)
#define GFT_FORMER(field) GFT_MATCH(GFT_FORMER_IS_, GFT_SECOND field, NULL)
#define GFT_FORMER_IS_renamed(...) ~, #__VA_ARGS__

// Chooses by whether the tuple has a third part: only the stand-in turns `()` into a comma.
#define GFT_IF_DEFAULT(field, yes, no) \
    GFT_CHOOSE(GFT_THIRD(GFT_UNWRAP field, GFT_NO_DEFAULT, ~)(), yes, no)
#define GFT_NO_DEFAULT() ~, ~
#define GFT_CHOOSE(probe, yes, no) GFT_THIRD(probe, no, yes)
#define GFT_DEFAULT_VALUE(type, name, ...) __VA_ARGS__
#define GFT_DEFAULT_NAME(field) GFT_JOIN(default_of_, GFT_NAME(field))

#define GFT_FIELD_MEMBER(Type, field) GFT_SHAPE_DECLARE(GFT_SHAPE(field), GFT_NAME(field));

// The enum refuses `(int, a[4])`, which would otherwise compile and describe one int.
#define GFT_FIELD_DEFAULT(Type, field) \
    enum { GFT_JOIN(field_named_, GFT_NAME(field)) }; \
    GFT_IF_DEFAULT(field, GFT_DEFAULT_DEFINE, GFT_DEFAULT_SKIP)(field)
#define GFT_DEFAULT_DEFINE(field) \
    static const GFT_SHAPE_DECLARE(GFT_SHAPE(field), GFT_DEFAULT_NAME(field)) = \
        GFT_DEFAULT_VALUE field;
#define GFT_DEFAULT_SKIP(field)

#define GFT_FIELD_ROW(Type, field) \
    {GFT_QUOTE(GFT_NAME(field)), GFT_FORMER(field), offsetof(Type, GFT_NAME(field)), \
     sizeof(((Type *)0)->GFT_NAME(field)), \
     GFT_IF_DEFAULT(field, &GFT_DEFAULT_NAME(field), NULL), GFT_SHAPE_TAIL(GFT_SHAPE(field)), \
     NULL, {0}},
// clang-format on

// In C, `bool` is a macro for _Bool, so the name may arrive in either spelling.
#define gft_describe__Bool gft_describe_bool
#define gft_bound__Bool gft_bound_bool
GFT_LEAF(bool, GFT_KIND_BOOL, NULL);
GFT_LEAF(int, GFT_KIND_INT, NULL);
GFT_LEAF(int8_t, GFT_KIND_INT, NULL);
GFT_LEAF(int16_t, GFT_KIND_INT, NULL);
GFT_LEAF(int32_t, GFT_KIND_INT, NULL);
GFT_LEAF(int64_t, GFT_KIND_INT, NULL);
GFT_LEAF(unsigned, GFT_KIND_UINT, NULL);
GFT_LEAF(uint8_t, GFT_KIND_UINT, NULL);
GFT_LEAF(uint16_t, GFT_KIND_UINT, NULL);
GFT_LEAF(uint32_t, GFT_KIND_UINT, NULL);
GFT_LEAF(uint64_t, GFT_KIND_UINT, NULL);
GFT_LEAF(size_t, GFT_KIND_UINT, NULL);
GFT_LEAF(float, GFT_KIND_FLOAT, NULL);
GFT_LEAF(double, GFT_KIND_FLOAT, NULL);
GFT_LEAF(gft_handle, GFT_KIND_HANDLE, "gft_handle");

#endif
