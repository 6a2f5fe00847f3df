#include "shared/simplify/path.h"

#include "shared/simplify/edit.h"

struct Link {
    const Link *previous;
    uint32_t length; /* of the trail up to and with this link */
    Term guard, defined;
    const Note *notes;
    uint32_t note_count;
};

static void *keep(Paths *paths, const void *bytes, size_t size) {
    void *copy = g_memdup2(bytes, size);
    if (copy != NULL) {
        g_ptr_array_add(paths->memory, copy);
    }
    return copy;
}

static uint32_t length_of(const Link *trail) { return trail == NULL ? 0 : trail->length; }

static const Link *add_link(Paths *paths, Link link) {
    link.length = length_of(link.previous) + 1;
    return keep(paths, &link, sizeof link);
}

static int compare_targets(const void *left, const void *right) {
    VariableId first = ((const Assignment *)left)->variable;
    VariableId second = ((const Assignment *)right)->variable;
    return (first > second) - (first < second);
}

Term path_value(const Path *path, VariableId variable) {
    const Assignment *found = path->value_count == 0
                                  ? NULL
                                  : bsearch(&(Assignment){variable, NULL}, path->values,
                                            path->value_count, sizeof(Assignment), compare_targets);
    return found != NULL ? found->value : NULL;
}

static Term value_at_end(Term variable, void *path) {
    return path_value(path, variable->symbol.variable);
}

Term path_read(const Path *path, Term term) {
    return term_substitute(term, value_at_end, (void *)path);
}

/* Reads a step's terms at the end of a path. */
typedef struct {
    const Paths *paths;
    const Path *path;
    const Step *step;
    Term *inputs; /* NULL, or by index in the step's reads */
} Reading;

static Term read_variable(Term variable, void *context) {
    const Reading *reading = context;
    VariableId id = variable->symbol.variable;
    if (reading->inputs != NULL &&
        variable_is_input(program_variable(reading->paths->program, id))) {
        return reading->inputs[find_id(reading->step->reads, reading->step->read_count, id)];
    }
    return path_value(reading->path, id);
}

static bool is_known(VariableId variable, const void *context) {
    const Reading *reading = context;
    const Step *step = reading->step;
    return is_shared(reading->paths->program, variable) || step_reads(step, variable) ||
           liveness_has(reading->paths->liveness, step->from, variable);
}

/* Each step chooses its inputs anew, so a second step that has some gets copies. */
static Term *copy_inputs(Program *program, const Step *step) {
    Term *copies = g_new0(Term, step->read_count);
    for (uint32_t i = 0; i < step->read_count; i++) {
        Variable variable = *program_variable(program, step->reads[i]);
        if (variable_is_input(&variable)) {
            copies[i] = program_term(program, program_add_variable(program, &variable));
        }
    }
    return copies;
}

static Step read_at_root(Paths *paths, const Path *path, const Step *step) {
    Step copy = *step;
    copy.assignments = keep(paths, step->assignments, step->assignment_count * sizeof(Assignment));
    copy.notes = keep(paths, step->notes, step->note_count * sizeof(Note));
    copy.thread_id = keep(paths, step->thread_id, step->thread_id_length * sizeof(Term));
    copy.arguments = keep(paths, step->arguments, step->argument_count * sizeof(Term));
    bool needs_copies = path->has_input && step_reads_input(paths->program, step);
    g_autofree Term *inputs = needs_copies ? copy_inputs(paths->program, step) : NULL;
    Reading reading = {paths, path, step, inputs};
    step_censor_notes(&copy, is_known, &reading);
    if (path->value_count > 0 || needs_copies) {
        step_substitute(&copy, read_variable, &reading);
    }
    return copy;
}

static bool matters_after(const Paths *paths, const Step *step, Assignment assignment) {
    const Variable *variable = program_variable(paths->program, assignment.variable);
    if (assignment.value->kind == TERM_VARIABLE &&
        assignment.value->symbol.variable == assignment.variable) {
        return false;
    }
    if (step_is_probe(step)) {
        return (step->violated & PROPERTY_VALID_MEMTRACK) != 0 && variable->role != ROLE_NONE;
    }
    return variable->kind == VARIABLE_SHARED || variable->role != ROLE_NONE ||
           liveness_has(paths->liveness, step->to, assignment.variable);
}

