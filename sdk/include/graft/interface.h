// Declares an interface once: its table of functions, and each function's name and signature.
//
//     GFT_INTERFACE(score, 1,
//         (void, add, (int points)),
//         (int, total, (void)));
//
// This yields the table type `gft_score_api` and the pointer `gft_score`, which a module gets by
// listing `uses(score)` in GFT_MODULE. An interface is found by name and major version, and only
// ever grows at its end.
#ifndef GRAFT_INTERFACE_H
#define GRAFT_INTERFACE_H

#include <graft/base.h>
#include <graft/preprocessor.h>

// One function of an interface, by which the runtime checks that user and provider agree.
typedef struct gft_function_decl {
    const char *name;
    const char *signature; // as written; parameter names do not count when two are compared
} gft_function_decl;

// An interface's declaration, as GFT_INTERFACE produces it. It lives in its library.
typedef struct gft_interface_decl {
    const char *name;
    uint32_t version; // user and provider must have the same
    uint32_t count;   // of `functions`
    const gft_function_decl *functions;
} gft_interface_decl;

// Declares an interface of up to 64 functions, each as `(result, name, (parameters))`. It yields
// the table type `gft_NAME_api` and the pointer `gft_NAME`, which the runtime sets in each module
// that lists `uses(NAME)`. Use it at file scope, in a header.
#define GFT_INTERFACE(name, version, ...) \
    typedef struct gft_##name##_api { \
        GFT_EACH(GFT_FUNCTION_MEMBER, ~, __VA_ARGS__) \
    } gft_##name##_api; \
    static inline const gft_interface_decl *gft_interface_##name(void) { \
        static const gft_function_decl functions[] = {GFT_EACH(GFT_FUNCTION_ROW, ~, __VA_ARGS__)}; \
        static const gft_interface_decl decl = {#name, version, GFT_COUNT(functions), functions}; \
        return &decl; \
    } \
    GFT_EXTERN GFT_HIDDEN const gft_##name##_api *gft_##name

// clang-format off
// Internal: one function's pointer in the interface's table.
#define GFT_FUNCTION_MEMBER(unused, function) GFT_FUNCTION_MEMBER_ function
// Internal: the second step of GFT_FUNCTION_MEMBER, with the tuple unpacked.
#define GFT_FUNCTION_MEMBER_(result, name, parameters) result (*name) parameters;
// Internal: one function's gft_function_decl.
#define GFT_FUNCTION_ROW(unused, function) GFT_FUNCTION_ROW_ function
// Internal: the second step of GFT_FUNCTION_ROW, with the tuple unpacked.
#define GFT_FUNCTION_ROW_(result, name, parameters) {#name, #result #parameters},
// clang-format on

#endif
