// The loader of `.animator.json` files.
#include "machine.h"

enum { MACHINE_VERSION = 1 };

GFT_STRUCT(machine_file_keys,
    (gft_json_value, parameters) help("The default of each")
        schema({"type": "object", "additionalProperties": {"type": ["number", "boolean"]}}),
    (gft_json_value, triggers)
        help("Their names") schema({"type": "array", "items": {"type": "string"}}),
    (gft_json_value, states) help("Each is a clip's name, or an object")
        schema({"type": "object", "additionalProperties":
            {"anyOf": [{"type": "string"}, {"$ref": "#/definitions/machine_state_keys"}]}}),
    (gft_json_value, start) help("The first state") schema({"type": "string"}),
    (gft_json_value, transitions) help("The ways from one state to another")
        schema({"type": "array", "items": {"$ref": "#/definitions/machine_transition_keys"}}),
    (gft_json_value, layers) help("That play over the base layer")
        schema({"type": "object", "additionalProperties": {"$ref": "#/definitions/machine_layer_keys"}}));

GFT_STRUCT(machine_layer_keys,
    (gft_json_value, states) help("Each is a clip's name, or an object")
        schema({"type": "object", "additionalProperties":
            {"anyOf": [{"type": "string"}, {"$ref": "#/definitions/machine_state_keys"}]}}),
    (gft_json_value, start) help("The first state") schema({"type": "string"}),
    (gft_json_value, transitions) help("The ways from one state to another")
        schema({"type": "array", "items": {"$ref": "#/definitions/machine_transition_keys"}}),
    (machine_mode, mode) help("How it joins the layers below"),
    (gft_json_value, weight)
        help("A number, or a parameter's name") schema({"type": ["number", "string"]}),
    (array(gft_name), mask) help("The joints that it moves, with all below them"),
    (array(gft_name), except) help("The joints that it leaves alone, with all below them"));

GFT_STRUCT(machine_state_keys,
    (gft_name, clip) help("To play"),
    (gft_model, source) help("Another model to take the clips from"),
    (gft_json_value, blend) help("A parameter, or a list of two, by which `clips` are mixed")
        schema({"type": ["string", "array"], "items": {"type": "string"}}),
    (array(machine_clip), clips) help("Of a blend"),
    (float, smoothing)
        help("The seconds over which a blend follows its parameters") range(0, INFINITY),
    (gft_json_value, speed)
        help("A number, or a parameter's name") schema({"type": ["number", "string"]}),
    (bool, loop, true) help("If not, it plays once"),
    (array(machine_event), events) help("Each is posted when its time is passed"));

GFT_STRUCT(machine_transition_keys,
    (gft_json_value, from) help("A state; without it, any state") schema({"type": "string"}),
    (gft_json_value, to) help("A state") schema({"type": "string"}),
    (gft_json_value, when)
        help("Conditions joined by `and`, such as \"speed >= 2\"") schema({"type": "string"}),
    (float, after, -1) help("How many times through the state must have played"),
    (float, fade, -1) help("In seconds; the animator's by default"),
    (bool, sync) help("The new state begins as far through its cycle as the old one was"));

typedef struct parser {
    gft_load *load;
    gft_json_reader reader;
    gft_state_machine_data *machine;
} parser;

static bool locate_error(const parser *from, gft_json_value node) {
    return gft_json->locate(from->reader.document, node, &from->load->error);
}

#define fail_at(from, node, ...) \
    (gft_fail(&(from)->load->error, __VA_ARGS__), locate_error(from, node), false)

static bool read_keys(const parser *from, gft_json_value node, const gft_type *type, void *keys) {
    memcpy(keys, type->defaults, type->size);
    return gft_json->read(&from->reader, node, type, keys, &from->load->error);
}

