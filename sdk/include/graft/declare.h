// Declares a C type and its description at once: GFT_STRUCT, GFT_ENUM and GFT_HANDLE.
//
//     GFT_STRUCT(Enemy,
//         (int, health, 100),              // type, name, default
//         (gft_vec3, size, {1, 2, 1}),
//         (float, renamed(pace, speed)),   // `speed`, which used to be `pace`
//         (int, renamed(gold, coins, money)), // up to 16 names, oldest first
//         (text(32), title, "grunt"),      // char title[32]
//         (fixed(float, 4), weights),      // float weights[4]
//         (array(gft_vec3), route),        // GFT_ARRAY(gft_vec3); also map(T) and table(T)
//         (pointer(Squad), squad),         // Squad *, where Squad is described
//         (foreign(FILE), journal));       // FILE *
//
// A field's type is one word that names a described type. With no default, a field takes its
// type's defaults, or zero. A line of help and a range may follow it, in that order, for the tools:
//
//         (float, speed, 2) help("In metres a second") range(0, 10),
#ifndef GRAFT_DECLARE_H
#define GRAFT_DECLARE_H

#include <graft/preprocessor.h>
#include <graft/type.h>

#include <math.h> // INFINITY, for a range that is open at one end

// The runtime's description of a declared type, as a `const gft_type *` that lives as long as the
// runtime. It is set when the module is loaded. Any thread.
#define gft_type_of(Type) GFT_JOIN(gft_bound_, Type)
// A read-only value of the declared type that holds its defaults. Any thread.
#define gft_defaults(Type) (*(const Type *)gft_type_of(Type)->defaults)

// A type's declaration, as the macros here produce it. It lives in its library; the runtime copies
// it to a gft_type.
typedef struct gft_type_decl gft_type_decl;
// A function that returns a type's declaration. The macros here define one for each type.
typedef const gft_type_decl *(*gft_describe_fn)(void);

// One field of a declared struct. Fill these in by hand only for gft_types->declare.
typedef struct gft_field_decl {
    const char *name;
    // NULL, or the field's earlier names with commas between, oldest first. `name` may end them.
    const char *former_name;
    uint32_t offset;
    uint32_t size;
    const void *initial; // `size` bytes, or NULL
    gft_form form;
    uint32_t count;       // of a fixed array's elements or a text's bytes; otherwise 1
    gft_describe_fn type; // of the field or its elements; NULL for text and foreign pointers
    const char *target;   // for a pointer, the name of the type that it points to
    const gft_type_decl *element; // in place of `type`, for declarations made at run time
    GFT_SPARE(2);
} gft_field_decl;

