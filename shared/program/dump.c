/* Programs as text. */
#include "shared/program/program.h"

static const char *or_blank(const char *text) { return text != NULL ? text : ""; }

static void name_symbol(GString *text, Symbol symbol, const void *context) {
    const Program *program = context;
    const char *name = symbol.variable < program->variables->len
                           ? program_variable(program, symbol.variable)->name
                           : NULL;
    if (name != NULL) {
        g_string_append(text, name);
    } else {
        g_string_append_printf(text, "#%u", symbol.variable);
    }
    if (symbol.owner != THREAD_NONE) {
        g_string_append_printf(text, "@%u", symbol.owner);
    }
    if (symbol.version != 0) {
        g_string_append_printf(text, "'%u", symbol.version);
    }
}

void program_print_term(GString *text, const Program *program, Term term) {
    term_print(text, term, name_symbol, program);
}

/* Names are not unique, so a dump shows numbers too. */
static void name_uniquely(GString *text, Symbol symbol, const void *context) {
    g_string_append_printf(
        text, "%s#%u", or_blank(program_variable(context, symbol.variable)->name), symbol.variable);
}

typedef struct {
    const Program *program;
    GString *text;
} Dump;

static void dump_term(const Dump *dump, const char *before, Term term) {
    g_string_append(dump->text, before);
    term_print(dump->text, term, name_uniquely, dump->program);
}

static void dump_terms(const Dump *dump, const char *before, const Term *terms, uint32_t count) {
    g_string_append_printf(dump->text, "%s(", before);
    for (uint32_t i = 0; i < count; i++) {
        dump_term(dump, i > 0 ? ", " : "", terms[i]);
    }
    g_string_append_c(dump->text, ')');
}

static void dump_names(const Dump *dump, const char *before, const VariableId *ids,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        dump_term(dump, i > 0 ? ", " : before, program_term(dump->program, ids[i]));
    }
}

static void dump_variable(const Dump *dump, VariableId id) {
    static const char *const kinds[] = {"shared ", "  local ", "input ", "guess ", "fresh "};
    const Variable *variable = program_variable(dump->program, id);
    bool is_integer = sort_leaf(variable->sort) == SORT_INTEGER;
    dump_names(dump, kinds[variable->kind], &id, 1);
    g_string_append(dump->text, is_integer ? ": int" : ": bool");
    for (unsigned i = 0; i < sort_dimensions(variable->sort); i++) {
        g_string_append(dump->text, "[]");
    }
    if (is_integer && (variable->low != NUMBER_MIN || variable->high != NUMBER_MAX)) {
        g_string_append_printf(dump->text, " in %s..%s",
                               variable->low == NUMBER_MIN ? "" : number_text(variable->low).text,
                               variable->high == NUMBER_MAX ? ""
                                                            : number_text(variable->high).text);
    }
    if (variable->initial != NULL) {
        dump_term(dump, " = ", variable->initial);
    }
    if (variable->role == ROLE_OBSERVED) {
        g_string_append(dump->text, ", observed");
    } else if (variable->role != ROLE_NONE) {
        g_string_append_printf(dump->text, ", %s of object %d",
                               variable->role == ROLE_POINTER ? "pointer" : "life",
                               variable->object);
    }
    g_string_append_c(dump->text, '\n');
}

static void dump_action(const Dump *dump, const Step *step) {
    const Access *access = &step->access;
    switch (step->kind) {
    case STEP_MOVE: break;
    case STEP_CREATE:
        g_string_append_printf(dump->text, " create routine %u", step->started);
        dump_terms(dump, "", step->arguments, step->argument_count);
        dump_terms(dump, " as ", step->thread_id, step->thread_id_length);
        break;
    case STEP_JOIN:
        dump_terms(dump, " join ", step->thread_id, step->thread_id_length);
        dump_names(dump, " into ", step->results, step->result_count);
        break;
    case STEP_FAIL:
        g_string_append(dump->text, step->violated == 0 ? " unsupported" : " fail");
        for (PropertySet rest = step->violated; rest != 0; rest &= rest - 1) {
            g_string_append_printf(dump->text, " %s", property_name((Property)(rest & -rest)));
        }
        break;
    case STEP_ACCESS:
        g_string_append_printf(dump->text, " %s%s region %u", access->is_atomic ? "atomic " : "",
                               access->is_write ? "write" : "read", access->region);
        dump_terms(dump, " ", (Term[]){access->object, access->offset, access->size}, 3);
        break;
    case STEP_BLOCKED: g_string_append(dump->text, " blocked"); break;
    }
}

static void dump_step(const Dump *dump, const Step *step) {
    g_string_append_printf(dump->text, "    s%u", step->id);
    if (!step_is_probe(step)) {
        g_string_append_printf(dump->text, " -> L%u%s", step->to,
                               step->is_spurious ? " spurious" : "");
    }
    dump_action(dump, step);
    if (!term_is_true(step->guard)) {
        dump_term(dump, " when ", step->guard);
    }
    if (!term_is_true(step->defined)) {
        dump_term(dump, " defined if ", step->defined);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        dump_names(dump, i > 0 ? "; " : " do ", &step->assignments[i].variable, 1);
        dump_term(dump, " := ", step->assignments[i].value);
    }
    if (step->position.line != 0 || step->message != NULL) {
        g_string_append_printf(dump->text, "  // line %u %s", step->position.line,
                               or_blank(step->message));
    }
    g_string_append_c(dump->text, '\n');
}

static void dump_location(const Dump *dump, LocationId id) {
    static const char *const kinds[] = {"", " atomic", " finished", " stopped"};
    const Location *location = program_location(dump->program, id);
    g_string_append_printf(dump->text, "  L%u%s%s:\n", id, kinds[location->kind],
                           location->is_loop_head ? " loop" : "");
    for (uint32_t i = 0; i < location->step_count; i++) {
        dump_step(dump, program_step(dump->program, location->first_step + i));
    }
}

static void dump_routine(const Dump *dump, RoutineId id) {
    const Program *program = dump->program;
    const Routine *routine = program_routine(program, id);
    g_string_append_printf(dump->text, "routine %u %s%s from L%u", id, or_blank(routine->name),
                           routine->is_single ? " single" : "", routine->entry);
    dump_names(dump, " takes ", routine->parameters, routine->parameter_count);
    dump_names(dump, " returns ", routine->results, routine->result_count);
    g_string_append_c(dump->text, '\n');
    for (VariableId local = 0; local < program->variables->len; local++) {
        const Variable *variable = program_variable(program, local);
        if (variable->kind == VARIABLE_LOCAL && variable->routine == id) {
            dump_variable(dump, local);
        }
    }
    for (LocationId location = 0; location < program->locations->len; location++) {
        if (program_location(program, location)->routine == id) {
            dump_location(dump, location);
        }
    }
}

void program_dump(const Program *program, FILE *file) {
    g_autoptr(GString) text = g_string_new(NULL);
    Dump dump = {program, text};
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (program_variable(program, id)->kind != VARIABLE_LOCAL) {
            dump_variable(&dump, id);
        }
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        dump_routine(&dump, id);
    }
    (void)fputs(text->str, file);
}