// An absent list is an empty one.
static bool check_list(const parser *from, gft_json_value list, gft_json_kind kind, uint32_t most) {
    if (list && gft_json->kind(list) != kind) {
        return fail_at(from, list, "expected %s",
                       kind == GFT_JSON_ARRAY ? "a list" : "an object, with a name for each");
    }
    return gft_json->count(list) <= most || fail_at(from, list, "there are more than %u", most);
}

static void *make_items(const parser *from, uint32_t count, size_t size) {
    void *items = gft_allocate_zeroed(from->load->allocator, (size_t)count + 1, size);
    if (!items) {
        gft_fail(&from->load->error, "out of memory");
    }
    return items;
}

static bool add_parameter(const parser *from, gft_json_value node, const char *text,
                          machine_parameter parameter) {
    if (!text || !text[0] || strpbrk(text, " \t<>=!") || strcmp(text, "not") == 0) {
        return fail_at(from, node, "expected a name of one word, such as \"speed\"");
    }
    parameter.name = gft_names->intern(text);
    if (machine_find_parameter(from->machine, parameter.name, NULL)) {
        return fail_at(from, node, "\"%s\" is named twice", text);
    }
    from->machine->parameters[from->machine->parameter_count++] = parameter;
    return true;
}

static bool read_parameters(const parser *from, gft_json_value parameters,
                            gft_json_value triggers) {
    bool read = check_list(from, parameters, GFT_JSON_OBJECT, MAX_PARAMETERS) &&
                check_list(from, triggers, GFT_JSON_ARRAY, MAX_PARAMETERS) &&
                (from->machine->parameters =
                     make_items(from, gft_json->count(parameters) + gft_json->count(triggers),
                                sizeof(machine_parameter))) != NULL;
    for (gft_json_value node = gft_json->first(parameters); read && node;
         node = gft_json->next(node)) {
        bool flag = false;
        float number = 0;
        read = (gft_json->kind(node) == GFT_JSON_BOOL
                    ? read_keys(from, node, gft_type_of(bool), &flag)
                    : read_keys(from, node, gft_type_of(float), &number)) &&
               add_parameter(from, node, gft_json->key(node),
                             (machine_parameter){.initial = flag ? 1 : number});
    }
    for (gft_json_value node = gft_json->first(triggers); read && node;
         node = gft_json->next(node)) {
        read = add_parameter(from, node, gft_json->text(node),
                             (machine_parameter){.is_trigger = true});
    }
    return read;
}

static bool read_parameter(const parser *from, gft_json_value node,
                           const machine_parameter **parameter) {
    if (gft_json->kind(node) != GFT_JSON_TEXT) {
        return fail_at(from, node, "expected a parameter's name");
    }
    *parameter = machine_require_parameter(from->machine, gft_json->text(node), &from->load->error);
    return *parameter || locate_error(from, node);
}

// A number or a parameter's name; 1 if it is absent.
static bool read_number(const parser *from, gft_json_value node, machine_number *number) {
    *number = (machine_number){.constant = 1};
    return !node || (gft_json->kind(node) == GFT_JSON_TEXT
                         ? read_parameter(from, node, &number->parameter)
                         : read_keys(from, node, gft_type_of(float), &number->constant));
}

