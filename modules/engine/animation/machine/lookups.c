// Finds a machine's parameters and states by name, and a parameter's value in an animator.
#include "machine.h"

const gft_state_machine_data machine_empty = {.layers[0].weight.constant = 1, .layer_count = 1};

const machine_parameter *machine_find_parameter(const gft_state_machine_data *machine,
                                                gft_name name, gft_spelling *spelling) {
    for (uint32_t i = 0; i < machine->parameter_count; i++) {
        if (machine->parameters[i].name.text == name.text) {
            return &machine->parameters[i];
        }
        if (spelling) {
            gft_names->consider(spelling, gft_name_text(machine->parameters[i].name));
        }
    }
    return NULL;
}

const machine_state *machine_find_state(const machine_layer *layer, gft_name name,
                                        gft_spelling *spelling) {
    for (uint32_t i = 0; i < layer->state_count; i++) {
        if (layer->states[i].name.text == name.text) {
            return &layer->states[i];
        }
        if (spelling) {
            gft_names->consider(spelling, gft_name_text(layer->states[i].name));
        }
    }
    return NULL;
}

float machine_value(const machine_parameter *parameter, const gft_animator *animator) {
    for (uint32_t i = 0; parameter->is_trigger && i < animator->triggers.count; i++) {
        if (animator->triggers.items[i].text == parameter->name.text) {
            return 1;
        }
    }
    for (uint32_t i = 0; !parameter->is_trigger && i < animator->parameters.count; i++) {
        const gft_named_value *set = &animator->parameters.items[i];
        if (set->name.text == parameter->name.text && isfinite(set->value)) {
            return set->value;
        }
    }
    return parameter->initial;
}

float machine_evaluate(machine_number number, const gft_animator *animator) {
    return number.parameter ? machine_value(number.parameter, animator) : number.constant;
}
