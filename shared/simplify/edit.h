/* Small tools for changing a program in place. */
#pragma once

#include "shared/program/program.h"

/* The steps and probes that leave a location are those from `steps_begin` up to `steps_end`. */
static inline Step *steps_begin(const Program *program, LocationId id) {
    return program_step(program, program_location(program, id)->first_step);
}
static inline Step *steps_end(const Program *program, LocationId id) {
    return steps_begin(program, id) + program_location(program, id)->step_count;
}

static inline bool is_shared(const Program *program, VariableId id) {
    return program_variable(program, id)->kind == VARIABLE_SHARED;
}
static inline bool is_local(const Program *program, VariableId id) {
    return program_variable(program, id)->kind == VARIABLE_LOCAL;
}

static inline bool is_for_liveness(const Program *program) {
    return (program->properties & PROPERTIES_LIVENESS) != 0;
}

/* Every step owns its lists, so passes may write to them. */
static inline Assignment *step_assignments(Step *step) { return (Assignment *)step->assignments; }

static inline bool step_is_impossible(const Step *step) {
    return term_is_false(step->guard) || term_is_false(step->defined);
}

bool has_conjunct(Term term, Term conjunct);

/* The index of `id` in a sorted list, or NO_ID. */
uint32_t find_id(const VariableId *ids, uint32_t count, VariableId id);

/* As the step was sealed. */
static inline bool step_reads(const Step *step, VariableId id) {
    return find_id(step->reads, step->read_count, id) != NO_ID;
}
/* As it is now, but for its notes. */
bool step_mentions(const Step *step, Term variable);

/* Replaces each term of a step, its notes' too, by what `map` makes of it. */
typedef Term (*TermMap)(Term term, void *context);
void step_map_terms(Step *step, TermMap map, void *context);

/* The same, for a substitution. */
void step_substitute(Step *step, TermReplacer replace, void *context);

/* A TermReplacer whose context is a Replacement. */
typedef struct {
    Term variable, value;
} Replacement;
Term replace_one(Term variable, void *replacement);

/* Calls `visit` for each TERM_VARIABLE within `term`. */
static inline void visit_variables(Term term, TermVisitor visit, void *context) {
    for (const Term *variable = term_variables(term); *variable != NULL; variable++) {
        visit(*variable, context);
    }
}

/* Whether the term, or the step as it was sealed, has a variable of this kind. */
bool reads_kind(const Program *program, Term term, VariableKind kind);
bool step_reads_kind(const Program *program, const Step *step, VariableKind kind);

/* Of any of the three kinds. */
bool step_reads_input(const Program *program, const Step *step);

/* Takes out of the notes whatever rests on a variable that may not have its true value. */
typedef bool (*VariableTest)(VariableId variable, const void *context);
void step_censor_notes(Step *step, VariableTest is_known, const void *context);

/* A program for the same task, as yet without routines or variables. */
Program *program_new_like(const Program *model);

/* A copy with the same numbers, which the caller seals. */
Program *program_copy(const Program *program);

/* Removes the steps that are impossible, and seals the program. */
void program_sweep(Program *program);

/* The locations that can be reached. A step leads to a later one, unless it closes a cycle; and
 * what follows a loop comes after all of it. */
typedef struct {
    LocationId *locations;
    uint32_t count;
    uint32_t *rank; /* by location: its index in `locations`, or NO_ID */
    bool *is_head;  /* by location: whether a step leads back to it */
} Order;

/* Impossible steps are not followed. */
Order order_of(const Program *program);
void order_clear(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

/* Numbers the locations in that order. The steps of the others become impossible, and their
 * routines get an entry that is stopped. `program_sweep` must follow. */
void program_drop_unreachable(Program *program);
