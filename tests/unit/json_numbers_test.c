// Numbers in JSON are written with their shortest digits, and read by way of the nearest double.
// Labels: arm64
#include "support/engine.h"
#include "support/json_text.h"

#include <graft/graft.h>

#include <float.h>
#include <stdlib.h>

enum { SAMPLES = 4000 };

static float float_in(const char *text) {
    float value = NAN;
    return json_into(gft_type_of(float), &value, text) ? INFINITY : value;
}

static double double_in(const char *text) {
    double value = (double)NAN;
    return json_into(gft_type_of(double), &value, text) ? (double)INFINITY : value;
}

// As json_of, without the wait for the disk.
static const char *text_of(const gft_type *type, const void *value) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->write(writer, NULL, type, value);
    REQUIRE(gft_json->finish(writer, NULL));
    const char *kept = sandbox_format("%s", text.items);
    gft_array_free(&text);
    return kept;
}

static void assert_read_as(const char *text, double real, float single) {
    const double read = double_in(text);
    const float read_single = float_in(text);
    if (read != real || read_single != single || !signbit(read) != !signbit(real)) {
        FAIL("%s is read as %a and %a, not %a and %a", text, read, (double)read_single, real,
             (double)single);
    }
}

static int digits_in(const char *text) {
    int count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        zeros += count && *text == '0';
        if (*text >= '1' && *text <= '9') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

// MinGW's strtod is off by one bit next to some powers of two, so there our own reader judges.
static bool reads_back(const char *text, double real, bool single) {
    const double read = TEST_ON_WINDOWS ? double_in(text) : strtod(text, NULL);
    return single ? (float)read == (float)real : read == real;
}

// The model tries printf with ever more digits. It can miss a shorter text that is not the nearest.
static void assert_shortest(double real, bool single) {
    const char *text = single ? text_of(gft_type_of(float), &(float){(float)real})
                              : text_of(gft_type_of(double), &real);
    char model[320];
    int precision = single ? FLT_DIG : DBL_DIG;
    do {
        (void)snprintf(model, sizeof model, "%.*g", precision++, real);
    } while (!reads_back(model, real, single));
    if (!reads_back(text, real, single) ||
        (strcmp(text, model) != 0 && digits_in(text) >= digits_in(model))) {
        FAIL("%a is written as %s, and printf gives %s", real, text, model);
    }
    assert_true((single ? (double)float_in(text) : double_in(text)) == real);
}

TEST(numbers_are_laid_out_as_printf_would) {
    engine_start("{}");
    const struct {
        float value;
        const char *text;
    } floats[] = {{0, "0"},
                  {-0.0f, "-0"},
                  {100000, "100000"},
                  {1e6f, "1e+06"},
                  {1234567, "1234567"},
                  {12345670, "1.234567e+07"},
                  {0.0001f, "0.0001"},
                  {1e-5f, "1e-05"},
                  {-2.5f, "-2.5"},
                  {FLT_MIN, "1.1754944e-38"},
                  {0x1p-149f, "1e-45"}};
    for (size_t i = 0; i < GFT_COUNT(floats); i++) {
        assert_string_equal(json_of(gft_type_of(float), &floats[i].value), floats[i].text);
    }
    const struct {
        double value;
        const char *text;
    } doubles[] = {{1e14, "100000000000000"},
                   {1e15, "1e+15"},
                   {1e23, "1e+23"},
                   {0.1 + 0.2, "0.30000000000000004"},
                   {123456789.125, "123456789.125"},
                   {0x1p53, "9007199254740992"},
                   {0x1p-1074, "5e-324"},
                   {DBL_MAX, "1.7976931348623157e+308"}};
    for (size_t i = 0; i < GFT_COUNT(doubles); i++) {
        assert_string_equal(json_of(gft_type_of(double), &doubles[i].value), doubles[i].text);
    }
}

TEST(whole_numbers_of_every_length_are_written_in_full) {
    engine_start("{}");
    for (uint64_t power = 1; power < (uint64_t)1 << 53; power *= 10) {
        for (uint64_t natural = power - 1; natural <= power + 1; natural++) {
            assert_string_equal(json_of(gft_type_of(uint64_t), &natural),
                                sandbox_format("%.0f", (double)natural));
        }
    }
}

TEST(every_power_of_two_and_its_neighbours_get_their_shortest_digits) {
    engine_start("{}");
    for (int exponent = -1073; exponent <= 1023; exponent++) {
        const double power = ldexp(1, exponent);
        assert_shortest(power, false);
        assert_shortest(nextafter(power, exponent % 2 ? 0 : DBL_MAX), false);
        if (exponent > -149 && exponent < 128) {
            assert_shortest(power, true);
            assert_shortest((double)nextafterf((float)power, 0), true);
        }
    }
}

TEST(random_numbers_get_their_shortest_digits) {
    engine_start("{}");
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        const uint64_t bits = gft_hash_mix(i);
        const double everyday = (double)(int32_t)bits / (double)((uint64_t)1 << i % 40);
        double real;
        float single;
        memcpy(&real, &bits, sizeof real);
        memcpy(&single, &bits, sizeof single);
        assert_shortest(i % 2 && isfinite(real) ? real : everyday, false);
        assert_shortest((double)(i % 2 && isfinite(single) ? single : (float)everyday), true);
    }
}