static bool read_blend(const parser *from, gft_json_value node, const machine_state_keys *keys,
                       machine_state *state) {
    const bool is_list = gft_json->kind(keys->blend) == GFT_JSON_ARRAY;
    state->axis_count = is_list ? gft_json->count(keys->blend) : 1;
    if (!keys->blend || keys->clip.text || state->axis_count - 1 > 1 ||
        keys->clips.count - 1 >= MAX_BLEND_CLIPS) {
        return fail_at(from, node,
                       "a blend needs one or two parameters in \"blend\", from 1 to %d \"clips\", "
                       "and no \"clip\"",
                       MAX_BLEND_CLIPS);
    }
    const gft_json_value first = is_list ? gft_json->first(keys->blend) : keys->blend;
    bool read =
        read_parameter(from, first, &state->axes[0]) &&
        (state->axis_count == 1 || read_parameter(from, gft_json->next(first), &state->axes[1]));
    gft_json_value item = gft_json->first(gft_json->member(node, "clips"));
    for (uint32_t i = 0; read && i < keys->clips.count; i++, item = gft_json->next(item)) {
        machine_clip *clip = &keys->clips.items[i];
        clip->at.y = state->axis_count == 1 ? 0 : clip->at.y;
        clip->source = gft_is_null(clip->source) ? keys->source : clip->source;
        read = (clip->speed > 0 && isfinite(clip->speed + clip->phase + clip->at.x + clip->at.y)) ||
               fail_at(from, item, "its numbers must be finite, and its speed above 0");
        for (uint32_t j = 0; read && j < i; j++) {
            read = gft_vec2_length(gft_vec2_sub(clip->at, keys->clips.items[j].at)) > 0 ||
                   fail_at(from, item, "clip %u is at the same place; give each its own \"at\"", j);
        }
    }
    state->clips = keys->clips.items;
    state->clip_count = keys->clips.count;
    return read;
}

// A state that is only text is the clip of that name.
static bool read_state(const parser *from, gft_json_value node, machine_state *state) {
    machine_state_keys keys = gft_defaults(machine_state_keys);
    keys.clip = gft_names->intern(gft_json->text(node));
    if ((!keys.clip.text && !read_keys(from, node, gft_type_of(machine_state_keys), &keys)) ||
        !read_number(from, keys.speed, &state->speed) ||
        !check_list(from, gft_json->member(node, "events"), GFT_JSON_ARRAY, MAX_EVENTS)) {
        return false;
    }
    state->smoothing = keys.smoothing;
    state->loop = keys.loop;
    state->events = keys.events.items;
    state->event_count = keys.events.count;
    if (keys.blend || keys.clips.count) {
        return read_blend(from, node, &keys, state);
    }
    machine_clip *only = make_items(from, 0, sizeof *only);
    if (only) {
        *only = (machine_clip){.clip = keys.clip, .source = keys.source, .speed = 1};
    }
    state->clips = only;
    state->clip_count = keys.clip.text || !gft_is_null(keys.source);
    return only != NULL;
}

static bool read_state_name(const parser *from, const machine_layer *layer, gft_json_value node,
                            const machine_state **state) {
    gft_spelling spelling = {.wanted = gft_json->text(node)};
    if (!spelling.wanted) {
        return fail_at(from, node, "expected a state's name");
    }
    *state = machine_find_state(layer, gft_names->find(spelling.wanted), &spelling);
    return *state || fail_at(from, node, "this layer has no state \"%s\"%s", spelling.wanted,
                             gft_names->hint(&spelling));
}

static bool read_transition(const parser *from, const machine_layer *layer, gft_json_value node,
                            machine_transition *transition) {
    machine_transition_keys keys;
    if (!read_keys(from, node, gft_type_of(machine_transition_keys), &keys)) {
        return false;
    }
    if (!keys.to || (!keys.from && !keys.when)) {
        return fail_at(from, node, "a transition needs \"to\", and \"from\" or \"when\" or both");
    }
    transition->after = keys.after >= 0 ? keys.after : keys.when ? 0 : 1;
    transition->fade = keys.fade;
    transition->sync = keys.sync;
    const char *when = gft_json->text(keys.when);
    return (!keys.from || read_state_name(from, layer, keys.from, &transition->from)) &&
           read_state_name(from, layer, keys.to, &transition->to) &&
           (!keys.when ||
            machine_parse_conditions(from->machine, when ? when : "", transition,
                                     &from->load->error) ||
            locate_error(from, keys.when));
}

