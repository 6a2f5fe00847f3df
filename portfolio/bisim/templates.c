#include "portfolio/bisim/templates.h"

enum {
    MAX_WORK = 1000000, /* paths and templates */
    /* Versions beyond those of any link's inputs. */
    OUTCOME_VERSION = 1U << 20U,
    VERSIONS_PER_RULE = 1U << 21U,
};

typedef struct {
    uint32_t location;
    const Template *template;
} Placement;

typedef struct {
    const Diagram *diagram;
    Templates *templates;
    GHashTable *placed; /* the bytes of each location and template */
    GArray *pending;    /* Placement */
    size_t work;
} Builder;

/* The guard, and what control learns from data: each such value equals an input of its own. */
static Term condition_of(const Diagram *diagram, const Link *rule) {
    Term condition = rule->guard;
    for (uint32_t i = 0; i < rule->change_count; i++) {
        const Change *change = &rule->changes[i];
        if (!diagram_is_data(diagram, change->variable) &&
            diagram_source(diagram, rule, change->variable) != NULL) {
            Symbol outcome = change->variable->symbol;
            outcome.version = OUTCOME_VERSION;
            condition =
                term_and(condition,
                         term_equal(term_variable(outcome, change->variable->sort), change->value));
        }
    }
    return condition;
}

static Term read_after_rule(Term variable, void *rule) {
    Symbol symbol = variable->symbol;
    if (symbol.version == 0) {
        return link_apply(rule, variable);
    }
    symbol.version += VERSIONS_PER_RULE;
    return term_variable(symbol, variable->sort);
}

static void predicate_free(gpointer data) {
    Predicate *predicate = data;
    g_ptr_array_unref(predicate->data);
    meanings_free(predicate->instances);
    g_free(predicate);
}

static Predicate *predicate_for(Builder *builder, Term premise, Term test) {
    gpointer key = GSIZE_TO_POINTER((gsize)premise->id << 32U | test->id);
    Predicate *predicate = g_hash_table_lookup(builder->templates->predicates, key);
    if (predicate == NULL) {
        g_autoptr(GPtrArray) in_premise = diagram_data_in(builder->diagram, premise);
        predicate = g_new(Predicate, 1);
        *predicate =
            (Predicate){premise, test, diagram_data_in(builder->diagram, test), meanings_new()};
        terms_add_all(predicate->data, in_premise);
        g_hash_table_insert(builder->templates->predicates, key, predicate);
    }
    return predicate;
}

/* From the predicates of each location's paths, those of the paths that are one rule longer; from
 * NULL, those of single rules. It stops early if there are too many. */
static GPtrArray *longer_paths(Builder *builder, const GPtrArray *paths) {
    const GArray *rules = builder->diagram->rules;
    GPtrArray *longer = term_lists_new(builder->templates->at->len);
    for (guint i = 0; i < rules->len && builder->work <= MAX_WORK; i++) {
        Link *rule = links_at(rules, i);
        Term first = condition_of(builder->diagram, rule);
        if (paths == NULL) {
            g_ptr_array_add(longer->pdata[rule->from], predicate_for(builder, term_true(), first));
            continue;
        }
        const GPtrArray *rests = paths->pdata[rule->to];
        for (guint j = 0; j < rests->len; j++, builder->work++) {
            const Predicate *rest = rests->pdata[j];
            Term premise = term_and(first, term_substitute(rest->premise, read_after_rule, rule));
            g_ptr_array_add(longer->pdata[rule->from],
                            predicate_for(builder, premise,
                                          term_substitute(rest->test, read_after_rule, rule)));
        }
    }
    return longer;
}

/* The one template with these sources, as `rule` (which may be NULL) reads them; NULL if all are
 * reset, as it then says nothing of a state. */
