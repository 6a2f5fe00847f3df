#include "shared/run/lasso.h"

#include "shared/program/ltl.h"
#include "shared/program/ranges.h"
#include "shared/run/round.h"
#include "shared/run/trap.h"
#include "shared/solver/solver.h"

enum { EFFORT_MS = 2000 };

struct Lasso {
    const Program *program;
    const Schedule *schedule;
    uint32_t position;
    bool has_stopped;
    const char *fault;  /* the first */
    GHashTable *ids;    /* ThreadName -> GPtrArray of constants */
    GPtrArray *letters; /* Term: the atoms, position by position */
    Round *round;       /* NULL during the stem */
    /* For each position of the loop outside atomic sections, round_may_move of each thread that was
     * there before the loop. */
    GPtrArray *chances;
    guint old_thread_count;
    Solver *solver;
    GHashTable *proved; /* Term -> whether it follows from the premise */
};

Lasso *lasso_new(const Program *program, const Schedule *schedule) {
    Lasso *lasso = g_new(Lasso, 1);
    *lasso =
        (Lasso){.program = program,
                .schedule = schedule,
                .ids = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                .letters = g_ptr_array_new(),
                .chances = g_ptr_array_new(),
                .solver = solver_new(EFFORT_MS),
                .proved = g_hash_table_new(NULL, NULL)};
    solver_ask_only_z3(lasso->solver);
    solver_set_manner(lasso->solver, SOLVER_REWRITING);
    g_hash_table_insert(lasso->ids, GUINT_TO_POINTER(THREAD_MAIN), g_ptr_array_new());
    return lasso;
}

void lasso_free(Lasso *lasso) {
    g_hash_table_unref(lasso->ids);
    g_ptr_array_unref(lasso->letters);
    g_ptr_array_unref(lasso->chances);
    round_free(lasso->round);
    solver_free(lasso->solver);
    g_hash_table_unref(lasso->proved);
    g_free(lasso);
}

static bool require(Lasso *lasso, bool condition, const char *fault) {
    if (!condition && lasso->fault == NULL) {
        lasso->fault = fault;
    }
    return lasso->fault == NULL;
}

static Term constant_of(Lasso *lasso, const Machine *machine, ThreadName thread, Term term) {
    Number value = 0;
    require(lasso, machine_evaluate(machine, thread, term, &value), "a value cannot be computed");
    return term->sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
}

static bool is_of_the_state(const Machine *machine, Term variable) {
    const Program *program = machine->program;
    Symbol symbol = variable->symbol;
    if (symbol.variable >= program->variables->len || symbol.version != 0) {
        return false;
    }
    const Variable *declared = program_variable(program, symbol.variable);
    const Thread *owner = machine_thread(machine, symbol.owner);
    return declared->sort == variable->sort &&
           (owner == NULL
                ? declared->kind == VARIABLE_SHARED && symbol.owner == THREAD_NONE
                : declared->kind == VARIABLE_LOCAL &&
                      declared->routine == program_location(program, owner->location)->routine);
}

static Value read_owned(Term variable, void *machine) {
    return machine_read(machine, machine_thread(machine, variable->symbol.owner),
                        variable->symbol.variable);
}

static bool is_formula_of_the_state(const Machine *machine, Term formula) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(formula, variables);
    for (guint i = 0; i < variables->len; i++) {
        if (!is_of_the_state(machine, variables->pdata[i])) {
            return false;
        }
    }
    return formula->sort == SORT_BOOLEAN;
}

static bool is_in_set(Machine *machine, Term recurrent) {
    if (!is_formula_of_the_state(machine, recurrent)) {
        return false;
    }
    Evaluator *evaluator = evaluator_new(read_owned, machine);
    Value value = evaluator_run(evaluator, recurrent);
    evaluator_free(evaluator);
    value_release(value);
    return value.precision == VALUE_EXACT && value.number != 0;
}

static void start_round(Lasso *lasso, Machine *machine) {
    if (!require(lasso, is_in_set(machine, lasso->schedule->recurrent),
                 "the stem does not end in the recurrent set")) {
        return;
    }
    lasso->round = round_new(lasso->program, lasso->schedule->recurrent);
    g_autoptr(GPtrArray) threads = machine_threads(machine);
    for (guint i = 0; i < threads->len; i++) {
        const Thread *thread = threads->pdata[i];
        round_add_thread(lasso->round, thread->name, thread->location,
                         g_hash_table_lookup(lasso->ids, GUINT_TO_POINTER(thread->name)));
    }
    lasso->old_thread_count = threads->len;
}

