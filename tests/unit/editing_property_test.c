// Seeded runs of edits on levels in many styles. Each edit must do to the world what a model says,
// the kept file must load to the edited world, and undoing all must give the first bytes.
#include "commanding.h"

#include <stdlib.h>

GFT_STRUCT(Foe, (int, hp, 100), (gft_color, tint), (gft_entity, target), (array(gft_entity), friends));

#define LEVEL "level.scene.json"

enum { MOST = 120, FIRST_ENTITIES = 9, EDITS = 25, LEVELS = 12 };

static gft_random dice;
static int serial;

static int roll(int count) {
    return gft_random_int(&dice, 0, count - 1);
}

static struct {
    const char *line_break, *indent, *colon, *comma;
    bool expands, has_comments, has_last_commas, is_flat;
} style;

static const char *break_at(int depth) {
    const char *text = style.line_break;
    for (int i = 0; text[0] && i < depth; i++) {
        text = sandbox_format("%s%s", text, style.indent);
    }
    return text;
}

static const char *list_of(const char *brackets, const char *const *items, int count, int depth,
                           bool expands) {
    const char *text = sandbox_format("%c", brackets[0]);
    expands &= count && style.line_break[0];
    for (int i = 0; i < count; i++) {
        const bool has_comment = expands && style.has_comments && !roll(3);
        text = sandbox_format(
            "%s%s%s%s%s%s", text,
            has_comment ? sandbox_format("%s// note %d", break_at(depth + 1), serial++) : "",
            expands ? break_at(depth + 1)
            : i     ? style.comma
                    : "",
            items[i], i + 1 < count || (expands && style.has_last_commas) ? "," : "",
            has_comment ? " /* , */" : "");
    }
    return sandbox_format("%s%s%c", text, expands ? break_at(depth) : "", brackets[1]);
}

static const char *member(const char *key, const char *value) {
    return sandbox_format("'%s'%s%s", key, style.colon, value);
}

static const char *path_in(const int *parents, int i) {
    return parents[i] < 0 ? sandbox_format("n%d", i)
                          : sandbox_format("%s/n%d", path_in(parents, parents[i]), i);
}

static const char *entities_in(const int *parents, int parent, int depth);

static const char *entity_text(const int *parents, int i, int depth) {
    static const char *const turns[] = {"[0, 90, 0]", "[0, 0, 0, 1]", "[10, 0, 0]"};
    const char *members[6] = {member("name", sandbox_format("'n%d'", i))};
    int count = 1;
    if (style.is_flat && parents[i] >= 0) {
        members[count++] = member("parent", sandbox_format("'%s'", path_in(parents, parents[i])));
    }
    if (!roll(3)) {
        members[count++] = member("prefab", "'tank.prefab.json'");
    }
    const char *transform[] = {member("position", sandbox_format("[%d.0, 0, 1e0]", i)),
                               member("rotation", turns[roll(3)]), member("scale", "2")};
    members[count++] =
        member("transform", list_of("{}", transform, 1 + roll(3), depth + 1, style.expands));
    const char *target = roll(2) ? sandbox_format("'#%d'", 1 + roll(FIRST_ENTITIES))
                                 : sandbox_format("'%s'", path_in(parents, roll(FIRST_ENTITIES)));
    const char *foe[] = {member("target", target), member("tint", "'#f80'"),
                         member("friends", "['n0', '#2']")};
    members[count++] = member("Foe", list_of("{}", foe, roll(4), depth + 1, style.expands));
    const char *children = style.is_flat ? "[]" : entities_in(parents, i, depth + 1);
    if (strlen(children) > 2) {
        members[count++] = member("children", children);
    }
    return list_of("{}", members, count, depth, style.expands);
}

static const char *entities_in(const int *parents, int parent, int depth) {
    const char *items[FIRST_ENTITIES];
    int count = 0;
    for (int i = 0; i < FIRST_ENTITIES; i++) {
        if (style.is_flat || parents[i] == parent) {
            items[count++] = entity_text(parents, i, depth + 1);
        }
    }
    return list_of("[]", items, count, depth, true);
}

