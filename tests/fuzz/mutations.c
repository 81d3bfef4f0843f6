// Changes that keep a text well formed, which blind ones seldom do: a number becomes an awkward
// one, and a string or a line is copied over another.
#include <graft/random.h>

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

typedef struct span {
    size_t begin;
    size_t end;
} span;

static const char *const awkward[] = {"0",          "1",
                                      "2",          "3",
                                      "4",          "-1",
                                      "255",        "256",
                                      "65535",      "65536",
                                      "2147483647", "2147483648",
                                      "1e38",       "-3e38",
                                      "1e-40",      "4294967295",
                                      "4294967296", "0.5",
                                      "\"nan\"",    "\"inf\"",
                                      "null",       "[]",
                                      "{}",         "1e300",
                                      "268435455",  "9007199254740993"};

// The first number at or after `at`.
static span number_from(const uint8_t *data, size_t size, size_t at) {
    while (at < size && !isdigit(data[at])) {
        at++;
    }
    span found = {at, at};
    while (found.begin && found.begin < size && strchr("0123456789.-", data[found.begin - 1])) {
        found.begin--;
    }
    while (found.end < size && (isdigit(data[found.end]) || data[found.end] == '.')) {
        found.end++;
    }
    return found;
}

// What lies between the two `mark`s that are nearest to `at`.
static span between(const uint8_t *data, size_t size, size_t at, uint8_t mark) {
    span found = {at, at};
    while (found.begin && data[found.begin - 1] != mark) {
        found.begin--;
    }
    while (found.end < size && data[found.end] != mark) {
        found.end++;
    }
    return found;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    gft_random random = gft_random_seeded(seed);
    const int kind = gft_random_int(&random, 0, 5);
    const size_t at = (size_t)gft_random_int(&random, 0, (int)size);
    const size_t from = (size_t)gft_random_int(&random, 0, (int)size);
    char text[512];
    span old = number_from(data, size, at);
    (void)snprintf(text, sizeof text, "%s",
                   awkward[gft_random_int(&random, 0, (int)GFT_COUNT(awkward) - 1)]);
    if (kind == 2 || kind == 3) {
        const uint8_t mark = kind == 2 ? '"' : '\n';
        const span other = between(data, size, from, mark);
        const size_t length = other.end - other.begin < sizeof text ? other.end - other.begin : 0;
        memcpy(text, data + other.begin, length);
        text[length] = '\0';
        old = between(data, size, at, mark);
    }
    const size_t length = strlen(text), new_size = size - (old.end - old.begin) + length;
    if (kind > 3 || new_size > capacity || new_size == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    memmove(data + old.begin + length, data + old.end, size - old.end);
    for (size_t i = 0; i < length; i++) {
        data[old.begin + i] = (uint8_t)text[i];
    }
    return new_size;
}