static void observe_state(Lasso *lasso, Machine *machine) {
    if (lasso->position++ == lasso->schedule->loop_start) {
        start_round(lasso, machine);
    }
    const Round *round = lasso->round;
    const Temporal *temporal = &lasso->program->temporal;
    for (uint32_t i = 0; i < temporal->atom_count; i++) {
        Term atom = temporal->atoms[i];
        g_ptr_array_add(lasso->letters,
                        (gpointer)(round != NULL ? round_value(round, atom)
                                                 : constant_of(lasso, machine, THREAD_MAIN, atom)));
    }
    bool counts = temporal->fairness != FAIRNESS_NONE && machine->atomic_count == 0;
    for (guint i = 0; counts && i < lasso->old_thread_count; i++) {
        g_ptr_array_add(lasso->chances, (gpointer)round_may_move(round, round_thread_at(round, i)));
    }
}

/* Returns the name of the new thread. */
static ThreadName observe_create(Lasso *lasso, const Machine *machine, const Move *move) {
    const Step *step = program_step(lasso->program, move->step);
    gpointer occurrence = g_hash_table_lookup(machine_thread(machine, move->thread)->creations,
                                              GUINT_TO_POINTER(step->id));
    ThreadName child =
        thread_name((ThreadOrigin){move->thread, step->id, GPOINTER_TO_UINT(occurrence)});
    GPtrArray *id = g_ptr_array_new();
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        g_ptr_array_add(id,
                        (gpointer)constant_of(lasso, machine, move->thread, step->thread_id[i]));
    }
    g_hash_table_insert(lasso->ids, GUINT_TO_POINTER(child), id);
    return child;
}

void lasso_observe(Lasso *lasso, Machine *machine, const Move *move) {
    const Step *step = program_step(lasso->program, move->step);
    if (!require(lasso, !step_is_probe(step), "a lasso has a probe") ||
        !require(lasso, !lasso->has_stopped, "the run goes on after its end")) {
        return;
    }
    observe_state(lasso, machine);
    lasso->has_stopped = program_location(lasso->program, step->to)->kind == LOCATION_STOPPED;
    ThreadName child =
        step->kind == STEP_CREATE ? observe_create(lasso, machine, move) : THREAD_NONE;
    if (lasso->round != NULL &&
        require(lasso, !step->is_spurious, "the loop has a spurious step")) {
        round_take(lasso->round, lasso->schedule, move, child);
        require(lasso, !term_is_false(lasso->round->condition), "the loop cannot be repeated");
    }
}

static SolverAnswer ask(Lasso *lasso, Term doubt) {
    solver_push(lasso->solver);
    solver_assert(lasso->solver, term_and(doubt, program_ranges(lasso->program, doubt)));
    SolverAnswer answer = solver_check(lasso->solver, 0, NULL);
    solver_pop(lasso->solver);
    return answer;
}

/* Whether the formula holds in every round. */
static bool is_certain(Lasso *lasso, Term formula) {
    if (term_is_constant(formula)) {
        return term_is_true(formula);
    }
    if (!g_hash_table_contains(lasso->proved, formula)) {
        Term doubt = term_and(lasso->round->premise, term_not(formula));
        g_hash_table_insert(lasso->proved, (gpointer)formula,
                            GUINT_TO_POINTER(ask(lasso, doubt) == SOLVER_UNSAT));
    }
    return g_hash_table_lookup(lasso->proved, formula) != NULL;
}

/* Z3's effort on one question differs between processes, so its giving up is told apart. */
static void require_return(Lasso *lasso, Term set, Term comes_back) {
    Term doubt = term_and(set, term_not(comes_back));
    SolverAnswer answer =
        lasso->fault != NULL || term_is_false(doubt) ? SOLVER_UNSAT : ask(lasso, doubt);
    require(lasso, answer != SOLVER_UNKNOWN, "Z3 cannot tell whether the set is recurrent");
    require(lasso, answer != SOLVER_SAT, "the set is not recurrent");
}

static bool is_treated_fairly(Lasso *lasso, guint thread) {
    bool is_ever_disabled = lasso->chances->len == 0;
    bool is_always_disabled = true;
    if (round_thread_at(lasso->round, thread)->has_moved) {
        return true;
    }
    for (guint i = thread; i < lasso->chances->len; i += lasso->old_thread_count) {
        bool is_disabled = is_certain(lasso, term_not(lasso->chances->pdata[i]));
        is_ever_disabled |= is_disabled;
        is_always_disabled &= is_disabled;
    }
    return lasso->program->temporal.fairness == FAIRNESS_WEAK ? is_ever_disabled
                                                              : is_always_disabled;
}

