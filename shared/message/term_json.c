/* A tape as a JSON array of integers, with decimal strings for those that a double cannot hold. */
#include "shared/message/term_json.h"

#include "shared/message/tape.h"

enum { EXACT_BITS = 53 };

typedef struct {
    Tape tape;
    json_t *written;
    const json_t *read;
} JsonTape;

static bool write_number(Tape *tape, Number *value) {
    bool is_small =
        *value > -number_power_of_two(EXACT_BITS) && *value < number_power_of_two(EXACT_BITS);
    return json_array_append_new(((JsonTape *)tape)->written,
                                 is_small ? json_integer((json_int_t)*value)
                                          : json_string(number_text(*value).text)) == 0;
}

static bool read_number(Tape *tape, Number *value) {
    const json_t *array = ((JsonTape *)tape)->read;
    if (tape->items_left == 0) {
        return false;
    }
    const json_t *item = json_array_get(array, json_array_size(array) - tape->items_left--);
    *value = json_integer_value(item);
    return json_is_integer(item) ||
           (json_is_string(item) && number_parse(json_string_value(item), value));
}

static JsonTape start_writing(void) {
    JsonTape writer = {.tape = {.number = write_number}, .written = json_array()};
    tape_start(&writer.tape);
    return writer;
}

static JsonTape start_reading(const json_t *json) {
    JsonTape reader = {
        .tape = {.number = read_number, .is_reading = true, .items_left = json_array_size(json)},
        .read = json};
    tape_start(&reader.tape);
    return reader;
}

static const char *end_reading(Tape *tape) {
    tape_require(tape, tape->items_left == 0, "numbers are left over");
    tape_end(tape);
    return tape->fault;
}

json_t *terms_to_json(size_t count, const Term *terms) {
    JsonTape writer = start_writing();
    tape_length(&writer.tape, count, 1);
    for (size_t i = 0; i < count; i++) {
        tape_term(&writer.tape, &(Term){terms[i]});
    }
    tape_end(&writer.tape);
    return writer.written;
}

const char *terms_from_json(const json_t *json, const Program *program, GPtrArray *terms) {
    JsonTape reader = start_reading(json);
    Tape *tape = &reader.tape;
    tape->program = program;
    guint before = terms->len;
    for (uint32_t left = tape_length(tape, 0, 1); left > 0 && tape->fault == NULL; left--) {
        Term term = NULL;
        tape_term(tape, &term);
        tape_require(tape, term != NULL, "a term is missing");
        g_ptr_array_add(terms, (gpointer)term);
    }
    const char *fault = end_reading(tape);
    if (fault != NULL) {
        g_ptr_array_set_size(terms, (gint)before);
    }
    return fault;
}
