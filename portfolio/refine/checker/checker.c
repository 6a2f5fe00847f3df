/* Reads a certificate, which may be anything, and goes through its states. */
#include "portfolio/refine/checker/audit.h"
#include "portfolio/refine/model/watch.h"
#include "shared/message/term_json.h"
#include "shared/simplify/simplify.h"
#include "shared/system/json.h"

enum { MAX_CAP = 2 * MAX_THREADS, CONJUNCT_BITS = 64 };

static const char not_a_proof[] = "it is no proof of engine=refine";

/* The form of the program that the proof is about; NULL if `ignored` is malformed. */
static Program *relax(const Program *program, const json_t *ignored) {
    g_autofree uint64_t *masks = g_new0(uint64_t, program->steps->len + 1);
    for (size_t i = 0; i < json_array_size(ignored); i++) {
        json_int_t step = 0;
        json_int_t conjunct = 0;
        if (json_unpack(json_array_get(ignored, i), "[II!]", &step, &conjunct) != 0 || step < 0 ||
            step >= program->steps->len || conjunct < 0 || conjunct >= CONJUNCT_BITS) {
            return NULL;
        }
        masks[step] |= UINT64_C(1) << conjunct;
    }
    return program_relax_guards(program, masks);
}

static GHashTable *table_of(GDestroyNotify free_value) {
    return g_hash_table_new_full(NULL, NULL, NULL, free_value);
}

static Audit *audit_new(const Program *program, const Strategy *strategy, unsigned cap,
                        const json_t *proof) {
    Audit *audit = g_new(Audit, 1);
    Instances *instances = instances_new(program, cap);
    *audit = (Audit){.program = &instances->program,
                     .instances = instances,
                     .actions = actions_new(instances),
                     .order = order_new(program, (Choice){.value = ORDER_SEQ}),
                     .is_watched = watched_probes(program, strategy),
                     .watches_deadlock = is_deadlock_watched(program, strategy),
                     .is_read_by_alarm = variables_of_alarms(program),
                     .predicates = g_ptr_array_new(),
                     .mentioned = table_of(NULL),
                     .sets = g_array_new(false, false, sizeof(PredicateSet)),
                     .states = g_array_new(false, false, sizeof(Listed)),
                     .lowest_level = LEVEL_CONCRETE,
                     .listed_claims = json_object_get(proof, "claims"),
                     .claims = claim_table_new(),
                     .frames = table_of(g_free),
                     .futures = {table_of((GDestroyNotify)g_hash_table_unref),
                                 table_of((GDestroyNotify)g_hash_table_unref)}};
    if (json_get_boolean(proof, "twins")) {
        audit->twins = twins_find(audit->actions);
    }
    audit->controls = controls_new(audit->actions, audit->order, &audit->twins, audit->is_watched,
                                   audit->watches_deadlock);
    controls_shuffle_branches(audit->controls, strategy->seed); /* edges are listed in that order */
    return audit;
}

static void audit_free(Audit *audit) {
    g_hash_table_unref(audit->futures[LEVEL_ABSTRACT]);
    g_hash_table_unref(audit->futures[LEVEL_CONCRETE]);
    g_hash_table_unref(audit->frames);
    g_hash_table_unref(audit->claims);
    g_array_unref(audit->states);
    g_array_unref(audit->sets);
    g_hash_table_unref(audit->mentioned);
    g_ptr_array_unref(audit->predicates);
    controls_free(audit->controls);
    g_free(audit->is_read_by_alarm);
    g_free(audit->is_watched);
    order_free(audit->order);
    actions_free(audit->actions);
    instances_free(audit->instances);
    g_free(audit);
}

/* An input has another value at each step, and versions belong to the abstraction. */
static bool read_predicates(Audit *audit, const json_t *json) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    bool is_read = terms_from_json(json, audit->program, audit->predicates) == NULL &&
                   audit->predicates->len <= MAX_PREDICATES;
    for (guint i = 0; is_read && i < audit->predicates->len; i++) {
        Term predicate = audit->predicates->pdata[i];
        is_read = predicate->sort == SORT_BOOLEAN;
        term_collect_variables(predicate, variables);
    }
    for (guint i = 0; is_read && i < variables->len; i++) {
        Symbol symbol = ((Term)variables->pdata[i])->symbol;
        is_read = symbol.version == 0 &&
                  !variable_is_input(program_variable(audit->program, symbol.variable));
        g_hash_table_add(audit->mentioned, variables->pdata[i]);
    }
    return is_read;
}