static void judge_loop(Lasso *lasso) {
    const Program *program = lasso->program;
    const Round *round = lasso->round;
    bool has_culprit = !(program->properties & PROPERTY_THREAD_TERMINATION);
    require(lasso, !lasso->has_stopped, "the loop ends the run");
    for (guint i = 0; i < round->threads->len; i++) {
        const RoundThread *thread = round_thread_at(round, i);
        const Location *location = program_location(program, thread->location);
        if (thread->start == NO_ID) {
            require(lasso,
                    program->temporal.fairness == FAIRNESS_NONE &&
                        location->kind != LOCATION_ATOMIC,
                    "the loop leaves new threads behind");
        } else {
            require(lasso, thread->location == thread->start, "a thread does not come back");
            require(lasso, is_treated_fairly(lasso, i), "the loop is not fair");
            has_culprit |=
                thread->has_moved && program_routine(program, location->routine)->must_end;
        }
    }
    require(lasso, has_culprit, "no thread that must end moves in the loop");
    Term comes_back = round_value(round, lasso->schedule->recurrent);
    require_return(lasso, round->premise, term_and(round->condition, comes_back));
}

static Term owned_by_main(Term variable, void *program) {
    Symbol symbol = variable->symbol;
    bool is_local = symbol.variable < ((const Program *)program)->variables->len &&
                    program_variable(program, symbol.variable)->kind == VARIABLE_LOCAL;
    /* What has an owner already is made no part of the state. */
    symbol.version |= symbol.owner != THREAD_NONE;
    symbol.owner = is_local ? THREAD_MAIN : THREAD_NONE;
    return term_variable(symbol, variable->sort);
}

/* One thread alone is treated fairly. */
static void judge_trap(Lasso *lasso, const Machine *machine) {
    const Program *program = lasso->program;
    const Schedule *schedule = lasso->schedule;
    const RoundThread *thread = round_thread_at(lasso->round, 0);
    require(
        lasso,
        lasso->old_thread_count == 1 && thread->name == THREAD_MAIN &&
            program->temporal.formula == NULL &&
            (program->properties == PROPERTY_TERMINATION || program_routine(program, 0)->must_end),
        "a trap is only for the termination of a lone thread");
    bool has_start = false;
    for (guint i = 0; i < schedule->trap->len; i++) {
        Snare snare = g_array_index(schedule->trap, Snare, i);
        Term set = term_substitute(snare.formula, owned_by_main, (void *)program);
        require(lasso,
                snare.location < program->locations->len && is_formula_of_the_state(machine, set),
                "the trap is malformed");
        has_start |= snare.location == thread->start && set == schedule->recurrent;
    }
    require(lasso, has_start, "the stem does not end in the trap");
    for (guint i = 0; lasso->fault == NULL && i < schedule->trap->len; i++) {
        Snare snare = g_array_index(schedule->trap, Snare, i);
        require_return(lasso, snare.formula, trap_leads_back(program, schedule, snare.location));
    }
}

static void judge_end(Lasso *lasso) {
    require(lasso, (lasso->program->properties & PROPERTY_LTL) != 0, "the loop is empty");
    for (guint i = 0; !lasso->has_stopped && i < lasso->round->threads->len; i++) {
        const RoundThread *thread = round_thread_at(lasso->round, i);
        require(lasso, is_certain(lasso, round_is_at_rest(lasso->round, thread)),
                "the run has not ended");
    }
}

static bool has_value(void *context, size_t position, uint32_t atom, bool value) {
    Lasso *lasso = context;
    Term letter = lasso->letters->pdata[position * lasso->program->temporal.atom_count + atom];
    return is_certain(lasso, value ? letter : term_not(letter));
}

static bool satisfies_formula(Lasso *lasso) {
    const Temporal *temporal = &lasso->program->temporal;
    LtlFault fault;
    g_autoptr(Ltl) ltl = ltl_parse(temporal->formula, &fault);
    return ltl != NULL && ltl_atom_count(ltl) == temporal->atom_count &&
           ltl_holds(ltl, lasso->position, lasso->schedule->loop_start, has_value, lasso);
}

const char *lasso_fault(Lasso *lasso, Machine *machine) {
    bool has_loop = lasso->round != NULL;
    if (!has_loop && lasso->fault == NULL) {
        observe_state(lasso, machine);
    }
    if (!require(lasso, lasso->round != NULL, "the loop starts after the last move") ||
        !require(lasso, (lasso->program->properties & PROPERTIES_LIVENESS) != 0,
                 "no property is about infinite runs")) {
        return lasso->fault;
    }
    if (has_loop && lasso->schedule->trap->len > 0) {
        judge_trap(lasso, machine);
    } else {
        (has_loop ? judge_loop : judge_end)(lasso);
    }
    if (lasso->fault == NULL && lasso->program->temporal.formula != NULL) {
        require(lasso, satisfies_formula(lasso),
                "the run keeps the formula or breaks a constraint");
    }
    return lasso->fault;
}