static void write_level(int seed) {
    static const char *const breaks[] = {"\n", "\r\n", "\r", ""},
                             *const indents[] = {"  ", "    ", "\t"},
                             *const colons[] = {": ", ":", " : "};
    style.line_break = breaks[seed % 4];
    style.indent = indents[roll(3)];
    style.colon = colons[roll(3)];
    style.comma = strlen(style.colon) > 1 ? " " : "";
    style.expands = roll(2);
    style.has_comments = roll(2);
    style.has_last_commas = roll(2);
    style.is_flat = !roll(3);
    int parents[FIRST_ENTITIES];
    for (int i = 0; i < FIRST_ENTITIES; i++) {
        parents[i] = roll(2) ? -1 : roll(i + 1) - 1;
    }
    const char *top = member("entities", entities_in(parents, -1, 1));
    const char *text =
        swap_quotes(sandbox_format("%s%s", list_of("{}", &top, 1, 0, true), style.line_break));
    if (seed % 3 < 2) {
        sandbox_write(LEVEL, sandbox_format("%s%s", seed % 3 ? "\xef\xbb\xbf" : "", text));
        return;
    }
    uint8_t *wide = calloc(2 * strlen(text) + 2, 1);
    REQUIRE(wide);
    memcpy(wide, (const uint8_t[]){0xff, 0xfe}, 2);
    for (size_t i = 0; text[i]; i++) {
        wide[2 * i + 2] = (uint8_t)text[i];
    }
    sandbox_write_bytes(LEVEL, (gft_bytes){wide, 2 * strlen(text) + 2});
    free(wide);
}

// An entity as the model has it. Each has a name of its own among its siblings, and so a path.
typedef struct record {
    const char *path;
    const char *target; // its path, or ""
    int hp;
    gft_vec3 position; // in the world
} record;

typedef struct world {
    record records[MOST];
    int count;
} world;

static const char *path_of(gft_entity entity) {
    const gft_entity parent = gft_scene->parent(entity);
    return gft_is_null(parent) ? gft_scene->name(entity)
                               : sandbox_format("%s/%s", path_of(parent), gft_scene->name(entity));
}

static world observe(void) {
    world seen = {0};
    for (uint32_t i = 0; i < gft_ecs->index_limit(); i++) {
        const gft_entity entity = gft_ecs->entity_at(i);
        const Foe *foe = gft_read(entity, Foe);
        if (!gft_is_null(entity)) {
            REQUIRE(seen.count < MOST);
            seen.records[seen.count++] =
                (record){sandbox_format("%s", path_of(entity)), foe ? path_of(foe->target) : "",
                         foe ? foe->hp : -1, gft_world_pose(entity).position};
            seen.records[seen.count - 1].target =
                sandbox_format("%s", seen.records[seen.count - 1].target);
        }
    }
    return seen;
}

static void assert_world(const world *expected, const char *after) {
    const world seen = observe();
    assert_int_equal(seen.count, expected->count);
    for (const record *want = expected->records; want < expected->records + expected->count;
         want++) {
        const record *got = seen.records;
        while (got < seen.records + seen.count - 1 && strcmp(got->path, want->path) != 0) {
            got++;
        }
        if (strcmp(got->path, want->path) != 0 || strcmp(got->target, want->target) != 0 ||
            got->hp != want->hp ||
            gft_vec3_length(gft_vec3_sub(got->position, want->position)) >
                1e-3f * (1 + gft_vec3_length(want->position))) {
            FAIL("after %s: %s with hp %d and the target \"%s\" is %s with %d and \"%s\", or "
                 "elsewhere",
                 after, want->path, want->hp, want->target, got->path, got->hp, got->target);
        }
    }
}

static bool is_within(const char *path, const char *top) {
    return strncmp(path, top, strlen(top)) == 0 && (!path[strlen(top)] || path[strlen(top)] == '/');
}

// With a NULL `to`, what is within `from` is gone.
static const char *rebased(const char *path, const char *from, const char *to) {
    return !is_within(path, from) ? path
           : to                   ? sandbox_format("%s%s", to, path + strlen(from))
                                  : "";
}

static void move_paths(world *model, const char *from, const char *to) {
    int left = 0;
    for (int i = 0; i < model->count; i++) {
        record moved = model->records[i];
        moved.path = rebased(moved.path, from, to);
        moved.target = rebased(moved.target, from, to);
        model->records[left] = moved;
        left += moved.path[0] != '\0';
    }
    model->count = left;
}

static const char *sibling_of(const char *path, const char *name) {
    return sandbox_format("%.*s%s", (int)(gft_path_name(path) - path), path, name);
}

static const char *path_in_reply(const char *reply) {
    return path_of(
        gft_ecs->entity_at((uint32_t)strtoul(reply + strcspn(reply, "0123456789"), NULL, 10)));
}

static void copy_records(world *model, const char *from, const char *to) {
    for (int i = model->count - 1; i >= 0; i--) {
        const record original = model->records[i];
        if (is_within(original.path, from)) {
            model->records[model->count++] =
                (record){rebased(original.path, from, to), rebased(original.target, from, to),
                         original.hp, original.position};
        }
    }
}

