// The preprocessor helpers under GFT_STRUCT, GFT_INTERFACE, GFT_SYSTEM and GFT_MODULE.
// Modules have no need of them. MSVC needs /Zc:preprocessor.
#ifndef GRAFT_PREPROCESSOR_H
#define GRAFT_PREPROCESSOR_H

// Internal: pastes two tokens together, after expanding them.
#define GFT_JOIN(a, b) GFT_JOIN_(a, b)
// Internal: the second step of GFT_JOIN.
#define GFT_JOIN_(a, b) a##b
// Internal: makes a string of its arguments, after expanding them.
#define GFT_QUOTE(...) GFT_QUOTE_(__VA_ARGS__)
// Internal: the second step of GFT_QUOTE.
#define GFT_QUOTE_(...) #__VA_ARGS__
// Internal: takes the brackets off the tuple that follows it.
#define GFT_UNWRAP(...) __VA_ARGS__
// Internal: calls a macro, after expanding its arguments.
#define GFT_CALL(macro, ...) macro(__VA_ARGS__)

// Internal: the first of its arguments.
#define GFT_FIRST(...) GFT_FIRST_(__VA_ARGS__, ~)
// Internal: the second step of GFT_FIRST.
#define GFT_FIRST_(a, ...) a
// Internal: the second of its arguments.
#define GFT_SECOND(...) GFT_SECOND_(__VA_ARGS__, ~)
// Internal: the second step of GFT_SECOND.
#define GFT_SECOND_(a, b, ...) b
// Internal: the third of its arguments.
#define GFT_THIRD(...) GFT_THIRD_(__VA_ARGS__, ~)
// Internal: the second step of GFT_THIRD.
#define GFT_THIRD_(a, b, c, ...) c

// Internal: the last of 1 to 16 arguments. It is expanded within GFT_JOIN, and so cannot use that.
#define GFT_LAST(...) GFT_LAST_OF(GFT_LENGTH(__VA_ARGS__))(__VA_ARGS__)
// Internal: the name of the GFT_LAST_N for this many arguments.
#define GFT_LAST_OF(length) GFT_LAST_OF_(length)
// Internal: the second step of GFT_LAST_OF.
#define GFT_LAST_OF_(length) GFT_LAST_##length
// Internal: each GFT_LAST_N drops the first of its N arguments, until one is left.
#define GFT_LAST_1(x) x
#define GFT_LAST_2(x, ...) GFT_LAST_1(__VA_ARGS__)
#define GFT_LAST_3(x, ...) GFT_LAST_2(__VA_ARGS__)
#define GFT_LAST_4(x, ...) GFT_LAST_3(__VA_ARGS__)
#define GFT_LAST_5(x, ...) GFT_LAST_4(__VA_ARGS__)
#define GFT_LAST_6(x, ...) GFT_LAST_5(__VA_ARGS__)
#define GFT_LAST_7(x, ...) GFT_LAST_6(__VA_ARGS__)
#define GFT_LAST_8(x, ...) GFT_LAST_7(__VA_ARGS__)
#define GFT_LAST_9(x, ...) GFT_LAST_8(__VA_ARGS__)
#define GFT_LAST_10(x, ...) GFT_LAST_9(__VA_ARGS__)
#define GFT_LAST_11(x, ...) GFT_LAST_10(__VA_ARGS__)
#define GFT_LAST_12(x, ...) GFT_LAST_11(__VA_ARGS__)
#define GFT_LAST_13(x, ...) GFT_LAST_12(__VA_ARGS__)
#define GFT_LAST_14(x, ...) GFT_LAST_13(__VA_ARGS__)
#define GFT_LAST_15(x, ...) GFT_LAST_14(__VA_ARGS__)
#define GFT_LAST_16(x, ...) GFT_LAST_15(__VA_ARGS__)

// Internal: looks `word` up among the macros that begin with `prefix`. Each of those expands to `~,
// result`; for any other word the result is `otherwise`.
#define GFT_MATCH(prefix, word, otherwise) GFT_SECOND(GFT_JOIN(prefix, word), otherwise)

// Internal: GFT_EACH(m, c, x, y) is m(c, x) m(c, y), for 1 to 64 items.
#define GFT_EACH(m, c, ...) GFT_JOIN(GFT_EACH_, GFT_LENGTH(__VA_ARGS__))(m, c, __VA_ARGS__)