static void add_value(Path *path, Assignment assignment) {
    path->values[path->value_count++] = assignment;
    path->depth = MAX(path->depth, assignment.value->depth);
}

static void compose_values(const Paths *paths, const Path *path, Step *composed, Path *longer) {
    if (composed->assignment_count > 1) {
        qsort(step_assignments(composed), composed->assignment_count, sizeof(Assignment),
              compare_targets);
    }
    longer->values = g_new(Assignment, path->value_count + composed->assignment_count);
    longer->value_count = 0;
    for (uint32_t old = 0, new = 0; old < path->value_count || new < composed->assignment_count;) {
        VariableId of_old = old < path->value_count ? path->values[old].variable : NO_ID;
        VariableId of_new =
            new < composed->assignment_count ? composed->assignments[new].variable : NO_ID;
        Assignment next = of_new <= of_old ? composed->assignments[new] : path->values[old];
        old += of_old <= of_new;
        new += of_new <= of_old;
        if (matters_after(paths, composed, next)) {
            add_value(longer, next);
        }
    }
}

/* The conjunction of the guards, or of `defined`, in the links after `base`. */
static Term conjoin(const Link *trail, const Link *base, bool of_guards) {
    g_autofree Term *terms = g_new(Term, length_of(trail) - length_of(base));
    size_t count = 0;
    for (; trail != base; trail = trail->previous) {
        terms[count] = of_guards ? trail->guard : trail->defined;
        count += !term_is_true(terms[count]);
    }
    return term_all(count, terms);
}

/* Only a few links back, which is where the same test was most likely made before. */
static Term guard_given(const Link *trail, Term guard) {
    enum { LINKS_SEARCHED = 16 };
    for (unsigned i = 0; i < LINKS_SEARCHED && trail != NULL && !term_is_constant(guard); i++) {
        if (trail->guard == guard) {
            return term_true();
        }
        guard = trail->guard == term_not(guard) ? term_false() : guard;
        trail = trail->previous;
    }
    return guard;
}

bool path_extend(Paths *paths, const Path *path, const Step *step, Path *longer, Step *composed) {
    *composed = read_at_root(paths, path, step);
    composed->guard = guard_given(path->trail, composed->guard);
    if (step_is_impossible(composed)) {
        return false;
    }
    *longer = *path;
    bool has_guess = step_reads_kind(paths->program, step, VARIABLE_GUESS);
    if (has_guess || composed->note_count > 0 || !term_is_true(composed->guard) ||
        !term_is_true(composed->defined)) {
        longer->trail = add_link(paths, (Link){.previous = path->trail,
                                               .guard = composed->guard,
                                               .defined = composed->defined,
                                               .notes = composed->notes,
                                               .note_count = composed->note_count});
    }
    longer->guess = has_guess ? longer->trail : path->guess;
    longer->note_count += composed->note_count;
    longer->has_input |= step_reads_input(paths->program, step);
    longer->is_spurious |= step->is_spurious;
    longer->position = path->position.line == 0 ? step->position : path->position;
    if (step->kind == STEP_CREATE) {
        longer->create = keep(paths, composed, sizeof *composed);
    }
    compose_values(paths, path, composed, longer);
    return true;
}

static const Link *common_trail(const Link *first, const Link *second) {
    while (first != second) {
        if (length_of(first) >= length_of(second)) {
            first = first->previous;
        } else {
            second = second->previous;
        }
    }
    return first;
}

uint32_t path_common_length(const Path *first, const Path *second) {
    return length_of(common_trail(first->trail, second->trail));
}

/* The earliest guard after `base` that is not true. */
static Term first_guard(const Link *trail, const Link *base) {
    Term guard = term_true();
    for (; trail != base; trail = trail->previous) {
        guard = term_is_true(trail->guard) ? guard : trail->guard;
    }
    return guard;
}

