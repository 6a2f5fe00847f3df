#include "portfolio/modular/cells/stance.h"

enum { MAX_INDEX_VALUES = 256 };

static Term find_value(const Change *changes, uint32_t count, Term place) {
    for (uint32_t i = 0; i < count; i++) {
        if (changes[i].place == place) {
            return changes[i].value;
        }
    }
    return NULL;
}

Term stance_local(const Stance *stance, Term variable) {
    return find_value(stance->locals, stance->count, variable);
}

static Term chosen_value(const Case *way, Term place) {
    return find_value((const Change *)way->chosen->data, way->chosen->len, place);
}

static Term look_up(const Case *way, Term place) {
    Term chosen = chosen_value(way, place);
    if (chosen != NULL) {
        return chosen;
    }
    Term local = stance_local(way->stance, place);
    if (local != NULL) {
        return term_is_constant(local) ? local : place;
    }
    const Slot *slot = heap_slot(way->heap, place);
    bool is_fixed = slot != NULL && slot->values != NULL && slot->values->len == 1;
    return is_fixed ? slot->values->pdata[0] : place;
}

static Memo values = {.size = sizeof(Term)};

static Term evaluate(const Case *way, Term term, uint32_t walk);

static Term evaluate_operation(const Case *way, Term term, uint32_t walk) {
    Term *arguments = g_newa(Term, term->arity);
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = evaluate(way, term->arguments[i], walk);
        if (term->kind == TERM_CHOICE && term_is_constant(arguments[0])) {
            return evaluate(way, term->arguments[term_is_true(arguments[0]) ? 1 : 2], walk);
        }
    }
    Term value = term_rebuild(term, arguments);
    return value->kind == TERM_SELECT ? look_up(way, value) : value;
}

static Term evaluate(const Case *way, Term term, uint32_t walk) {
    if (term->variable_mask == 0 || term->kind == TERM_VARIABLE) {
        return term->variable_mask == 0 ? term : look_up(way, term);
    }
    const Term *known = (const Term *)memo_find(&values, walk, term);
    if (known != NULL) {
        return *known;
    }
    facts_work++;
    Term value = evaluate_operation(way, term, walk);
    memo_keep(&values, walk, term, (const void *)&value);
    return value;
}

Term case_value(const Case *way, Term term) { return evaluate(way, term, memo_start(&values)); }

static void assume_bound(Term term, void *context) {
    const Case *way = context;
    const Slot *slot = heap_slot(way->heap, term);
    if (slot != NULL && slot->bound != NULL) {
        facts_assume(way->facts, slot->bound);
    }
}

static void assume_all(Case *way, Term guard) {
    for (uint32_t i = 0; i < way->stance->count; i++) {
        Change local = way->stance->locals[i];
        const Slot *source = heap_slot(way->heap, local.value);
        if (local.value->sort == SORT_BOOLEAN) {
            facts_assume(way->facts, case_value(way, local.value));
        } else if (source != NULL && source->bound != NULL) {
            facts_assume(way->facts,
                         replace_part(source->bound, source->cell, case_value(way, local.place)));
        }
    }
    term_walk(guard, NULL, assume_bound, way);
    facts_assume(way->facts, guard);
}

/* What to split on: a cell with several values, or a variable or loose cell in an index. */
typedef struct {
    const Case *way;
    Term place;
    const GPtrArray *values;
    Interval range;
} Split;

static void consider_part_of_index(Term term, void *context) {
    Split *split = context;
    bool is_place = (term->kind == TERM_VARIABLE && term->sort == SORT_INTEGER) ||
                    heap_slot(split->way->heap, term) != NULL;
    if (split->place != NULL || !is_place || chosen_value(split->way, term) != NULL) {
        return;
    }
    split->range = facts_range(split->way->facts, term);
    if (split->range.low != NUMBER_MIN && split->range.high != NUMBER_MAX &&
        split->range.high / 2 - split->range.low / 2 <= MAX_INDEX_VALUES / 2) {
        split->place = term;
    }
}