static const Template *template_before(Builder *builder, Predicate *predicate, const Term *sources,
                                       const Link *rule) {
    size_t size = sizeof(Template) + predicate->data->len * sizeof(Term);
    Template *template = g_malloc(size);
    template->predicate = predicate;
    bool has_source = false;
    for (guint i = 0; i < predicate->data->len; i++) {
        template->sources[i] = rule == NULL || sources[i] == NULL
                                   ? sources[i]
                                   : diagram_source(builder->diagram, rule, sources[i]);
        has_source |= template->sources[i] != NULL;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_take(template, size);
    if (has_source && !g_hash_table_contains(builder->templates->all, bytes)) {
        g_hash_table_insert(builder->templates->all, g_bytes_ref(bytes), template);
    }
    return g_hash_table_lookup(builder->templates->all, bytes);
}

static void place(Builder *builder, uint32_t location, const Template *template) {
    uintptr_t key[] = {location, (uintptr_t)template};
    if (template != NULL && g_hash_table_add(builder->placed, g_bytes_new(key, sizeof key))) {
        g_ptr_array_add(builder->templates->at->pdata[location], (gpointer) template);
        g_array_append_vals(builder->pending, &(Placement){location, template}, 1);
        builder->templates->count++;
    }
}

/* A template of a rule's target is, with its sources traced back, one of the rule's start. */
static void spread_backwards(Builder *builder, uint32_t location_count) {
    const GArray *rules = builder->diagram->rules;
    g_autoptr(GPtrArray) entries = term_lists_new(location_count);
    for (guint i = 0; i < rules->len; i++) {
        g_ptr_array_add(entries->pdata[links_at(rules, i)->to], links_at(rules, i));
    }
    for (guint next = 0; next < builder->pending->len && builder->work <= MAX_WORK;
         next++, builder->work++) {
        Placement later = g_array_index(builder->pending, Placement, next);
        const GPtrArray *entering = entries->pdata[later.location];
        for (guint i = 0; i < entering->len; i++) {
            const Link *rule = entering->pdata[i];
            place(
                builder, rule->from,
                template_before(builder, later.template->predicate, later.template->sources, rule));
        }
    }
}

/* Whether the premise plainly settles the test, which then tells no states apart. */
static bool is_settled(const Predicate *predicate) {
    return term_is_false(term_and(predicate->premise, predicate->test)) ||
           term_is_false(term_and(predicate->premise, term_not(predicate->test)));
}

static void place_predicate(Builder *builder, uint32_t location, Predicate *predicate) {
    if (!is_settled(predicate)) {
        place(builder, location,
              template_before(builder, predicate, (const Term *)predicate->data->pdata, NULL));
    }
}

/* A test without a premise is the same in two states if each of its comparisons is, and many tests
 * share few comparisons. One that holds a choice stands for the condition and both outcomes. */
static void place_comparisons(Builder *builder, uint32_t location, Term test, GHashTable *seen) {
    if (!g_hash_table_add(seen, (gpointer)test) || ++builder->work > MAX_WORK) {
        return;
    }
    if (test->kind != TERM_IS_ZERO && test->kind != TERM_AT_MOST_ZERO) {
        for (uint32_t i = 0; i < test->arity; i++) {
            place_comparisons(builder, location, test->arguments[i], seen);
        }
        return;
    }
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    terms_add_subterms(choices, test, TERM_CHOICE);
    if (choices->len == 0) {
        place_predicate(builder, location, predicate_for(builder, term_true(), test));
        return;
    }
    Term choice = terms_at(choices, choices->len - 1);
    place_comparisons(builder, location, choice->arguments[0], seen);
    place_comparisons(builder, location, formula_replace(test, choice, choice->arguments[1]), seen);
    place_comparisons(builder, location, formula_replace(test, choice, choice->arguments[2]), seen);
}

static void place_paths(Builder *builder, const GPtrArray *paths, bool are_short) {
    for (uint32_t location = 0; location < paths->len; location++) {
        const GPtrArray *predicates = paths->pdata[location];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < predicates->len; i++) {
            Predicate *predicate = predicates->pdata[i];
            if (are_short) {
                terms_add(builder->templates->short_paths->pdata[location],
                          term_and(predicate->premise, predicate->test));
            } else if (term_is_true(predicate->premise)) {
                place_comparisons(builder, location, predicate->test, seen);
            } else {
                place_predicate(builder, location, predicate);
            }
        }
    }
}

Templates *templates_new(const Diagram *diagram, uint32_t location_count, unsigned depth) {
    g_autoptr(GHashTable) placed =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(Templates) templates = g_new(Templates, 1);
    *templates = (Templates){.at = term_lists_new(location_count),
                             .short_paths = term_lists_new(location_count),
                             .predicates = g_hash_table_new_full(NULL, NULL, NULL, predicate_free),
                             .all = g_hash_table_new_similar(placed)};
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Placement));
    Builder builder = {diagram, templates, placed, pending, 0};
    g_autoptr(GPtrArray) paths = NULL;
    for (unsigned length = 1; length <= depth + 1; length++) {
        g_autoptr(GPtrArray) shorter = paths;
        paths = longer_paths(&builder, shorter);
        place_paths(&builder, paths, length <= depth);
    }
    spread_backwards(&builder, location_count);
    return builder.work <= MAX_WORK ? g_steal_pointer(&templates) : NULL;
}

void templates_free(Templates *templates) {
    g_ptr_array_unref(templates->at);
    g_ptr_array_unref(templates->short_paths);
    g_hash_table_unref(templates->predicates);
    g_hash_table_unref(templates->all);
    g_free(templates);
}
