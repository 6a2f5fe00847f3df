#include "shared/frontend/temporal.h"

#include "shared/frontend/formulas.h"
#include "shared/program/ltl.h"
#include "shared/program/queries.h"

#define ATOM_PREFIX "__facet_atom_"
#define ATOM_HOLDS "the atom holds" /* as in library/process.c */

enum { MAX_VISITS = 20000 };

char *temporal_source(const Task *task) {
    g_autoptr(GArray) atoms = task_atoms(task);
    if (atoms->len == 0) {
        return NULL;
    }
    GString *text = g_string_new("void __facet_watch(_Bool (*)(void));\n");
    for (guint i = 0; i < atoms->len; i++) {
        const Atom *atom = &g_array_index(atoms, Atom, i);
        g_autofree char *file = g_strescape(atom->position.file, NULL);
        /* The line and the indent make clang report a fault where the user wrote it. */
        g_string_append_printf(
            text, "static _Bool " ATOM_PREFIX "%u(void) { return (\n#line %u \"%s\"\n%*s%s); }\n",
            i, atom->position.line, file, (int)atom->position.column - 1, "", atom->text);
    }
    g_string_append(text, "void __facet_watch_atoms(void) {\n");
    for (guint i = 0; i < atoms->len; i++) {
        g_string_append_printf(text, "__facet_watch(" ATOM_PREFIX "%u);\n", i);
    }
    g_string_append(text, "}\n");
    return g_string_free(text, false);
}

typedef struct {
    const Program *program;
    GHashTable *objects; /* NULL, or a set that gets the objects which are read */
    unsigned visits;
    bool is_plain; /* no loop, call without a model, or write to what others see */
} Reader;

static gpointer object_of(const Program *program, VariableId variable) {
    return GINT_TO_POINTER(program_variable(program, variable)->object);
}

/* The condition under which a thread at this location comes to say that the atom holds. */
static Term holds_from(Reader *reader, LocationId at) {
    const Location *location = program_location(reader->program, at);
    reader->is_plain &= !location->is_in_loop && ++reader->visits < MAX_VISITS;
    Term holds = term_false();
    for (uint32_t i = 0; reader->is_plain && i < location->step_count; i++) {
        const Step *step = program_step(reader->program, location->first_step + i);
        for (uint32_t j = 0; j < step->write_count; j++) {
            reader->is_plain &=
                program_variable(reader->program, step->writes[j])->kind == VARIABLE_LOCAL;
        }
        if (step->violated == PROPERTY_LTL) {
            continue; /* where an atom is undefined, it is false */
        }
        for (uint32_t j = 0; reader->objects != NULL && j < step->read_count; j++) {
            g_hash_table_add(reader->objects, object_of(reader->program, step->reads[j]));
        }
        bool is_answer = step->kind == STEP_FAIL && g_strcmp0(step->message, ATOM_HOLDS) == 0;
        reader->is_plain &= is_answer || step->kind == STEP_MOVE;
        Term rest =
            step->kind == STEP_MOVE ? step_after(step, holds_from(reader, step->to)) : term_true();
        holds = term_or(holds, term_and(term_and(step->guard, step->defined), rest));
    }
    return holds;
}

static RoutineId routine_named(const Program *program, const char *name) {
    for (RoutineId id = 0; id < program->routines->len; id++) {
        if (g_strcmp0(program_routine(program, id)->name, name) == 0) {
            return id;
        }
    }
    return NO_ID;
}

/* NULL if the routine is not there, or is more than an expression over shared variables. */
static Term read_atom(Program *program, guint number, GHashTable *objects) {
    g_autofree char *name = g_strdup_printf(ATOM_PREFIX "%u", number);
    RoutineId routine = routine_named(program, name);
    Reader reader = {program, objects, 0, routine != NO_ID};
    Term atom = reader.is_plain ? holds_from(&reader, program_routine(program, routine)->entry)
                                : term_false();
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(atom, variables);
    for (guint i = 0; i < variables->len; i++) {
        Variable *variable =
            program_variable(program, ((Term)variables->pdata[i])->symbol.variable);
        reader.is_plain &= variable->kind == VARIABLE_SHARED;
        variable->role = ROLE_OBSERVED;
    }
    return reader.is_plain ? atom : NULL;
}

static void remove_watchers(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE &&
            g_str_has_prefix(program_routine(program, step->started)->name, ATOM_PREFIX)) {
            step->kind = STEP_MOVE;
            step->thread_id_length = step->argument_count = 0;
        }
    }
    program_seal(program);
}

/* The clock of ltl.h: each write to one of the objects turns it over. */
static Term add_clock(Program *program, GHashTable *objects) {
    Variable parity = {
        .name = "write_parity", .high = 1, .initial = term_integer(0), .role = ROLE_OBSERVED};
    VariableId clock = program_add_variable(program, &parity);
    Assignment tick = {clock, term_subtract(term_integer(1), program_term(program, clock))};
    g_hash_table_remove(objects, GINT_TO_POINTER(OBJECT_NONE));
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        bool ticks = false;
        for (uint32_t i = 0; i < step->write_count; i++) {
            ticks |= g_hash_table_contains(objects, object_of(program, step->writes[i]));
        }
        if (ticks) {
            g_autoptr(GArray) all = g_array_new(false, false, sizeof(Assignment));
            g_array_append_vals(all, step->assignments, step->assignment_count);
            g_array_append_val(all, tick);
            step->assignments = program_keep(program, all->data, all->len * sizeof(Assignment));
            step->assignment_count = all->len;
        }
    }
    return term_equal(program_term(program, clock), term_integer(1));
}

static bool has_next(const char *formula) {
    LtlFault fault;
    g_autoptr(Ltl) ltl = formula == NULL ? NULL : ltl_parse(formula, &fault);
    return ltl != NULL && ltl->has_next;
}

static bool attach_atoms(const Task *task, Program *program, GError **error) {
    g_autoptr(GArray) atoms = task_atoms(task);
    g_autofree Term *terms = g_new(Term, atoms->len + 1);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < atoms->len; i++) {
        terms[i] = read_atom(program, i, g_array_index(atoms, Atom, i).is_assumed ? NULL : objects);
        if (terms[i] == NULL) {
            Position position = g_array_index(atoms, Atom, i).position;
            g_set_error(
                error, INPUT_ERROR, 0,
                "%s:%u:%u: an atom must be an expression over a C program's globals, without "
                "side effects, inputs, loops or floating point",
                position.file, position.line, position.column);
            return false;
        }
    }
    uint32_t count = atoms->len;
    if (has_next(program->temporal.formula)) {
        terms[count++] = add_clock(program, objects);
    }
    program->temporal.atoms = program_keep(program, terms, count * sizeof(Term));
    program->temporal.atom_count = count;
    remove_watchers(program);
    return true;
}

bool temporal_attach(const Task *task, Program *program, GError **error) {
    program->temporal.fairness = task->fairness;
    program->temporal.formula = task_formula(task);
    for (guint i = 0; i < task->ending_functions->len; i++) {
        const char *name = task->ending_functions->pdata[i];
        if (routine_named(program, name) == NO_ID) {
            g_set_error(error, INPUT_ERROR, 0, "%s: thread-termination: no thread starts in '%s'",
                        (const char *)task->files->pdata[0], name);
            return false;
        }
        for (RoutineId id = 0; id < program->routines->len; id++) {
            Routine *routine = program_routine(program, id);
            routine->must_end |= g_strcmp0(routine->name, name) == 0;
        }
    }
    return attach_atoms(task, program, error);
}