static void consider_index(Split *split, Term index) {
    if (!term_is_constant(index)) {
        term_walk(index, NULL, consider_part_of_index, split);
    }
}

static bool is_undecided(Term term, void *split) {
    return term->variable_mask != 0 && ((const Split *)split)->place == NULL;
}

static void consider(Term term, void *context) {
    Split *split = context;
    const Slot *slot = split->place == NULL ? heap_slot(split->way->heap, term) : NULL;
    if (slot != NULL && slot->values != NULL && chosen_value(split->way, term) == NULL) {
        split->place = term;
        split->values = slot->values;
    } else if (term->kind == TERM_SELECT || term->kind == TERM_STORE) {
        consider_index(split, term->arguments[1]);
    }
}

static Split find_split(const Case *way) {
    Split split = {.way = way};
    const Action *action = way->action;
    for (guint i = 0; split.place == NULL && i < action->terms->len; i++) {
        term_walk(case_value(way, action->terms->pdata[i]), is_undecided, consider, &split);
    }
    if (action->step->kind == STEP_ACCESS) {
        consider_index(&split, case_value(way, action->access.object));
        consider_index(&split, case_value(way, action->access.offset));
    }
    return split;
}

static bool visit_cases(Case *way, CaseVisitor visit, void *context);

static bool visit_choice(Case *way, Change choice, CaseVisitor visit, void *context) {
    g_array_append_val(way->chosen, choice);
    bool goes_on = visit_cases(way, visit, context);
    g_array_set_size(way->chosen, way->chosen->len - 1);
    return goes_on;
}

/* The visitor may change the slot, so its values are copied first. */
static bool visit_split(Case *way, Split split, CaseVisitor visit, void *context) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    if (split.values != NULL) {
        g_ptr_array_extend(choices, (GPtrArray *)split.values, NULL, NULL);
    }
    for (Number n = split.range.low; split.values == NULL && n <= split.range.high; n++) {
        g_ptr_array_add(choices, (gpointer)term_integer(n));
    }
    bool goes_on = true;
    for (guint i = 0; goes_on && i < choices->len; i++) {
        goes_on = visit_choice(way, (Change){split.place, choices->pdata[i]}, visit, context);
    }
    return goes_on;
}

static bool visit_cases(Case *way, CaseVisitor visit, void *context) {
    if (++facts_work > way->work_limit) {
        return false;
    }
    Term guard = case_value(way, way->action->guard);
    if (term_is_false(guard)) {
        return true;
    }
    g_autoptr(Facts) facts = facts_new(way->heap->model->variables);
    way->facts = facts;
    assume_all(way, guard);
    if (facts->is_contradictory) {
        return true;
    }
    Split split = find_split(way);
    return split.place == NULL ? visit(way, context) : visit_split(way, split, visit, context);
}

bool case_visit_all(Case *way, CaseVisitor visit, void *context) {
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(Change));
    way->chosen = chosen;
    for (guint i = 0; way->next_fresh != NULL && i < way->action->reads->len; i++) {
        Term input = way->action->reads->pdata[i];
        if (model_variable(way->heap->model, input)->kind == VARIABLE_FRESH) {
            Change choice = {input, term_integer((*way->next_fresh)++)};
            g_array_append_val(chosen, choice);
        }
    }
    return visit_cases(way, visit, context);
}

bool case_changes(const Case *way, GArray *changes) {
    const Action *action = way->action;
    for (guint i = 0; i < action->targets->len; i++) {
        if (!heap_holds(way->heap, action->targets->pdata[i])) {
            continue;
        }
        Term value = case_value(way, action->values->pdata[i]);
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        collect_written_cells(action->targets->pdata[i], value, cells);
        for (guint j = 0; j < cells->len; j++) {
            if (heap_slot(way->heap, cells->pdata[j]) == NULL) {
                return false;
            }
            Change change = {cells->pdata[j], same_cell_of(value, cells->pdata[j])};
            g_array_append_val(changes, change);
        }
    }
    return true;
}