static bool has_path(const world *model, const char *path) {
    bool has = false;
    for (int i = 0; i < model->count; i++) {
        has |= strcmp(model->records[i].path, path) == 0;
    }
    return has;
}

// Makes one edit, in the engine and in the model, and returns its name.
static const char *edit_anyhow(world *model) {
    record *chosen = &model->records[roll(model->count)];
    const char *path = chosen->path, *other = model->records[roll(model->count)].path;
    REQUIRE(path);
    const char *name = sandbox_format("m%d_", serial++),
               *moved = sandbox_format("%s/%s", other, gft_path_name(path));
    const int kind = strcmp(gft_path_name(path), "turret") == 0 ? 0 : roll(7);
    if (kind == 1) {
        command("rename", sandbox_format("{'entity': '%s', 'name': '%s'}", path, name));
        move_paths(model, path, sibling_of(path, name));
    } else if (kind == 2 && !is_within(other, path) && !has_path(model, moved)) {
        command("reparent", sandbox_format("{'entities': '%s', 'parent': '%s'}", path, other));
        move_paths(model, path, moved);
    } else if (kind == 3 && !is_within(other, path) &&
               strcmp(gft_path_name(other), "turret") != 0 &&
               !has_path(model, sibling_of(other, gft_path_name(path)))) {
        command("reparent", sandbox_format("{'entities': '%s', 'before': '%s'}", path, other));
        move_paths(model, path, sibling_of(other, gft_path_name(path)));
    } else if (kind == 4 && model->count < MOST / 2) {
        copy_records(
            model, path,
            path_in_reply(command("duplicate", sandbox_format("{'entities': '%s'}", path))));
    } else if (kind == 5 && !is_within(other, path)) {
        command("delete", sandbox_format("{'entities': '%s'}", path));
        move_paths(model, path, NULL);
    } else if (kind == 6 && model->count < MOST) {
        command("add",
                sandbox_format(
                    "{'name': '%s', 'parent': '%s', 'components': {'Foe': {'target': '%s'}}}", name,
                    path, other));
        model->records[model->count++] =
            (record){sandbox_format("%s/%s", path, name), other, 100, chosen->position};
    } else {
        chosen->hp = roll(1000);
        chosen->target = other;
        set_components(path, sandbox_format("'Foe': {'hp': %d, 'target': '%s', 'tint': '#123'}",
                                            chosen->hp, other));
    }
    return sandbox_format("an edit of kind %d of %s and %s", kind, path, other);
}

static void start(void) {
    engine_start_with("{'modules': ['memory', 'resource', 'ecs', 'scene', 'inspect'], 'settings': "
                      "{'scene': {'file': '" LEVEL "'}}}",
                      (gft_options){.fps = 100000});
    gft_test_step(1);
    assert_string_equal(gft_test_log(), "");
}

static void assert_level(gft_bytes expected) {
    const gft_bytes bytes = sandbox_read_bytes(LEVEL);
    assert_int_equal(bytes.size, expected.size);
    assert_memory_equal(bytes.data, expected.data, expected.size);
}

// Odd seeds edit a game that runs.
static void try_level(int seed) {
    dice = gft_random_seeded((uint64_t)seed);
    write_level(seed);
    const gft_bytes original = sandbox_read_bytes(LEVEL);
    start();
    if (seed % 2 == 0) {
        command("edit", "{}");
        gft_test_step(2);
    }
    const world first = observe();
    world model = first;
    for (int i = 0; i < EDITS; i++) {
        assert_world(&model, edit_anyhow(&model));
        if (seed % 2 || !roll(5)) {
            command("keep", "{}");
        }
        gft_test_step(roll(2));
    }
    command("keep", "{}");
    const gft_bytes edited = sandbox_read_bytes(LEVEL);
    while (gft_inspect->edits().undo) {
        command("undo", "{}");
    }
    assert_level(original);
    assert_world(&first, "undoing all");
    while (gft_inspect->edits().redo) {
        command("redo", "{}");
    }
    assert_level(edited);
    assert_world(&model, "redoing all");
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
    start();
    assert_world(&model, "loading the file");
    assert_true(gft_test_stop());
}

TEST(after_any_edits_the_file_loads_to_the_edited_world_and_undo_gives_its_first_bytes) {
    sandbox_write_json("tank.prefab.json",
                       "{'entities': [{'name': 'tank', 'Foe': {'hp': 7},"
                       " 'children': [{'name': 'turret', 'transform': {'position': [0, 1, 0]}, "
                       "'Foe': {'target': 'tank'}}]}]}");
    for (int seed = 0; seed < LEVELS; seed++) {
        try_level(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(
            after_any_edits_the_file_loads_to_the_edited_world_and_undo_gives_its_first_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(inspect), uses(json));