static bool read_sets(Audit *audit, const json_t *json) {
    bool is_read = true;
    for (size_t i = 0; is_read && i < json_array_size(json); i++) {
        PredicateSet set = {0};
        is_read = read_predicate_set(audit, json_array_get(json, i), &set);
        g_array_append_val(audit->sets, set);
    }
    return is_read;
}

static bool read_threads(const json_t *json, ThreadSet *threads) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *member = json_array_get(json, i);
        json_int_t thread = json_integer_value(member);
        if (!json_is_integer(member) || thread < 0 || thread >= MAX_THREADS) {
            return false;
        }
        *threads |= thread_set_of((unsigned)thread);
    }
    return json_is_array(json);
}

static bool read_state(Audit *audit, json_t *json) {
    Listed state = {0};
    json_int_t set = 0;
    json_int_t level = 0;
    const json_t *asleep[LEVEL_COUNT] = {0};
    if (json_unpack(json, "[IIooo!]", &set, &level, &asleep[LEVEL_ABSTRACT],
                    &asleep[LEVEL_CONCRETE], &state.turns) != 0 ||
        set < 0 || set >= audit->sets->len || level < 0 || level >= LEVEL_COUNT ||
        !read_threads(asleep[LEVEL_ABSTRACT], &state.asleep[LEVEL_ABSTRACT]) ||
        !read_threads(asleep[LEVEL_CONCRETE], &state.asleep[LEVEL_CONCRETE]) ||
        !json_is_array(state.turns)) {
        return false;
    }
    state.known = &g_array_index(audit->sets, PredicateSet, set);
    state.level = (Level)level;
    state.asleep[LEVEL_CONCRETE] |= state.asleep[LEVEL_ABSTRACT];
    audit->lowest_level = MIN(audit->lowest_level, state.level);
    g_array_append_val(audit->states, state);
    return true;
}

static const char *about_state(size_t number, const char *fault) {
    g_autofree char *text = g_strdup_printf("state %zu: %s", number, fault);
    return g_intern_string(text);
}

/* Takes the claims on trust, and notes which are needed. */
static const char *structure_fault(Audit *audit, const json_t *proof) {
    const json_t *states = json_object_get(proof, "states");
    if (!read_predicates(audit, json_object_get(proof, "predicates"))) {
        return "a predicate is no formula over the state";
    }
    if (!read_sets(audit, json_object_get(proof, "sets")) || json_array_size(states) == 0) {
        return not_a_proof;
    }
    for (size_t i = 0; i < json_array_size(states); i++) {
        if (!read_state(audit, json_array_get(states, i))) {
            return about_state(i, "it is malformed");
        }
    }
    const char *fault = start_fault(audit);
    for (guint i = 0; fault == NULL && i < audit->states->len; i++) {
        fault = state_fault(audit, &g_array_index(audit->states, Listed, i));
        fault = fault != NULL ? about_state(i, fault) : NULL;
    }
    return fault;
}

/* What follows once the structure is found to be right. */
typedef const char *(*Sequel)(const Audit *audit, json_t *proof);

static const char *examine(const Program *program, const Strategy *strategy, json_t *proof,
                           Sequel sequel) {
    json_int_t cap = json_get_integer(proof, "cap");
    const json_t *ignored = json_object_get(proof, "relaxed");
    g_autoptr(Program) relaxed = json_is_array(ignored) ? relax(program, ignored) : NULL;
    if (cap < 1 || cap > MAX_CAP || (relaxed == NULL && !json_is_null(ignored))) {
        return not_a_proof;
    }
    Audit *audit = audit_new(relaxed != NULL ? relaxed : program, strategy, (unsigned)cap, proof);
    const char *fault = structure_fault(audit, proof);
    fault = fault != NULL ? fault : sequel(audit, proof);
    audit_free(audit);
    return fault;
}

static const char *confirm_claims(const Audit *audit, json_t *proof) {
    g_autoptr(json_t) needed = claims_needed(audit);
    if (!json_equal(needed, json_object_get(proof, "claims"))) {
        return "a claim is no part of the proof";
    }
    const char *doubtful = claims_find_doubtful(audit);
    if (doubtful == NULL) {
        return NULL;
    }
    g_autofree char *text = g_strdup_printf("Z3 does not confirm the claim \"%s\"", doubtful);
    return g_intern_string(text);
}

const char *refinement_check(const Program *program, const Strategy *strategy,
                             const json_t *proof) {
    return examine(program, strategy, (json_t *)proof, confirm_claims);
}

static const char *drop_needless_claims(const Audit *audit, json_t *proof) {
    json_object_set_new(proof, "claims", claims_needed(audit));
    return NULL;
}

const char *refinement_trim(const Program *program, const Strategy *strategy, json_t *proof) {
    return examine(program, strategy, proof, drop_needless_claims);
}