static bool read_layer(const parser *from, const machine_layer_keys *keys, machine_layer *layer) {
    machine_state *states = NULL;
    machine_transition *transitions = NULL;
    bool read =
        check_list(from, keys->states, GFT_JSON_OBJECT, MAX_STATES) &&
        check_list(from, keys->transitions, GFT_JSON_ARRAY, MAX_TRANSITIONS) &&
        (states = make_items(from, gft_json->count(keys->states), sizeof *states)) != NULL &&
        (transitions = make_items(from, gft_json->count(keys->transitions), sizeof *transitions)) &&
        read_number(from, keys->weight, &layer->weight);
    layer->states = states;
    layer->transitions = transitions;
    for (gft_json_value node = gft_json->first(keys->states); read && node;
         node = gft_json->next(node)) {
        machine_state *state = &states[layer->state_count];
        state->name = gft_names->intern(gft_json->key(node));
        read = ((state->name.text && !machine_find_state(layer, state->name, NULL)) ||
                fail_at(from, node, "each state needs a name of its own")) &&
               read_state(from, node, state);
        layer->state_count++;
    }
    for (gft_json_value node = gft_json->first(keys->transitions); read && node;
         node = gft_json->next(node)) {
        read = read_transition(from, layer, node, &transitions[layer->transition_count++]);
    }
    layer->start = layer->state_count ? states : NULL;
    layer->mode = keys->mode;
    layer->mask = keys->mask.items;
    layer->mask_count = keys->mask.count;
    layer->except = keys->except.items;
    layer->except_count = keys->except.count;
    return read && (!keys->start || read_state_name(from, layer, keys->start, &layer->start));
}

static bool read_upper_layer(const parser *from, gft_json_value node) {
    gft_state_machine_data *machine = from->machine;
    const gft_name name = gft_names->intern(gft_json->key(node));
    for (uint32_t i = 0; i < machine->layer_count; i++) {
        if (machine->layers[i].name.text == name.text) {
            return fail_at(from, node, "each layer needs a name of its own");
        }
    }
    machine_layer *layer = &machine->layers[machine->layer_count++];
    layer->name = name;
    machine_layer_keys keys;
    return read_keys(from, node, gft_type_of(machine_layer_keys), &keys) &&
           check_list(from, gft_json->member(node, "mask"), GFT_JSON_ARRAY, MAX_MASK_NODES) &&
           check_list(from, gft_json->member(node, "except"), GFT_JSON_ARRAY, MAX_MASK_NODES) &&
           read_layer(from, &keys, layer) &&
           (layer->state_count || fail_at(from, node, "a layer needs \"states\""));
}

static bool read_machine(const parser *from, gft_json_value root) {
    machine_file_keys keys;
    from->machine->layer_count = 1;
    bool read =
        read_keys(from, root, gft_type_of(machine_file_keys), &keys) &&
        read_parameters(from, keys.parameters, keys.triggers) &&
        read_layer(from,
                   &(machine_layer_keys){
                       .states = keys.states, .start = keys.start, .transitions = keys.transitions},
                   &from->machine->layers[0]) &&
        check_list(from, keys.layers, GFT_JSON_OBJECT, MAX_LAYERS - 1);
    for (gft_json_value node = read ? gft_json->first(keys.layers) : NULL; read && node;
         node = gft_json->next(node)) {
        read = read_upper_layer(from, node);
    }
    return read;
}

bool machine_load(gft_load *load) {
    gft_json_document *document = gft_json->parse(load->bytes, load->path, &load->error);
    parser from = {
        .load = load,
        .reader = {.document = document, .allocator = load->allocator, .holder = load->resource}};
    const bool read = document &&
                      gft_json->check_version(document, MACHINE_VERSION, &load->error) &&
                      (from.machine = make_items(&from, 0, sizeof *from.machine)) != NULL &&
                      read_machine(&from, gft_json->root(document));
    gft_json->close(document);
    load->data = from.machine;
    return read;
}

bool machine_placeholder(gft_load *load) {
    gft_state_machine_data *machine = make_items(&(parser){.load = load}, 0, sizeof *machine);
    if (machine) {
        *machine = machine_empty;
    }
    load->data = machine;
    return machine != NULL;
}
