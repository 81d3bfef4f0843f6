// graft-bench: runs the rows whose ids begin with a prefix, and prints a table or JSON lines.
#include "bench.h"
#include "row_list.h"

#include <stdlib.h>

#define DECLARE_ROW(name) extern const bench_row bench_##name;
#define LIST_ROW(name) &bench_##name,
BENCH_ROWS(DECLARE_ROW)
static const bench_row *const rows[] = {BENCH_ROWS(LIST_ROW)};

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };
enum { MAX_ENTITIES = 100000000 };

static int usage(FILE *out, int status) {
    (void)fputs("usage: graft-bench [PREFIX] [--json] [--entities N] [--alone]\n"
                "The ratio is the peer's cost divided by Graft's, so higher is better.\n"
                "--alone leaves out the peers, for a profile of Graft.\nRows:",
                out);
    for (size_t i = 0; i < GFT_COUNT(rows); i++) {
        (void)fprintf(out, " %s", rows[i]->id);
    }
    (void)fputs("\n", out);
    return status;
}

static void print_json(const bench_row *row, bench_result result) {
    printf("{\"id\": \"%s\", \"ours\": %.4g, ", row->id, result.ours);
    if (result.against) {
        printf("\"peer\": %.4g, \"unit\": \"%s\", \"ratio\": %.4g}\n", result.peer, row->unit,
               result.peer / result.ours);
    } else {
        printf("\"peer\": null, \"unit\": \"%s\", \"ratio\": null}\n", row->unit);
    }
}

static void print_line(const bench_row *row, bench_result result) {
    printf("%-20s %-12s %9.3f ", row->id, row->unit, result.ours);
    if (result.against) {
        printf("%9.3f %7.2f  %s", result.peer, result.peer / result.ours, result.against->name);
    } else {
        printf("%9s %7s  no peer", "-", "-");
    }
    if (row->aside) {
        printf("; %s takes %.3f", row->aside->name, result.aside);
    }
    printf("\n");
}

static int run_rows(const char *prefix, bool json, bool alone, uint32_t entities) {
    int status = STATUS_OK;
    int matched = 0;
    for (size_t i = 0; i < GFT_COUNT(rows); i++) {
        if (strncmp(rows[i]->id, prefix, strlen(prefix)) != 0) {
            continue;
        }
        if (matched++ == 0 && !json) {
            printf("%-20s %-12s %9s %9s %7s  %s\n", "row", "unit", "ours", "peer", "ratio",
                   "against");
        }
        bench_result result;
        gft_error error;
        bench_row row = *rows[i];
        row.items = row.scalable && entities ? entities : row.items;
        if (alone) {
            row.peer = row.rival = row.aside = NULL;
        }
        if (bench_measure(&row, &result, &error)) {
            (json ? print_json : print_line)(&row, result);
            (void)fflush(stdout);
        } else {
            (void)fprintf(stderr, "graft-bench: %s: %s\n", rows[i]->id, error.message);
            status = STATUS_FAILED;
        }
    }
    if (matched == 0) {
        (void)fprintf(stderr, "graft-bench: no row begins with \"%s\"\n", prefix);
        return usage(stderr, STATUS_USAGE);
    }
    return status;
}

int main(int count, char **arguments) {
    const char *prefix = NULL;
    bool json = false, alone = false;
    unsigned long entities = 0;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--json") == 0) {
            json = true;
        } else if (strcmp(arguments[i], "--alone") == 0) {
            alone = true;
        } else if (strcmp(arguments[i], "--entities") == 0) {
            entities = ++i < count ? strtoul(arguments[i], NULL, 10) : 0;
            if (entities == 0 || entities > MAX_ENTITIES) {
                (void)fprintf(stderr, "graft-bench: --entities takes 1 to %d\n", MAX_ENTITIES);
                return usage(stderr, STATUS_USAGE);
            }
        } else if (strcmp(arguments[i], "--help") == 0) {
            return usage(stdout, STATUS_OK);
        } else if (arguments[i][0] == '-' || prefix) {
            (void)fprintf(stderr, "graft-bench: unexpected \"%s\"\n", arguments[i]);
            return usage(stderr, STATUS_USAGE);
        } else {
            prefix = arguments[i];
        }
    }
    return run_rows(prefix ? prefix : "", json, alone, (uint32_t)entities);
}
