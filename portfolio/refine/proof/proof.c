#include "portfolio/refine/proof/proof.h"

static void free_question(gpointer data) {
    Question *question = data;
    g_free(question->cores);
    g_free(question);
}

Proof *proof_new(const Instances *instances) {
    Proof *proof = g_new0(Proof, 1);
    proof->program = &instances->program;
    proof->any_index = instances->any_index;
    proof->numbers = g_hash_table_new(NULL, NULL);
    proof->mentioned = g_hash_table_new(NULL, NULL);
    proof->questions = g_ptr_array_new_with_free_func(free_question);
    proof->news = g_array_new(false, false, sizeof(Lesson));
    return proof;
}

void proof_free(Proof *proof) {
    for (uint32_t i = 0; i < proof->predicate_count; i++) {
        g_ptr_array_unref(proof->predicates[i].variables);
    }
    g_hash_table_unref(proof->numbers);
    g_hash_table_unref(proof->mentioned);
    g_ptr_array_unref(proof->questions);
    g_array_unref(proof->news);
    g_free(proof);
}

uint32_t proof_find(const Proof *proof, Term formula) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(proof->numbers, formula)) - 1;
}

/* An input has another value at each step, so the frame rule would not hold for it. */
static bool are_of_state(const Program *program, const GPtrArray *variables) {
    for (guint i = 0; i < variables->len; i++) {
        Term variable = variables->pdata[i];
        Symbol symbol = variable->symbol;
        if (symbol.version != 0 || symbol.variable >= program->variables->len ||
            program_variable(program, symbol.variable)->sort != variable->sort ||
            variable_is_input(program_variable(program, symbol.variable))) {
            return false;
        }
    }
    return true;
}

uint32_t proof_add(Proof *proof, Term formula) {
    uint32_t number = proof_find(proof, formula);
    if (number != NO_ID || term_is_constant(formula) || proof->predicate_count == MAX_PREDICATES) {
        return number;
    }
    GPtrArray *variables = g_ptr_array_new();
    term_collect_variables(formula, variables);
    if (!are_of_state(proof->program, variables)) {
        g_ptr_array_unref(variables);
        return NO_ID;
    }
    for (guint i = 0; i < variables->len; i++) {
        if (!g_hash_table_contains(proof->mentioned, variables->pdata[i])) {
            guint count = g_hash_table_size(proof->mentioned);
            g_hash_table_insert(proof->mentioned, variables->pdata[i], GUINT_TO_POINTER(count + 1));
        }
    }
    number = proof->predicate_count++;
    proof->predicates[number] = (Predicate){
        formula, variables, term_mentions(formula, proof->any_index), proof_mask(proof, formula)};
    g_hash_table_insert(proof->numbers, (gpointer)formula, GUINT_TO_POINTER(number + 1));
    return number;
}

void proof_add_conjuncts(Proof *proof, Term formula, PredicateSet *added) {
    for (uint32_t i = 0; i < term_conjunct_count(formula); i++) {
        uint32_t number = proof_add(proof, term_conjunct(formula, i));
        if (number != NO_ID) {
            predicate_set_add(added, number);
        }
    }
}

Term proof_formula(const Proof *proof, const PredicateSet *set) {
    uint16_t list[MAX_PREDICATES];
    Term formulas[MAX_PREDICATES];
    unsigned count = predicate_set_list(set, list);
    for (unsigned i = 0; i < count; i++) {
        formulas[i] = proof->predicates[list[i]].formula;
    }
    return count == 0 ? term_true() : term_all(count, formulas);
}

typedef struct {
    const Proof *proof;
    uint64_t mask;
} Masking;

static void mask_variable(Term term, void *context) {
    Masking *masking = context;
    if (term->kind == TERM_VARIABLE) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(masking->proof->mentioned, term));
        masking->mask |= number == 0 ? 0 : UINT64_C(1) << (number % 64);
    }
}

uint64_t proof_mask(const Proof *proof, Term term) {
    Masking masking = {proof, 0};
    term_walk(term, NULL, mask_variable, &masking);
    return masking.mask;
}

unsigned proof_keep_linked(const Proof *proof, uint16_t *list, unsigned count, uint64_t *mask) {
    unsigned kept = 0;
    for (uint64_t before = 0; before != *mask;) {
        before = *mask;
        for (unsigned i = kept; i < count; i++) {
            uint16_t number = list[i];
            if (proof->predicates[number].mask & *mask) {
                *mask |= proof->predicates[number].mask;
                list[i] = list[kept];
                list[kept++] = number;
            }
        }
    }
    return kept;
}

Question *proof_question(Proof *proof, Topic topic, Term violation) {
    Question *question = g_new(Question, 1);
    *question = (Question){.topic = topic, .violation = violation};
    g_ptr_array_add(proof->questions, question);
    if (term_is_false(violation)) {
        g_array_append_vals(proof->news, &(Lesson){.question = question}, 1);
    }
    return question;
}

static bool has_core_within(Question *question, uint32_t first, const PredicateSet *known) {
    for (uint32_t i = first; i < question->core_count; i++) {
        if (predicate_set_is_within(&question->cores[i].given, known)) {
            question->cores[i].is_used = true;
            return true;
        }
    }
    return false;
}

bool proof_excludes(Proof *proof, Question *question, const PredicateSet *known) {
    if (term_is_constant(question->violation)) {
        return term_is_false(question->violation);
    }
    uint32_t count = question->core_count;
    if (has_core_within(question, 0, known)) {
        return true;
    }
    if (proof->oracle != NULL) {
        proof->oracle->consider(proof->oracle, question, known);
    }
    return has_core_within(question, count, known);
}

void proof_learn(Proof *proof, Question *question, const PredicateSet *core) {
    question->cores = g_renew(Core, question->cores, question->core_count + 1);
    question->cores[question->core_count++] = (Core){*core, false};
    g_array_append_vals(proof->news, &(Lesson){question, *core}, 1);
}

void proof_forget_uses(Proof *proof) {
    for (guint i = 0; i < proof->questions->len; i++) {
        Question *question = proof->questions->pdata[i];
        for (uint32_t j = 0; j < question->core_count; j++) {
            question->cores[j].is_used = false;
        }
    }
}
