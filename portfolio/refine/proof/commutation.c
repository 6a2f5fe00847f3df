#include "portfolio/refine/proof/commutation.h"

#include "portfolio/refine/model/pair.h"

/* What is known about one step and one sleeper. */
typedef struct {
    enum { PAIR_INDEPENDENT, PAIR_ORDERED_BY_CONTROL, PAIR_SHARES_DATA } kind;
    Question *concrete, *abstract; /* NULL until asked */
    guint abstraction;             /* the one that `abstract` was made for */
} Pair;

struct Commutation {
    Proof *proof;
    Actions *actions;
    const Independence *independence;
    GPtrArray *pairs;  /* by step: a table from sleeper to Pair, or NULL */
    guint abstraction; /* how many variables the proof mentions */
    bool has_abstracted;
};

static void free_table(gpointer table) {
    if (table != NULL) {
        g_hash_table_unref(table);
    }
}

Commutation *commutation_new(Proof *proof, Actions *actions, const Independence *independence) {
    Commutation *commutation = g_new(Commutation, 1);
    *commutation = (Commutation){
        proof, actions, independence, g_ptr_array_new_with_free_func(free_table), 0, false};
    return commutation;
}

void commutation_free(Commutation *commutation) {
    g_ptr_array_unref(commutation->pairs);
    g_free(commutation);
}

bool commutation_restart(Commutation *commutation) {
    guint before = commutation->abstraction;
    commutation->abstraction = g_hash_table_size(commutation->proof->mentioned);
    return commutation->abstraction != before;
}

bool commutation_has_abstracted(const Commutation *commutation) {
    return commutation->has_abstracted;
}

/* The slots whose being empty or finished the move changes. */
static ThreadSet slots_changed(const Program *program, const Action *move) {
    bool finishes = program_location(program, move->step->to)->kind == LOCATION_FINISHED;
    return action_partners(move) | (finishes ? move->threads : 0);
}

/* Atomic sections shut other threads out, and creates and joins depend on the state of their slots.
 * No relation abstracts from that. */
static bool is_ordered_by_control(Commutation *commutation, const Action *step,
                                  const Action *sleeper) {
    const Program *program = commutation->proof->program;
    if (sleeper->kind == ACTION_DEADLOCK || step_touches_atomic_location(program, step->step) ||
        step_touches_atomic_location(program, sleeper->step)) {
        return true;
    }
    Actions *actions = commutation->actions;
    ThreadSet watched = actions_partners(actions, action_thread(sleeper), sleeper->step);
    ThreadSet chosen_from = actions_partners(actions, action_thread(step), step->step);
    return (slots_changed(program, step) & watched) != 0 ||
           (sleeper->kind == ACTION_MOVE && step->step->kind == STEP_CREATE &&
            (action_partners(sleeper) & chosen_from) != 0);
}

static Pair *new_pair(Commutation *commutation, const Action *step, const Action *sleeper) {
    Pair *pair = g_new0(Pair, 1);
    for (uint32_t i = 0; i < sleeper->part_count; i++) {
        if (steps_share_data(commutation->independence, step->step->id, sleeper->parts[i].step)) {
            pair->kind = PAIR_SHARES_DATA;
        }
    }
    if (is_ordered_by_control(commutation, step, sleeper)) {
        pair->kind = PAIR_ORDERED_BY_CONTROL;
    }
    return pair;
}

static Pair *pair_of(Commutation *commutation, const Action *step, const Action *sleeper) {
    if (step->id >= commutation->pairs->len) {
        g_ptr_array_set_size(commutation->pairs, (gint)step->id + 1);
    }
    gpointer *table = &commutation->pairs->pdata[step->id];
    *table = *table != NULL ? *table : g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Pair *pair = g_hash_table_lookup(*table, sleeper);
    if (pair == NULL) {
        pair = new_pair(commutation, step, sleeper);
        g_hash_table_insert(*table, (gpointer)sleeper, pair);
    }
    return pair;
}

static Question *concrete_question(Commutation *commutation, Pair *pair, const Action *step,
                                   const Action *sleeper) {
    if (pair->concrete == NULL) {
        pair->concrete =
            proof_question(commutation->proof, (Topic){.action = step, .sleeper = sleeper},
                           pair_violation(commutation->actions, step, sleeper, NULL));
    }
    return pair->concrete;
}

static Question *abstract_question(Commutation *commutation, Pair *pair, const Action *step,
                                   const Action *sleeper) {
    if (pair->abstract != NULL && pair->abstraction == commutation->abstraction) {
        return pair->abstract;
    }
    Term violation =
        pair_violation(commutation->actions, step, sleeper, commutation->proof->mentioned);
    if (pair->abstract == NULL || pair->abstract->violation != violation) {
        Topic topic = {.action = step, .sleeper = sleeper, .is_abstract = true};
        pair->abstract = proof_question(commutation->proof, topic, violation);
    }
    pair->abstraction = commutation->abstraction;
    commutation->has_abstracted = true;
    return pair->abstract;
}

bool commutation_holds(Commutation *commutation, Relation relation, const Action *step,
                       const Action *sleeper, const PredicateSet *known) {
    Pair *pair = pair_of(commutation, step, sleeper);
    if (pair->kind != PAIR_SHARES_DATA || relation == RELATION_SYNTACTIC) {
        return pair->kind == PAIR_INDEPENDENT;
    }
    Question *question = relation == RELATION_ABSTRACT
                             ? abstract_question(commutation, pair, step, sleeper)
                             : concrete_question(commutation, pair, step, sleeper);
    return proof_excludes(commutation->proof, question, known);
}

Term commutation_violation(Commutation *commutation, const Action *step, const Action *sleeper) {
    Pair *pair = pair_of(commutation, step, sleeper);
    return pair->kind == PAIR_SHARES_DATA
               ? concrete_question(commutation, pair, step, sleeper)->violation
               : term_boolean(pair->kind == PAIR_ORDERED_BY_CONTROL);
}