TEST(hard_numbers_go_to_the_nearest_double_and_ties_go_to_even) {
    engine_start("{}");
    assert_read_as("-0", -0.0, -0.0f);
    assert_read_as("0e999999999999", 0, 0);
    assert_read_as("1e-999999999999", 0, 0);
    assert_read_as("1e999999999999", (double)INFINITY, INFINITY);
    assert_read_as("007.50E+1", 75, 75);
    assert_read_as("18446744073709551616", 0x1p64, 0x1p64f);
    assert_read_as("9007199254740993", 0x1p53, 0x1p53f);
    assert_read_as("9007199254740993.000000000000000000000000000001", 0x1p53 + 2, 0x1p53f);
    assert_read_as("9007199254740995", 0x1p53 + 4, 0x1p53f);
    assert_read_as("1.000000059604644775390625", 1 + 0x1p-24, 1);
    assert_read_as("1.000000059604644775390625000001", 1 + 0x1p-24, 1);
    assert_read_as("2.4703282292062327e-324", 0, 0);
    assert_read_as("2.4703282292062328e-324", 0x1p-1074, 0);
    assert_read_as("2.2250738585072011e-308", DBL_MIN - 0x1p-1074, 0);
    assert_read_as("1.7976931348623158e308", DBL_MAX, INFINITY);
    assert_read_as("1.7976931348623159e308", (double)INFINITY, INFINITY);
    assert_read_as("3.4028235e38", 3.4028235e38, FLT_MAX);
    assert_read_as("340282356779733661637539395458142568448", 0x1.ffffffp127, INFINITY);
}

// The double nearest to 7.038531e-26 lies halfway between these two. The texts are release 1.0's.
TEST(the_floats_that_rounding_twice_confuses_keep_their_values) {
    engine_start("{}");
    const float below = 0x1.5c87fap-84f, above = 0x1.5c87fcp-84f;
    assert_true(float_in("7.038531e-26") == above && float_in("-7.038531e-26") == -above);
    assert_true(float_in("7.0385307e-26") == below);
    const float values[] = {below, -below, above, -above};
    for (size_t i = 0; i < GFT_COUNT(values); i++) {
        assert_true(float_in(text_of(gft_type_of(float), &values[i])) == values[i]);
    }
}

TEST(random_digits_are_read_as_the_c_library_reads_them) {
    engine_start("{}");
    gft_random random = gft_random_seeded(1);
    for (int i = 0; i < SAMPLES; i++) {
        char text[64] = "";
        const int length = gft_random_int(&random, 3, i % 2 ? 22 : 57);
        for (int place = 0; place < length; place++) {
            text[place] = (char)gft_random_int(&random, '0', '9');
        }
        text[gft_random_int(&random, 1, length - 2)] = '.';
        const int most = i % 3 ? 45 : 340;
        (void)snprintf(text + length, 7, "e%d", gft_random_int(&random, -most, most));
        assert_read_as(text, strtod(text, NULL), (float)strtod(text, NULL));
        // Near the middle between two floats, with more or fewer of its digits.
        const float below = fminf(strtof(text, NULL), FLT_MAX / 2);
        (void)snprintf(text, sizeof text, "%.*e", i % 50,
                       ((double)below + (double)nextafterf(below, FLT_MAX)) / 2);
        assert_read_as(text, strtod(text, NULL), (float)strtod(text, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(numbers_are_laid_out_as_printf_would),
        WITH_ENGINE(whole_numbers_of_every_length_are_written_in_full),
        WITH_ENGINE(every_power_of_two_and_its_neighbours_get_their_shortest_digits),
        WITH_ENGINE(random_numbers_get_their_shortest_digits),
        WITH_ENGINE(hard_numbers_go_to_the_nearest_double_and_ties_go_to_even),
        WITH_ENGINE(the_floats_that_rounding_twice_confuses_keep_their_values),
        WITH_ENGINE(random_digits_are_read_as_the_c_library_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json));