static bool are_exclusive(Term first, Term second) {
    return first == term_not(second) || term_is_false(term_and(first, second));
}

/* Writes the notes after `base`, each only under `condition`, so that they end before `end`.
 * Returns where they start. */
static Note *gather_notes(const Link *trail, const Link *base, Term condition, Note *end) {
    for (; trail != base; trail = trail->previous) {
        for (uint32_t i = trail->note_count; i-- > 0;) {
            *--end = trail->notes[i];
            end->condition = term_and(condition, end->condition);
        }
    }
    return end;
}

static void unite_values(const Program *program, const Path *first, const Path *second, Term choice,
                         Path *both) {
    both->values = g_new(Assignment, first->value_count + second->value_count);
    both->value_count = 0;
    for (uint32_t i = 0, j = 0; i < first->value_count || j < second->value_count;) {
        VariableId of_first = i < first->value_count ? first->values[i].variable : NO_ID;
        VariableId of_second = j < second->value_count ? second->values[j].variable : NO_ID;
        VariableId id = MIN(of_first, of_second);
        Term then = of_first == id ? first->values[i++].value : program_term(program, id);
        Term otherwise = of_second == id ? second->values[j++].value : program_term(program, id);
        add_value(both, (Assignment){id, term_choice(choice, then, otherwise)});
    }
}

bool path_unite(Paths *paths, const Path *first, const Path *second, Path *both) {
    const Link *base = common_trail(first->trail, second->trail);
    Term guards[] = {conjoin(first->trail, base, true), conjoin(second->trail, base, true)};
    Term choice = first_guard(first->trail, base);
    if (!are_exclusive(choice, first_guard(second->trail, base))) {
        choice = guards[0];
        if (!are_exclusive(guards[0], guards[1])) {
            return false;
        }
    }
    uint32_t room = first->note_count + second->note_count;
    g_autofree Note *notes = g_new(Note, room + 1);
    Note *middle = gather_notes(second->trail, base, term_not(choice), notes + room);
    Note *start = gather_notes(first->trail, base, choice, middle);
    Link link = {.previous = base, .note_count = (uint32_t)(notes + room - start)};
    link.notes = keep(paths, start, link.note_count * sizeof(Note));
    link.guard = guards[0] == term_not(guards[1]) ? term_true() : term_or(guards[0], guards[1]);
    link.defined = term_choice(choice, conjoin(first->trail, base, false),
                               conjoin(second->trail, base, false));
    *both = *first;
    both->trail = add_link(paths, link);
    both->note_count += (uint32_t)(notes + room - middle);
    both->depth = MAX(MAX(first->depth, second->depth), link.guard->depth);
    both->has_input |= second->has_input;
    both->position = second->phase > first->phase ? second->position : first->position;
    both->phase = MAX(first->phase, second->phase);
    both->has_written |= second->has_written;
    both->has_observed |= second->has_observed;
    both->has_let_go |= second->has_let_go;
    unite_values(paths->program, first, second, choice, both);
    return true;
}

bool path_is_idle(const Path *path) {
    return path->value_count == 0 && path->create == NULL && !path->is_spurious &&
           term_is_true(conjoin(path->trail, NULL, true)) &&
           term_is_true(conjoin(path->trail, NULL, false));
}

void path_emit(const Path *path, Step model, Program *target) {
    model.from = path->root;
    model.guard = conjoin(path->trail, NULL, true);
    model.defined = conjoin(path->trail, NULL, false);
    if (step_is_impossible(&model)) {
        return;
    }
    g_autofree Note *notes = g_new(Note, path->note_count + 1);
    model.notes = gather_notes(path->trail, NULL, term_true(), notes + path->note_count);
    model.note_count = path->note_count;
    model.assignments = path->values;
    model.assignment_count = path->value_count;
    model.is_spurious = path->is_spurious;
    program_add_step(target, &model);
}