// clang-format off
// Internal: the number of its arguments, from 1 to 64.
#define GFT_LENGTH(...) GFT_LENGTH_(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, \
    53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, \
    30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, \
    6, 5, 4, 3, 2, 1, ~)
// Internal: the second step of GFT_LENGTH.
#define GFT_LENGTH_(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
    _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, \
    _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _50, _51, _52, \
    _53, _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, length, ...) length
// clang-format on

// Internal: each GFT_EACH_N applies `m` to the first of its N items, and passes the rest on.
#define GFT_EACH_1(m, c, x) m(c, x)
#define GFT_EACH_2(m, c, x, ...) m(c, x) GFT_EACH_1(m, c, __VA_ARGS__)
#define GFT_EACH_3(m, c, x, ...) m(c, x) GFT_EACH_2(m, c, __VA_ARGS__)
#define GFT_EACH_4(m, c, x, ...) m(c, x) GFT_EACH_3(m, c, __VA_ARGS__)
#define GFT_EACH_5(m, c, x, ...) m(c, x) GFT_EACH_4(m, c, __VA_ARGS__)
#define GFT_EACH_6(m, c, x, ...) m(c, x) GFT_EACH_5(m, c, __VA_ARGS__)
#define GFT_EACH_7(m, c, x, ...) m(c, x) GFT_EACH_6(m, c, __VA_ARGS__)
#define GFT_EACH_8(m, c, x, ...) m(c, x) GFT_EACH_7(m, c, __VA_ARGS__)
#define GFT_EACH_9(m, c, x, ...) m(c, x) GFT_EACH_8(m, c, __VA_ARGS__)
#define GFT_EACH_10(m, c, x, ...) m(c, x) GFT_EACH_9(m, c, __VA_ARGS__)
#define GFT_EACH_11(m, c, x, ...) m(c, x) GFT_EACH_10(m, c, __VA_ARGS__)
#define GFT_EACH_12(m, c, x, ...) m(c, x) GFT_EACH_11(m, c, __VA_ARGS__)
#define GFT_EACH_13(m, c, x, ...) m(c, x) GFT_EACH_12(m, c, __VA_ARGS__)
#define GFT_EACH_14(m, c, x, ...) m(c, x) GFT_EACH_13(m, c, __VA_ARGS__)
#define GFT_EACH_15(m, c, x, ...) m(c, x) GFT_EACH_14(m, c, __VA_ARGS__)
#define GFT_EACH_16(m, c, x, ...) m(c, x) GFT_EACH_15(m, c, __VA_ARGS__)
#define GFT_EACH_17(m, c, x, ...) m(c, x) GFT_EACH_16(m, c, __VA_ARGS__)
#define GFT_EACH_18(m, c, x, ...) m(c, x) GFT_EACH_17(m, c, __VA_ARGS__)
#define GFT_EACH_19(m, c, x, ...) m(c, x) GFT_EACH_18(m, c, __VA_ARGS__)
#define GFT_EACH_20(m, c, x, ...) m(c, x) GFT_EACH_19(m, c, __VA_ARGS__)
#define GFT_EACH_21(m, c, x, ...) m(c, x) GFT_EACH_20(m, c, __VA_ARGS__)
#define GFT_EACH_22(m, c, x, ...) m(c, x) GFT_EACH_21(m, c, __VA_ARGS__)
#define GFT_EACH_23(m, c, x, ...) m(c, x) GFT_EACH_22(m, c, __VA_ARGS__)
#define GFT_EACH_24(m, c, x, ...) m(c, x) GFT_EACH_23(m, c, __VA_ARGS__)
#define GFT_EACH_25(m, c, x, ...) m(c, x) GFT_EACH_24(m, c, __VA_ARGS__)
#define GFT_EACH_26(m, c, x, ...) m(c, x) GFT_EACH_25(m, c, __VA_ARGS__)
#define GFT_EACH_27(m, c, x, ...) m(c, x) GFT_EACH_26(m, c, __VA_ARGS__)
#define GFT_EACH_28(m, c, x, ...) m(c, x) GFT_EACH_27(m, c, __VA_ARGS__)
#define GFT_EACH_29(m, c, x, ...) m(c, x) GFT_EACH_28(m, c, __VA_ARGS__)
#define GFT_EACH_30(m, c, x, ...) m(c, x) GFT_EACH_29(m, c, __VA_ARGS__)
#define GFT_EACH_31(m, c, x, ...) m(c, x) GFT_EACH_30(m, c, __VA_ARGS__)
#define GFT_EACH_32(m, c, x, ...) m(c, x) GFT_EACH_31(m, c, __VA_ARGS__)
#define GFT_EACH_33(m, c, x, ...) m(c, x) GFT_EACH_32(m, c, __VA_ARGS__)
#define GFT_EACH_34(m, c, x, ...) m(c, x) GFT_EACH_33(m, c, __VA_ARGS__)
#define GFT_EACH_35(m, c, x, ...) m(c, x) GFT_EACH_34(m, c, __VA_ARGS__)
#define GFT_EACH_36(m, c, x, ...) m(c, x) GFT_EACH_35(m, c, __VA_ARGS__)
#define GFT_EACH_37(m, c, x, ...) m(c, x) GFT_EACH_36(m, c, __VA_ARGS__)
#define GFT_EACH_38(m, c, x, ...) m(c, x) GFT_EACH_37(m, c, __VA_ARGS__)
#define GFT_EACH_39(m, c, x, ...) m(c, x) GFT_EACH_38(m, c, __VA_ARGS__)
#define GFT_EACH_40(m, c, x, ...) m(c, x) GFT_EACH_39(m, c, __VA_ARGS__)
#define GFT_EACH_41(m, c, x, ...) m(c, x) GFT_EACH_40(m, c, __VA_ARGS__)
#define GFT_EACH_42(m, c, x, ...) m(c, x) GFT_EACH_41(m, c, __VA_ARGS__)
#define GFT_EACH_43(m, c, x, ...) m(c, x) GFT_EACH_42(m, c, __VA_ARGS__)
#define GFT_EACH_44(m, c, x, ...) m(c, x) GFT_EACH_43(m, c, __VA_ARGS__)
#define GFT_EACH_45(m, c, x, ...) m(c, x) GFT_EACH_44(m, c, __VA_ARGS__)
#define GFT_EACH_46(m, c, x, ...) m(c, x) GFT_EACH_45(m, c, __VA_ARGS__)
#define GFT_EACH_47(m, c, x, ...) m(c, x) GFT_EACH_46(m, c, __VA_ARGS__)
#define GFT_EACH_48(m, c, x, ...) m(c, x) GFT_EACH_47(m, c, __VA_ARGS__)
#define GFT_EACH_49(m, c, x, ...) m(c, x) GFT_EACH_48(m, c, __VA_ARGS__)
#define GFT_EACH_50(m, c, x, ...) m(c, x) GFT_EACH_49(m, c, __VA_ARGS__)
#define GFT_EACH_51(m, c, x, ...) m(c, x) GFT_EACH_50(m, c, __VA_ARGS__)
#define GFT_EACH_52(m, c, x, ...) m(c, x) GFT_EACH_51(m, c, __VA_ARGS__)
#define GFT_EACH_53(m, c, x, ...) m(c, x) GFT_EACH_52(m, c, __VA_ARGS__)
#define GFT_EACH_54(m, c, x, ...) m(c, x) GFT_EACH_53(m, c, __VA_ARGS__)
#define GFT_EACH_55(m, c, x, ...) m(c, x) GFT_EACH_54(m, c, __VA_ARGS__)
#define GFT_EACH_56(m, c, x, ...) m(c, x) GFT_EACH_55(m, c, __VA_ARGS__)
#define GFT_EACH_57(m, c, x, ...) m(c, x) GFT_EACH_56(m, c, __VA_ARGS__)
#define GFT_EACH_58(m, c, x, ...) m(c, x) GFT_EACH_57(m, c, __VA_ARGS__)
#define GFT_EACH_59(m, c, x, ...) m(c, x) GFT_EACH_58(m, c, __VA_ARGS__)
#define GFT_EACH_60(m, c, x, ...) m(c, x) GFT_EACH_59(m, c, __VA_ARGS__)
#define GFT_EACH_61(m, c, x, ...) m(c, x) GFT_EACH_60(m, c, __VA_ARGS__)
#define GFT_EACH_62(m, c, x, ...) m(c, x) GFT_EACH_61(m, c, __VA_ARGS__)
#define GFT_EACH_63(m, c, x, ...) m(c, x) GFT_EACH_62(m, c, __VA_ARGS__)
#define GFT_EACH_64(m, c, x, ...) m(c, x) GFT_EACH_63(m, c, __VA_ARGS__)

#endif
