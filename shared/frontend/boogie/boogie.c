/* The Boogie front end: parse, check, then lower each procedure that a thread runs. */
#include "shared/frontend/boogie/lowering.h"
#include "shared/frontend/text_file.h"
#include "shared/frontend/translate.h"

#define ENTRY_NAME "ULTIMATE.start"

/* Up to this many unique constants of a type are compared in pairs. */
enum { MAX_PAIRWISE = 16 };

/* That the constants, all of one type, differ: in pairs, or by a map that numbers them. */
static Term all_differ(Lowering *lowering, const List *constants) {
    const Type *type = ((const Binder *)list_at(constants, 0))->type;
    List *facts = unit_list(lowering->unit, NULL);
    if (constants->len > 1 && type->kind != TYPE_INT && type->kind != TYPE_NAMED) {
        lowering->unmodelled = "unique constants that are neither integers nor uninterpreted";
        return term_true();
    }
    for (unsigned i = 0; i < constants->len; i++) {
        Term constant = lower_variable(lowering, list_at(constants, i));
        if (constants->len > MAX_PAIRWISE) {
            Term rank = term_select(lower_fixed_map(lowering, type->text), constant);
            g_ptr_array_add(facts, (void *)term_equal(rank, term_integer(i)));
            continue;
        }
        for (unsigned j = 0; j < i; j++) {
            Term other = lower_variable(lowering, list_at(constants, j));
            g_ptr_array_add(facts, (void *)term_not(term_equal(constant, other)));
        }
    }
    return term_all(facts->len, (const Term *)facts->pdata);
}

static void assume_uniqueness(Lowering *lowering) {
    Unit *unit = lowering->unit;
    GHashTable *by_type = unit_table(unit);
    List *groups = unit_list(unit, NULL);
    for (unsigned i = 0; i < unit->globals->len; i++) {
        Binder *global = list_at(unit->globals, i);
        List *group = g_hash_table_lookup(by_type, global->type->text);
        if (global->is_unique && group) {
            g_ptr_array_add(group, global);
        } else if (global->is_unique) {
            group = unit_list(unit, global, NULL);
            g_hash_table_insert(by_type, (void *)global->type->text, group);
            g_ptr_array_add(groups, group);
        }
    }
    for (unsigned i = 0; i < groups->len; i++) {
        const List *group = list_at(groups, i);
        Position position = ((const Binder *)list_at(group, 0))->position;
        step_advance(lowering, (Step){.guard = all_differ(lowering, group), .position = position});
    }
}

static void assume_at_start(Lowering *lowering, const Expression *fact) {
    step_advance(lowering,
                 (Step){.guard = lower_expression(lowering, fact), .position = fact->position});
}

static void assume_declared_facts(Lowering *lowering) {
    const Unit *unit = lowering->unit;
    assume_uniqueness(lowering);
    for (unsigned i = 0; i < unit->axioms->len; i++) {
        assume_at_start(lowering, list_at(unit->axioms, i));
    }
    for (unsigned i = 0; i < unit->globals->len; i++) {
        const Binder *global = list_at(unit->globals, i);
        if (global->where) {
            assume_at_start(lowering, global->where);
        }
    }
}

static const VariableId *kept_variables(Lowering *lowering, const List *binders) {
    g_autofree VariableId *variables = g_new(VariableId, binders->len);
    for (unsigned i = 0; i < binders->len; i++) {
        variables[i] = lower_variable(lowering, list_at(binders, i))->symbol.variable;
    }
    return program_keep(lowering->program, variables, binders->len * sizeof *variables);
}

static void lower_routine(Lowering *lowering, RoutineId id) {
    const Procedure *procedure = list_at(lowering->started, id);
    Node *entry = node_new(lowering);
    lowering->routine = id;
    lowering->locals = unit_table(lowering->unit);
    lowering->here = entry;
    Routine routine = {.name = procedure->name};
    if (id == 0) {
        assume_declared_facts(lowering);
    } else {
        routine.parameters = kept_variables(lowering, procedure->parameters);
        routine.parameter_count = procedure->parameters->len;
        routine.results = kept_variables(lowering, procedure->results);
        routine.result_count = procedure->results->len;
    }
    lower_thread(lowering, procedure);
    step_advance(lowering, (Step){.position = procedure->position});
    routine.entry = graph_emit(lowering, entry, lowering->here);
    *program_routine(lowering->program, id) = routine;
}

static const Procedure *find_entry(Unit *unit, const char *file) {
    for (unsigned i = 0; i < unit->procedures->len; i++) {
        const Procedure *procedure = list_at(unit->procedures, i);
        if (g_str_equal(procedure->name, ENTRY_NAME) && procedure->implementations->len > 0) {
            return procedure;
        }
    }
    boogie_refuse(unit, (Position){file, 1, 1}, "there is no procedure " ENTRY_NAME " with a body");
}

static int compare_keys(const void *left, const void *right) {
    return (int)GPOINTER_TO_UINT(left) - (int)GPOINTER_TO_UINT(right);
}

static void lower_unit(Unit *unit, const Procedure *entry, Program *program) {
    Lowering lowering = {
        .unit = unit,
        .program = program,
        .shared = unit_table(unit),
        .stand_ins = unit_table(unit),
        .in_progress = unit_table(unit),
        .routines = unit_table(unit),
        .started = unit_list(unit, NULL),
        .thread_types = unit_table(unit),
        .assignments = unit_own(unit, g_tree_new(compare_keys), (GDestroyNotify)g_tree_unref),
        .notes =
            unit_own(unit, g_array_new(false, false, sizeof(Note)), (GDestroyNotify)g_array_unref),
    };
    lowering_add_routine(&lowering, entry);
    for (RoutineId id = 0; id < lowering.started->len; id++) {
        lower_routine(&lowering, id);
    }
}

static bool read_into(Program *program, Unit *unit, const GPtrArray *files) {
    if (setjmp(unit->refusal)) {
        return false;
    }
    for (unsigned i = 0; i < files->len; i++) {
        char *text = text_file_read(list_at(files, i), &unit->error);
        if (!text) {
            return false;
        }
        boogie_read_text(unit, g_intern_string(list_at(files, i)), unit_own(unit, text, g_free));
    }
    boogie_check(unit);
    lower_unit(unit, find_entry(unit, list_at(files, 0)), program);
    return true;
}

Program *translate_boogie(const Task *task, GError **error) {
    /* Statements are atomic, integers unbounded, and there are no pointers: nothing else can fail.
     */
    Program *program = program_new(
        task->properties & (PROPERTY_UNREACH_CALL | PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS));
    Unit *unit = unit_new();
    if (read_into(program, unit, task->files)) {
        program_seal(program);
    } else {
        g_propagate_error(error, g_steal_pointer(&unit->error));
        g_clear_pointer(&program, program_free);
    }
    unit_free(unit);
    return program;
}