// A type's declaration. Fill one in by hand only for gft_types->declare.
struct gft_type_decl {
    const char *name;
    gft_kind kind;
    uint32_t size;
    uint32_t alignment;
    uint32_t count;               // of `fields` or `constants`
    const gft_field_decl *fields; // of a struct; otherwise NULL
    const char *const *constants; // the names of an enum's constants; otherwise NULL
    const char *family;           // of a handle: which JSON codec reads and writes it
    const gft_field_notes *notes; // of a struct: NULL, or one for each field
    GFT_SPARE(1);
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
// Internal: puts a gft_type_use in the section that lists the module's types.
#define GFT_LISTED __declspec(allocate("gft$m")) __attribute__((used))
#else
// Internal: puts a gft_type_use in the section that lists the module's types.
#define GFT_LISTED __declspec(allocate("gft$m"))
#endif
// Internal: declares the two ends of the module's list of types.
#define GFT_TYPE_LIST_BOUNDS \
    __declspec(allocate("gft$a")) static const gft_type_use GFT_TYPE_LIST_BEGIN[1] = {0}; \
    __declspec(allocate("gft$z")) static const gft_type_use GFT_TYPE_LIST_END[1] = {0};
#else
// Nothing refers to an entry, so without `retain` a linker that collects garbage may drop it.
#ifdef GFT_PRECOMPILED_BY_CLANG
// Internal: puts a gft_type_use in the section that lists the module's types. Clang refuses a
// `section` attribute for a section that a precompiled header has named in one.
#define GFT_LISTED \
    _Pragma("clang section relro=\"gft_type_list\"") \
        __attribute__((used, retain, no_sanitize("address")))
// Internal: ends what GFT_LISTED began, and takes the semicolon that follows.
#define GFT_LISTED_END \
    ; \
    _Pragma("clang section relro=\"\"") GFT_STATIC_ASSERT(1, "")
#elif defined(__ELF__) && __has_attribute(retain)
// Internal: puts a gft_type_use in the section that lists the module's types.
#define GFT_LISTED __attribute__((used, retain, section("gft_type_list")))
#else
// Internal: puts a gft_type_use in the section that lists the module's types.
#define GFT_LISTED __attribute__((used, section("gft_type_list")))
#endif
// Internal: declares the two ends of the module's list of types.
#define GFT_TYPE_LIST_BOUNDS \
    GFT_EXTERN GFT_HIDDEN const gft_type_use GFT_TYPE_LIST_BEGIN[], GFT_TYPE_LIST_END[];
#endif
#ifndef GFT_LISTED_END
// Internal: ends what GFT_LISTED began.
#define GFT_LISTED_END
#endif
// Internal: the first entry in the module's list of types.
#define GFT_TYPE_LIST_BEGIN __start_gft_type_list
// Internal: the address just past the module's list of types.
#define GFT_TYPE_LIST_END __stop_gft_type_list

// Internal: defines the pointer behind gft_type_of, and adds the type to the module's list.
#define GFT_LIST_TYPE(Type) \
    static const gft_type *gft_bound_##Type; \
    GFT_LISTED static const gft_type_use gft_use_##Type = {gft_describe_##Type, \
                                                           &gft_bound_##Type} GFT_LISTED_END

#if defined(__OPTIMIZE__) && defined(__clang__)
// Internal: spares the optimiser a function that only returns a description. A file has a hundred.
#define GFT_DESCRIBER __attribute__((optnone)) static inline const gft_type_decl *
#elif defined(__OPTIMIZE__) && defined(__GNUC__)
// Internal: spares the optimiser a function that only returns a description. A file has a hundred.
#define GFT_DESCRIBER __attribute__((optimize(0))) static inline const gft_type_decl *
#else
// Internal: begins a function that only returns a description.
#define GFT_DESCRIBER static inline const gft_type_decl *
#endif

// Describes an existing C type that has no fields, as being of this gft_kind. `family` is for a
// handle, and otherwise NULL. Use it at file scope.
#define GFT_LEAF(Type, kind, family) \
    GFT_DESCRIBER gft_describe_##Type(void) { \
        static const gft_type_decl type = { \
            #Type, kind, sizeof(Type), GFT_ALIGNOF(Type), 0, NULL, NULL, family, NULL, {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)

// Declares and describes a typed handle: an index and a generation, of which all zero is null. It
// is a family of its own. Use it at file scope.
#define GFT_HANDLE(Type) GFT_HANDLE_OF(Type, #Type)
// Declares and describes a typed handle in a family, such as "resource". The handles of one family
// share a JSON codec. Use it at file scope.
#define GFT_HANDLE_OF(Type, family) \
    typedef struct Type { \
        uint32_t index; \
        uint32_t generation; \
    } Type; \
    GFT_LEAF(Type, GFT_KIND_HANDLE, family)

// Declares and describes an enum of up to 64 constants, which count from zero and cannot be given
// values. They are saved and migrated by name. Use it at file scope.
#define GFT_ENUM(Type, ...) \
    typedef enum Type { __VA_ARGS__ } Type; \
    GFT_DESCRIBER gft_describe_##Type(void) { \
        static const char *const names[] = {GFT_EACH(GFT_ENUM_NAME, ~, __VA_ARGS__)}; \
        GFT_EACH(GFT_ENUM_CHECK, ~, __VA_ARGS__) \
        static const gft_type_decl type = { \
            #Type, GFT_KIND_ENUM, sizeof(Type), GFT_ALIGNOF(Type), GFT_COUNT(names), NULL, names, \
            NULL,  NULL,          {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)
// Internal: one constant's name, in GFT_ENUM's list of names.
#define GFT_ENUM_NAME(unused, constant) #constant,
// Internal: makes GFT_ENUM refuse a constant that is given a value.
#define GFT_ENUM_CHECK(unused, constant) (void)sizeof(constant); // refuses `NAME = 5`

// Declares a struct ahead of its GFT_STRUCT, so that pointer(Type) and the containers can name it.
#define GFT_DECLARE(Type) \
    typedef struct Type Type; \
    GFT_DESCRIBER gft_describe_##Type(void)

// Declares a struct of up to 64 fields and describes it, so that it can be saved, migrated and
// edited. Each field is `(type, name)` or `(type, name, default)`; the top of <graft/declare.h>
// shows every form. Use it at file scope.
#define GFT_STRUCT(Type, ...) GFT_STRUCT_NAMED(Type, #Type, __VA_ARGS__)
// Internal: GFT_STRUCT for a type whose `name` in files is taken in C by something else.
#define GFT_STRUCT_NAMED(Type, name, ...) \
    GFT_DECLARE(Type); \
    struct Type { \
        GFT_EACH_FIELD(GFT_FIELD_MEMBER, Type, __VA_ARGS__) \
    }; \
    GFT_DESCRIBER gft_describe_##Type(void) { \
        GFT_EACH_FIELD(GFT_FIELD_DEFAULT, Type, __VA_ARGS__) \
        static const gft_field_decl fields[] = {GFT_EACH_FIELD(GFT_FIELD_ROW, Type, __VA_ARGS__)}; \
        static const gft_field_notes notes[] = {GFT_EACH(GFT_FIELD_NOTES, ~, __VA_ARGS__)}; \
        static const gft_type_decl type = {name, \
                                           GFT_KIND_STRUCT, \
                                           sizeof(Type), \
                                           GFT_ALIGNOF(Type), \
                                           GFT_COUNT(fields), \
                                           fields, \
                                           NULL, \
                                           NULL, \
                                           notes, \
                                           {0}}; \
        return &type; \
    } \
    GFT_LIST_TYPE(Type)

// clang-format off
// Internal: calls `macro(Type, tuple)` for each field, without the notes that follow its tuple.
#define GFT_EACH_FIELD(macro, Type, ...) GFT_EACH(GFT_ON_TUPLE, (macro, Type), __VA_ARGS__)
// Internal: one step of GFT_EACH_FIELD.
#define GFT_ON_TUPLE(call, field) GFT_ON_TUPLE_(GFT_UNWRAP call, GFT_SPLIT_FIELD field)
// Internal: the second step of GFT_ON_TUPLE, which lets the commas in its arguments count.
#define GFT_ON_TUPLE_(...) GFT_ON_TUPLE_OF(__VA_ARGS__)
// Internal: the third step of GFT_ON_TUPLE.
#define GFT_ON_TUPLE_OF(macro, Type, tuple, notes) macro(Type, tuple)
// Internal: puts a comma between the tuple that follows it and that field's notes.
#define GFT_SPLIT_FIELD(...) (__VA_ARGS__),

// Internal: a field's gft_field_notes.
#define GFT_FIELD_NOTES(unused, field) GFT_NOTES_OF(GFT_SPLIT_FIELD field)
// Internal: a step of GFT_FIELD_NOTES, which lets the comma after the tuple count.
#define GFT_NOTES_OF(...) GFT_NOTES_OF_(__VA_ARGS__)
// Internal: a step of GFT_FIELD_NOTES, which takes the help off the notes.
#define GFT_NOTES_OF_(tuple, notes) GFT_NOTES_ROW(GFT_HELP_##notes)
// Internal: a step of GFT_FIELD_NOTES, which lets the comma after the help count.
#define GFT_NOTES_ROW(...) GFT_NOTES_ROW_(__VA_ARGS__)
// Internal: the last step of GFT_FIELD_NOTES.
#define GFT_NOTES_ROW_(text, rest) {text, GFT_LIMITS_##rest},
// Internal: each GFT_HELP_ gives a field's help, and a comma before the note that is left.
#define GFT_HELP_ NULL,
#define GFT_HELP_help(text) text,
#define GFT_HELP_range(least, most) NULL, range(least, most)
#define GFT_HELP_schema(...) NULL, schema(__VA_ARGS__)
// Internal: each GFT_LIMITS_ gives the `schema`, `least` and `most` of a gft_field_notes.
#define GFT_LIMITS_ NULL, 0, 0
#define GFT_LIMITS_range(least, most) NULL, (double)(least), (double)(most)
#define GFT_LIMITS_schema(...) #__VA_ARGS__, 0, 0

// Internal: the shape of a field's tuple, which is (C type, what follows the name, the end of its
// gft_field_decl).
#define GFT_SHAPE(field) GFT_SHAPE_OF(GFT_FIRST field)
// Internal: the shape for a field's type, which is plain unless a macro below matches it.
#define GFT_SHAPE_OF(T) GFT_MATCH(GFT_SHAPE_IS_, T, (T, , GFT_TAIL(PLAIN, T, 1)))
// Internal: the shape of `fixed(T, n)`.
#define GFT_SHAPE_IS_fixed(T, n) ~, (T, [n], GFT_TAIL(FIXED, T, n))
// Internal: the shape of `text(n)`.
#define GFT_SHAPE_IS_text(n)     ~, (char, [n], (GFT_FORM_TEXT, n, NULL, NULL))
// Internal: the shape of `array(T)`.
#define GFT_SHAPE_IS_array(T)    ~, (GFT_ARRAY(T), , GFT_TAIL(ARRAY, T, 1))
// Internal: the shape of `map(T)`.
#define GFT_SHAPE_IS_map(T)      ~, (GFT_MAP(T), , GFT_TAIL(MAP, T, 1))
// Internal: the shape of `table(T)`.
#define GFT_SHAPE_IS_table(T)    ~, (GFT_TABLE(T), , GFT_TAIL(TABLE, T, 1))
// Internal: the shape of `pointer(T)`.
#define GFT_SHAPE_IS_pointer(T)  ~, (T *, , (GFT_FORM_POINTER, 1, gft_describe_##T, #T))
// Internal: the shape of `foreign(T)`.
#define GFT_SHAPE_IS_foreign(T)  ~, (T *, , (GFT_FORM_FOREIGN, 1, NULL, #T))
// Internal: the `form`, `count`, `type` and `target` of a gft_field_decl.
#define GFT_TAIL(form, T, n) (GFT_FORM_##form, n, gft_describe_##T, NULL)
// Internal: the C declaration of a variable of this shape.
#define GFT_SHAPE_DECLARE(shape, name) GFT_FIRST shape name GFT_SECOND shape
// Internal: a shape's part of a gft_field_decl, without its brackets.
#define GFT_SHAPE_TAIL(shape) GFT_SHAPE_TAIL_(GFT_THIRD shape)
// Internal: the second step of GFT_SHAPE_TAIL, once its argument is expanded.
#define GFT_SHAPE_TAIL_(tail) GFT_UNWRAP tail

// Internal: a field's present name.
#define GFT_NAME(field) GFT_MATCH(GFT_NAME_IS_, GFT_SECOND field, GFT_SECOND field)
// Internal: picks the present name out of `renamed(...)`.
#define GFT_NAME_IS_renamed(...) ~, GFT_LAST(__VA_ARGS__)
// Internal: the names of a renamed field as one string, or NULL.
#define GFT_FORMER(field) GFT_MATCH(GFT_FORMER_IS_, GFT_SECOND field, NULL)
// Internal: quotes the names in `renamed(...)`.
#define GFT_FORMER_IS_renamed(...) ~, #__VA_ARGS__

// Internal: `yes` if the field's tuple has a default, and otherwise `no`.
#define GFT_IF_DEFAULT(field, yes, no) \
    GFT_CHOOSE(GFT_THIRD(GFT_UNWRAP field, GFT_NO_DEFAULT, ~)(), yes, no)
// Internal: stands in for a missing default. Only it turns `()` into a comma.
#define GFT_NO_DEFAULT() ~, ~
// Internal: `no` if `probe` expands to two arguments, and otherwise `yes`.
#define GFT_CHOOSE(probe, yes, no) GFT_THIRD(probe, no, yes)
// Internal: the default in a field's tuple.
#define GFT_DEFAULT_VALUE(type, name, ...) __VA_ARGS__
// Internal: the name of the constant that holds a field's default.
#define GFT_DEFAULT_NAME(field) GFT_JOIN(default_of_, GFT_NAME(field))

// Internal: a field's member in the C struct.
#define GFT_FIELD_MEMBER(Type, field) GFT_SHAPE_DECLARE(GFT_SHAPE(field), GFT_NAME(field));

// Internal: defines a field's default, if it has one. The enum refuses `(int, a[4])`, which would
// otherwise compile and describe one int.
#define GFT_FIELD_DEFAULT(Type, field) \
    enum { GFT_JOIN(field_named_, GFT_NAME(field)) }; \
    GFT_IF_DEFAULT(field, GFT_DEFAULT_DEFINE, GFT_DEFAULT_SKIP)(field)
// Internal: defines the constant that holds a field's default.
#define GFT_DEFAULT_DEFINE(field) \
    static const GFT_SHAPE_DECLARE(GFT_SHAPE(field), GFT_DEFAULT_NAME(field)) = \
        GFT_DEFAULT_VALUE field;
// Internal: expands to nothing, for a field with no default.
#define GFT_DEFAULT_SKIP(field)

// Internal: a field's gft_field_decl.
#define GFT_FIELD_ROW(Type, field) \
    {GFT_QUOTE(GFT_NAME(field)), GFT_FORMER(field), offsetof(Type, GFT_NAME(field)), \
     sizeof(((Type *)0)->GFT_NAME(field)), \
     GFT_IF_DEFAULT(field, &GFT_DEFAULT_NAME(field), NULL), GFT_SHAPE_TAIL(GFT_SHAPE(field)), \
     NULL, {0}},
// clang-format on

// Internal: in C, `bool` is a macro for _Bool, so a field's type may arrive in that spelling.
#define gft_describe__Bool gft_describe_bool
// Internal: lets gft_type_of(bool) work where `bool` has been expanded to _Bool.
#define gft_bound__Bool gft_bound_bool

// The C types that a field may have. Other headers describe names, vectors and typed handles.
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
