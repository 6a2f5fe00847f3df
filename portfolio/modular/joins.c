/* A join names a thread that exists if its id is a copy of a number that was drawn for a create,
 * and no join has had that number before. The first is seen from where values flow. The second
 * holds because joining twice is undefined: the step before a join sets a *mark* on its id, and is
 * defined only if the id is not 0 and has no mark yet. */
#include "portfolio/modular/joins.h"

#include "portfolio/modular/facts/forms.h"
#include "shared/program/arrivals.h"
#include "shared/program/queries.h"
#include "shared/simplify/edit.h"

enum { MAX_LOOK_BACK = 8 };

/* A step that draws a fresh id, for a create that is that step or is bound to follow it. */
typedef struct {
    const Step *step, *create;
    Term id;
    Term marks; /* the array in which joins look for the marks of these ids; NULL at first */
} Draw;

typedef struct {
    const Model *model;
    const Program *program;
    StepId *only_arrival; /* by location */
    GArray *draws;        /* Draw */
    /* The join in hand. */
    const Step *join;
    Term join_marks;
    GHashTable *followed; /* Term: the variables that its id may be a copy of */
} Tracer;

/* The step that a thread at this one has just taken, if it must go on to this one, and counts as
 * running until then; else NULL. */
static const Step *step_before(const Tracer *tracer, const Step *step) {
    const Program *program = tracer->program;
    for (const Step *other = steps_begin(program, step->from);
         other < steps_end(program, step->from); other++) {
        if (other != step && other->kind != STEP_FAIL && other->kind != STEP_ACCESS) {
            return NULL;
        }
    }
    StepId id = tracer->only_arrival[step->from];
    return id != NO_ID && program_step(program, id)->kind != STEP_JOIN ? program_step(program, id)
                                                                       : NULL;
}

static Term assigned_value(Term variable, void *step) {
    Term value = step_value_for(step, variable->symbol.variable);
    return value != NULL ? value : variable;
}

/* Moves back by one step, and rewrites `*id` to have the same value there. */
static const Step *look_back(const Tracer *tracer, const Step *step, Term *id) {
    for (const Term *variable = variables_of(*id); *variable != NULL; variable++) {
        if (!is_local(tracer->program, (*variable)->symbol.variable)) {
            return NULL;
        }
    }
    const Step *before = step_before(tracer, step);
    if (before != NULL) {
        *id = term_substitute(*id, assigned_value, (void *)before);
    }
    return before;
}

static void note_draw(Tracer *tracer, const Step *create) {
    Term id = create->thread_id[0];
    const Step *step = create;
    for (unsigned i = 0; step != NULL && i < MAX_LOOK_BACK; i++) {
        if (term_is_fresh(tracer->program, id)) {
            g_array_append_vals(tracer->draws, &(Draw){step, create, id, NULL}, 1);
            return;
        }
        step = look_back(tracer, step, &id);
    }
}

static bool is_marking(Term value, Term marks) {
    return value->kind == TERM_STORE && value->arguments[0] == marks &&
           value->arguments[2] == term_integer(1);
}

static bool keeps_marks(const Program *program, Term marks) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        Term value = step_value_for(step, marks->symbol.variable);
        if (step_writes(step, marks->symbol.variable) &&
            (value == NULL || !is_marking(value, marks))) {
            return false;
        }
    }
    return true;
}

static bool is_undefined_if(const Step *step, Term part, Number value) {
    return term_is_false(replace_part(step->defined, part, term_integer(value)));
}

/* The array in which the step gives the id its first mark, or NULL. */
static Term marks_set_by(const Program *program, const Step *step, Term id) {
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Term marks = program_term(program, step->assignments[i].variable);
        Term value = step->assignments[i].value;
        if (is_marking(value, marks) && value->arguments[1] == id &&
            is_undefined_if(step, term_select(marks, id), 1) &&
            (id->low > 0 || is_undefined_if(step, id, 0)) && keeps_marks(program, marks)) {
            return marks;
        }
    }
    return NULL;
}

