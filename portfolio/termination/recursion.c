#include "portfolio/termination/recursion.h"

#include "portfolio/termination/rewrite.h"
#include "shared/program/queries.h"

/* The range of an input with this name, which a Boolean does not need, holds the call and the
 * claim. */
static const char CLAIM_NAME[] = "a claim";

Recursion *recursion_new(const Program *program) {
    g_autoptr(Recursion) recursion = g_new(Recursion, 1);
    *recursion =
        (Recursion){program, rewrite_begin(program), g_array_new(false, false, sizeof(Call))};
    g_array_set_clear_func(recursion->calls, (GDestroyNotify)call_clear);
    bool is_watched = program->temporal.formula != NULL || program_has_step(program, STEP_CREATE);
    Liveness *liveness = liveness_new(program);
    bool is_hidden = true;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *push = program_step(program, id);
        if (push->call > 0) {
            Call call = call_at(program, liveness, push, recursion->frame);
            is_hidden &= call.is_private || !is_watched;
            g_array_append_val(recursion->calls, call);
        }
    }
    liveness_free(liveness);
    return is_hidden && recursion->calls->len > 0 ? g_steal_pointer(&recursion) : NULL;
}

void recursion_free(Recursion *recursion) {
    if (recursion != NULL) {
        program_free(recursion->frame);
        g_array_unref(recursion->calls);
        g_free(recursion);
    }
}

static void add_descent(Program *program, const Call *call) {
    g_autoptr(GArray) assignments = g_array_new(false, false, sizeof(Assignment));
    for (guint i = 0; i < call->arguments->len; i++) {
        CallArgument argument = g_array_index(call->arguments, CallArgument, i);
        g_array_append_val(assignments, ((Assignment){argument.copy, argument.value}));
    }
    g_array_append_vals(assignments, call->push->assignments, call->push->assignment_count);
    Step step = *call->push;
    step.assignments = (const Assignment *)assignments->data;
    step.assignment_count = assignments->len;
    step.call = 0;
    program_add_step(program, &step);
}

/* The stack is the same before the pop as after the push. */
static void add_skip(Program *program, const Call *call, Term summary) {
    Effect effect = effect_new();
    for (guint i = 0; i < call->modified->len; i++) {
        VariableId id = g_array_index(call->modified, VariableId, i);
        effect_assign(&effect, program_term(program, id),
                      rewrite_add_twin(program, id, VARIABLE_INPUT, NO_ID));
    }
    for (uint32_t i = 0; i < call->push->assignment_count; i++) {
        Assignment pushed = call->push->assignments[i];
        effect_assign(&effect, program_term(program, pushed.variable), pushed.value);
    }
    g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < effect.assigned->len; i++) {
        Term variable = terms_at(effect.assigned, i);
        g_hash_table_insert(arguments, (gpointer)variable,
                            (gpointer)effect_apply(&effect, variable));
    }
    for (guint i = 0; i < call->arguments->len; i++) {
        CallArgument argument = g_array_index(call->arguments, CallArgument, i);
        g_hash_table_insert(arguments, (gpointer)program_term(program, argument.copy),
                            (gpointer)argument.value);
    }
    Step step = {.from = call->push->from,
                 .to = call->pop->to,
                 .guard = formula_substitute(summary, arguments),
                 .position = call->push->position};
    effect_take_step(&effect, program, call->pop);
    g_autofree Assignment *assignments = g_new(Assignment, effect.assigned->len);
    for (; step.assignment_count < effect.assigned->len; step.assignment_count++) {
        Term variable = terms_at(effect.assigned, step.assignment_count);
        assignments[step.assignment_count] =
            (Assignment){variable->symbol.variable, effect_apply(&effect, variable)};
    }
    step.assignments = assignments;
    program_add_step(program, &step);
    effect_clear(&effect);
}

static void add_check(Program *program, const Call *call, guint number, const GPtrArray *claims) {
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    Term fails = term_false();
    for (guint i = 0; i < claims->len; i++) {
        Variable input = {.name = CLAIM_NAME,
                          .sort = SORT_BOOLEAN,
                          .kind = VARIABLE_INPUT,
                          .low = number,
                          .high = i};
        Term holds = program_term(program, program_add_variable(program, &input));
        terms_append(conjuncts, term_equal(holds, terms_at(claims, i)));
        fails = term_or(fails, term_not(holds));
    }
    program_add_step(program, &(Step){.kind = STEP_FAIL,
                                      .from = call->pop->from,
                                      .guard = term_and(fails, terms_conjunction(conjuncts)),
                                      .message = "what a recursive call returns"});
}

/* The arguments of other calls mean something else before this one than within it. */
static bool is_claim(const Recursion *recursion, const Call *call, Term claim) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(claim, variables);
    bool is_fit = claim->sort == SORT_BOOLEAN && !term_reads_input(recursion->frame, claim);
    for (guint i = 0; is_fit && i < variables->len; i++) {
        VariableId id = terms_at(variables, i)->symbol.variable;
        is_fit = id < recursion->original->variables->len;
        for (guint j = 0; j < call->arguments->len; j++) {
            is_fit |= g_array_index(call->arguments, CallArgument, j).copy == id;
        }
        is_fit = is_fit && terms_at(variables, i) == program_term(recursion->frame, id);
    }
    return is_fit;
}

Program *recursion_remove(const Recursion *recursion, const GPtrArray *claims) {
    g_autoptr(Program) program = rewrite_begin(recursion->frame);
    for (StepId id = 0; id < recursion->original->steps->len; id++) {
        if (program_step(recursion->original, id)->call == 0) {
            program_add_step(program, program_step(recursion->original, id));
        }
    }
    for (guint i = 0; i < recursion->calls->len; i++) {
        const Call *call = recursion_call(recursion, i);
        Term summary = terms_conjunction(claims->pdata[i]);
        for (guint j = 0; j < ((GPtrArray *)claims->pdata[i])->len; j++) {
            if (!is_claim(recursion, call, terms_at(claims->pdata[i], j))) {
                return NULL;
            }
        }
        add_descent(program, call);
        if (call->pop != NULL) { /* else the call never returns */
            add_skip(program, call, summary);
            add_check(program, call, i, claims->pdata[i]);
        }
    }
    if (program_fault(program) != NULL) {
        return NULL;
    }
    program_seal(program);
    return g_steal_pointer(&program);
}

bool recursion_is_claim(const Program *program, Term variable, guint *call, guint *claim) {
    const Variable *declared = formula_declaration(program, variable);
    if (declared == NULL || declared->name != g_intern_static_string(CLAIM_NAME)) {
        return false;
    }
    *call = (guint)declared->low;
    *claim = (guint)declared->high;
    return true;
}
