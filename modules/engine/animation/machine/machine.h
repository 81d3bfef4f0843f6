// The first layer: a `.animator.json` file as data, and the arithmetic of its conditions and
// blends.
#ifndef ANIMATION_MACHINE_H
#define ANIMATION_MACHINE_H

#include "../state.h"

#include <graft/json.h>

#define MACHINE_ENDING ".animator.json"

enum {
    MAX_LAYERS = 16,
    MAX_STATES = 1024, // in a layer
    MAX_TRANSITIONS = 4096,
    MAX_PARAMETERS = 256,
    MAX_BLEND_CLIPS = 16,
    MAX_CONDITIONS = 16, // of a transition
    MAX_EVENTS = 256,    // of a state
    MAX_MASK_NODES = 256,
};

typedef struct machine_parameter {
    gft_name name;
    float initial;
    bool is_trigger;
} machine_parameter;

// A constant, unless it has a parameter.
typedef struct machine_number {
    const machine_parameter *parameter;
    float constant;
} machine_number;

// One clip of a state.
GFT_STRUCT(machine_clip,
    (gft_name, clip) help("To play"),
    (gft_model, source) help("Another model to take it from"),
    (gft_vec2, at) help("The parameters at which it plays alone"),
    (float, speed, 1) help("Multiplies its pace"),
    (float, phase) help("How far through its cycle it is when the blend's begins, from 0 to 1"));

GFT_STRUCT(machine_event,
    (gft_name, name) help("Of the gft_animation_event"),
    (float, at) help("In seconds, or in a blend from 0 to 1"));

typedef struct machine_state {
    gft_name name;
    const machine_clip *clips;
    uint32_t clip_count; // 0 lets the layers below show through
    uint32_t axis_count; // 0 unless it is a blend
    const machine_parameter *axes[2];
    float smoothing;
    machine_number speed;
    bool loop;
    const machine_event *events;
    uint32_t event_count;
} machine_state;

// The orders of a parameter and a number that a condition accepts.
enum { ORDER_BELOW = 1, ORDER_EQUAL = 2, ORDER_ABOVE = 4 };

typedef struct machine_condition {
    const machine_parameter *parameter;
    float number;
    uint32_t orders;
} machine_condition;

typedef struct machine_transition {
    const machine_state *from; // NULL is any
    const machine_state *to;
    machine_condition conditions[MAX_CONDITIONS];
    uint32_t condition_count;
    float after; // how many times through `from` must have played
    float fade;  // negative is the animator's
    bool sync;
} machine_transition;

GFT_ENUM(machine_mode, MACHINE_OVERRIDE, MACHINE_ADDITIVE, MACHINE_ADDED_TO_REST);

typedef struct machine_layer {
    gft_name name; // empty for the first, which is the base
    const machine_state *states;
    uint32_t state_count;
    const machine_state *start;
    const machine_transition *transitions;
    uint32_t transition_count;
    machine_mode mode;
    machine_number weight;
    const gft_name *mask; // the nodes that it moves, with all below them; none is all
    uint32_t mask_count;
    const gft_name *except;
    uint32_t except_count;
} machine_layer;

struct gft_state_machine_data {
    machine_parameter *parameters;
    uint32_t parameter_count;
    machine_layer layers[MAX_LAYERS];
    uint32_t layer_count;
};

// lookups.c

// The machine of an animator that has none: a base layer with no states.
extern const gft_state_machine_data machine_empty;

// These two give NULL if there is none. They offer the names that there are to `spelling`, if that
// is not NULL.
const machine_parameter *machine_find_parameter(const gft_state_machine_data *machine,
                                                gft_name name, gft_spelling *spelling);
const machine_state *machine_find_state(const machine_layer *layer, gft_name name,
                                        gft_spelling *spelling);
// A trigger is 1 in the step after it has been fired.
float machine_value(const machine_parameter *parameter, const gft_animator *animator);
float machine_evaluate(machine_number number, const gft_animator *animator);

// conditions.c

// Reads a transition's conditions from text such as "speed > 0.1 and not grounded".
bool machine_parse_conditions(const gft_state_machine_data *machine, const char *text,
                              machine_transition *transition, gft_error *error);
// The parameter of that name; NULL, with an error that gives the nearest, if there is none.
const machine_parameter *machine_require_parameter(const gft_state_machine_data *machine,
                                                   const char *name, gft_error *error);
// The first transition that the layer takes from the playback's state, or NULL.
const machine_transition *machine_choose(const machine_layer *layer, const machine_state *state,
                                         const gft_playback *playback,
                                         const gft_animator *animator);

// blends.c

// Writes the weights of a blend's clips at these parameters, which add up to 1.
void machine_blend(const machine_state *state, gft_vec2 at, float *weights);

// loader.c

bool machine_load(gft_load *load);
bool machine_placeholder(gft_load *load);

#endif