/* All joins that may name the threads of a draw must look for marks in one array. */
static bool may_take(const Tracer *tracer, const Step *step, Term fresh) {
    for (guint i = 0; i < tracer->draws->len; i++) {
        Draw *draw = &g_array_index(tracer->draws, Draw, i);
        if (draw->step == step && draw->id == fresh) {
            draw->marks = draw->marks != NULL ? draw->marks : tracer->join_marks;
            return draw->marks == tracer->join_marks &&
                   joins_match_results(tracer->program, draw->create, tracer->join);
        }
    }
    return false;
}

static bool holds_only_ids(Tracer *tracer, VariableId variable);

/* Whether each number in the value is 0 or the id of a thread. `step` reads it, or is NULL. */
static bool is_id(Tracer *tracer, const Step *step, Term value) {
    switch (value->kind) {
    case TERM_CONSTANT: return value->value == 0;
    case TERM_FILLED:
    case TERM_SELECT: return is_id(tracer, step, value->arguments[0]);
    case TERM_STORE:
        return is_id(tracer, step, value->arguments[0]) && is_id(tracer, step, value->arguments[2]);
    case TERM_CHOICE:
        return is_id(tracer, step, value->arguments[1]) && is_id(tracer, step, value->arguments[2]);
    case TERM_VARIABLE:
        if (term_is_fresh(tracer->program, value)) {
            return may_take(tracer, step, value);
        }
        return !g_hash_table_add(tracer->followed, (void *)value) ||
               holds_only_ids(tracer, value->symbol.variable);
    default: return false;
    }
}

/* The first thread has no arguments, and the locals of others are not followed. */
static bool holds_only_ids(Tracer *tracer, VariableId variable) {
    const Program *program = tracer->program;
    const Variable *declared = program_variable(program, variable);
    bool is_own = declared->kind == VARIABLE_LOCAL && declared->routine == 0;
    bool holds = is_own || declared->kind == VARIABLE_SHARED;
    if (holds && (!is_own || model_reads_start(tracer->model, variable))) {
        holds = declared->initial != NULL && is_id(tracer, NULL, declared->initial);
    }
    for (StepId id = 0; holds && id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step_writes(step, variable)) {
            Term value = step_value_for(step, variable);
            holds = value != NULL && is_id(tracer, step, value);
        }
    }
    return holds;
}

static bool is_certain(Tracer *tracer, const Step *join) {
    Term id = join->thread_id[0];
    const Step *step = join;
    for (unsigned i = 0; i < MAX_LOOK_BACK; i++) {
        step = look_back(tracer, step, &id);
        if (step == NULL) {
            break;
        }
        tracer->join_marks = marks_set_by(tracer->program, step, id);
        if (tracer->join_marks != NULL) {
            tracer->join = join;
            g_hash_table_remove_all(tracer->followed);
            return is_id(tracer, step, id);
        }
    }
    return false;
}

bool joins_match_results(const Program *program, const Step *create, const Step *join) {
    return join_takes_results(program, join, program_routine(program, create->started));
}

bool *joins_find_certain(const Model *model) {
    const Program *program = model->program;
    guint count = program->steps->len;
    bool *certain = g_new0(bool, count + 1);
    g_autofree StepId *only_arrival = only_arrivals(program);
    g_autoptr(GArray) draws = g_array_new(FALSE, FALSE, sizeof(Draw));
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    Tracer tracer = {model, program, only_arrival, draws, .followed = followed};
    for (StepId id = 0; id < count; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE && step->thread_id_length == 1) {
            note_draw(&tracer, step);
        }
    }
    for (StepId id = 0; program_routine(program, 0)->is_single && id < count; id++) {
        const Step *step = program_step(program, id);
        certain[id] = step->kind == STEP_JOIN && step->thread_id_length == 1 &&
                      program_location(program, step->from)->routine == 0 &&
                      is_certain(&tracer, step);
    }
    return certain;
}
