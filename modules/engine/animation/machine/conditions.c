// The conditions of transitions: reading them from text, and choosing a transition by them.
#include "machine.h"

#define SIGNS "<>=!"
#define EXAMPLE "such as \"jump\", \"not grounded\" or \"speed > 0.1 and grounded\""

typedef struct token {
    char text[128];
} token;

// A word, or a run of signs. It is empty at the end.
static token take_token(const char **text) {
    token taken;
    *text += strspn(*text, " \t");
    const size_t signs = strspn(*text, SIGNS);
    const size_t length = signs ? signs : strcspn(*text, " \t" SIGNS);
    (void)snprintf(taken.text, sizeof taken.text, "%.*s", (int)length, *text);
    *text += length;
    return taken;
}

static uint32_t orders_of(const char *signs) {
    static const char *const spellings[] = {[ORDER_BELOW] = "<",
                                            [ORDER_EQUAL] = "==",
                                            [ORDER_BELOW | ORDER_EQUAL] = "<=",
                                            [ORDER_ABOVE] = ">",
                                            [ORDER_BELOW | ORDER_ABOVE] = "!=",
                                            [ORDER_EQUAL | ORDER_ABOVE] = ">="};
    for (uint32_t orders = 1; orders < GFT_COUNT(spellings); orders++) {
        if (strcmp(signs, spellings[orders]) == 0) {
            return orders;
        }
    }
    return 0;
}

static bool parse_number(const char *text, float *number) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(text), NULL, NULL);
    const bool read =
        document && gft_json->read(&(gft_json_reader){.document = document},
                                   gft_json->root(document), gft_type_of(float), number, NULL);
    gft_json->close(document);
    return read;
}

const machine_parameter *machine_require_parameter(const gft_state_machine_data *machine,
                                                   const char *name, gft_error *error) {
    gft_spelling spelling = {.wanted = name};
    const machine_parameter *found =
        machine_find_parameter(machine, gft_names->find(name), &spelling);
    if (!found) {
        gft_fail(error, "there is no parameter or trigger \"%s\"%s", name,
                 spelling.nearest ? gft_names->hint(&spelling)
                                  : "; list it in \"parameters\" or \"triggers\"");
    }
    return found;
}

// Leaves the token that follows the condition in `next`.
static bool parse_condition(const gft_state_machine_data *machine, const char **text,
                            machine_condition *condition, token *next, gft_error *error) {
    *next = take_token(text);
    const bool is_negated = strcmp(next->text, "not") == 0;
    *next = is_negated ? take_token(text) : *next;
    if (!next->text[0] || strchr(SIGNS, next->text[0])) {
        return gft_fail(error, "expected a condition, " EXAMPLE);
    }
    *condition = (machine_condition){machine_require_parameter(machine, next->text, error), 0,
                                     ORDER_BELOW | ORDER_ABOVE};
    if (!condition->parameter) {
        return false;
    }
    *next = take_token(text);
    if (next->text[0] && strchr(SIGNS, next->text[0])) {
        condition->orders = orders_of(next->text);
        if (!condition->orders || !parse_number(take_token(text).text, &condition->number)) {
            return gft_fail(error, "expected one of < <= == != >= > and a number after \"%s\"",
                            condition->parameter->name.text);
        }
        *next = take_token(text);
    }
    condition->orders ^= is_negated ? ORDER_BELOW | ORDER_EQUAL | ORDER_ABOVE : 0;
    return true;
}

bool machine_parse_conditions(const gft_state_machine_data *machine, const char *text,
                              machine_transition *transition, gft_error *error) {
    token next;
    do {
        if (transition->condition_count == MAX_CONDITIONS) {
            return gft_fail(error, "a transition may have at most %d conditions", MAX_CONDITIONS);
        }
        if (!parse_condition(machine, &text, &transition->conditions[transition->condition_count++],
                             &next, error)) {
            return false;
        }
    } while (strcmp(next.text, "and") == 0);
    return !next.text[0] ||
           gft_fail(error, "expected \"and\" in place of \"%s\"; for \"or\", write two transitions",
                    next.text);
}

static bool holds(const machine_condition *condition, const gft_animator *animator) {
    const float value = machine_value(condition->parameter, animator);
    return (condition->orders & (value < condition->number   ? ORDER_BELOW
                                 : value > condition->number ? ORDER_ABOVE
                                                             : ORDER_EQUAL)) != 0;
}

// One from any state leads to the state that is playing only by a trigger, or it would do so in
// every step.
const machine_transition *machine_choose(const machine_layer *layer, const machine_state *state,
                                         const gft_playback *playback,
                                         const gft_animator *animator) {
    for (uint32_t i = 0; i < layer->transition_count; i++) {
        const machine_transition *transition = &layer->transitions[i];
        bool is_taken = (!transition->from || transition->from == state) &&
                        (playback->played >= transition->after || playback->ended);
        bool may_restart = transition->from || transition->to != state;
        for (uint32_t c = 0; is_taken && c < transition->condition_count; c++) {
            is_taken = holds(&transition->conditions[c], animator);
            may_restart |= transition->conditions[c].parameter->is_trigger;
        }
        if (is_taken && may_restart) {
            return transition;
        }
    }
    return NULL;
}
