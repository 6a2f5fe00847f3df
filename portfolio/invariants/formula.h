/* Small tools on lists of terms, sums and substitutions. */
#pragma once

#include "shared/program/program.h"
#include "shared/term/summands.h"

static inline Term terms_at(const GPtrArray *terms, size_t index) { return terms->pdata[index]; }
static inline void terms_append(GPtrArray *terms, Term term) {
    g_ptr_array_add(terms, (gpointer)term);
}

/* A list that owns `count` empty lists. */
GPtrArray *term_lists_new(size_t count);

bool terms_have(const GPtrArray *terms, Term term);

/* These leave out what the list already holds. */
void terms_add(GPtrArray *terms, Term term);
void terms_add_all(GPtrArray *terms, const GPtrArray *others);
void terms_add_conjuncts(GPtrArray *terms, Term formula);

/* Adds the subterms of this kind. */
void terms_add_subterms(GPtrArray *terms, Term term, TermKind kind);

Term terms_conjunction(const GPtrArray *terms);

/* Replaces, all at once, the variables that `values` maps to terms. */
Term formula_substitute(Term term, GHashTable *values);

/* Replaces each occurrence of `old`, which may be any subterm. */
Term formula_replace(Term term, Term old, Term replacement);

/* The variable that a cell or an array comes from; any other term itself. */
Term formula_root(Term term);

/* A variable that belongs to no program, for temporary use. */
Term formula_auxiliary(uint32_t number, Sort sort);

/* The program's record of a variable; NULL for an auxiliary one. */
static inline const Variable *formula_declaration(const Program *program, Term variable) {
    VariableId id = variable->symbol.variable;
    return id < program->variables->len ? program_variable(program, id) : NULL;
}

/* Whether the variable is an input or auxiliary: no part of a state. */
static inline bool formula_is_transient(const Program *program, Term variable) {
    const Variable *declaration = formula_declaration(program, variable);
    return declaration == NULL || variable_is_input(declaration);
}

/* Adds the transient variables of `term`. */
void terms_add_transients(GPtrArray *terms, const Program *program, Term term);
