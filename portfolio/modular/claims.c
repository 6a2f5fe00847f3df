#include "portfolio/modular/claims.h"

#include "portfolio/modular/facts/forms.h"

static void free_resource(void *resource) {
    g_clear_pointer(&((Resource *)resource)->sources, g_ptr_array_unref);
    g_free(resource);
}

Claims *claims_new(Model *model) {
    Claims *claims = g_new0(Claims, 1);
    claims->model = model;
    claims->resources = g_hash_table_new_full(NULL, NULL, NULL, free_resource);
    claims->items[claims->count++].kind = CLAIM_COMPANY;
    claims->items[claims->count++].kind = CLAIM_CHILD;
    for (unsigned i = 0; i < MAX_KEYS; i++) {
        claims->offended[i] = model_add_ghost(model, "offended", VARIABLE_LOCAL);
    }
    return claims;
}

void claims_free(Claims *claims) {
    g_hash_table_unref(claims->resources);
    g_free(claims);
}

Resource *claims_resource(const Claims *claims, Term variable) {
    Resource *resource = g_hash_table_lookup(claims->resources, variable);
    if (resource == NULL) {
        resource = g_new0(Resource, 1);
        g_hash_table_insert(claims->resources, (gpointer)variable, resource);
    }
    return resource;
}

bool claims_admit(const Claims *claims, Term variable, ClaimKind kind) {
    const Resource *resource = g_hash_table_lookup(claims->resources, variable);
    return resource != NULL && resource->admits[kind];
}

static unsigned key_count(ClaimKind kind, Term resource) {
    switch (kind) {
    case CLAIM_LOCK: return sort_dimensions(resource->sort);
    case CLAIM_TICKET: return 2;
    case CLAIM_NAME:
    case CLAIM_KEEP: return 1;
    default: return 0;
    }
}

ClaimSet claims_intern(Claims *claims, ClaimKind kind, Term resource, unsigned slot) {
    for (unsigned i = 0; i < claims->count; i++) {
        const Claim *claim = &claims->items[i];
        if (claim->kind == kind && claim->resource == resource && claim->slot == slot) {
            return (ClaimSet)1 << i;
        }
    }
    if (claims->count == MAX_CLAIMS) {
        return 0;
    }
    Claim *claim = &claims->items[claims->count];
    *claim = (Claim){kind, resource, slot, key_count(kind, resource), {0}};
    g_assert(claim->key_count <= MAX_KEYS);
    for (unsigned i = 0; i < claim->key_count; i++) {
        claim->keys[i] = model_add_ghost(claims->model, i == 0 ? "key" : "key2", VARIABLE_LOCAL);
    }
    ClaimSet set = (ClaimSet)1 << claims->count++;
    claims->exclusive |= kind == CLAIM_LOCK && claim->key_count == 0 ? set : 0;
    return set;
}

ClaimSet claims_select(const Claims *claims, ClaimSet held, ClaimKind kind, Term resource) {
    ClaimSet selected = 0;
    for (; held != 0; held &= held - 1) {
        const Claim *claim = claims_first(claims, held);
        if (claim->kind == kind && (resource == NULL || claim->resource == resource)) {
            selected |= claims_only_first(held);
        }
    }
    return selected;
}

Term cell_at(Term array, const Term *keys) {
    for (unsigned i = 0; sort_dimensions(array->sort) > 0; i++) {
        array = term_select(array, keys[i]);
    }
    return array;
}

void claims_grant(const Claims *claims, State *state, ClaimSet claim, const Term *keys) {
    if (claim != 0) {
        const Claim *granted = claims_first(claims, claim);
        facts_assign(state->facts, granted->key_count, granted->keys, keys);
        state->claims |= claim;
    }
}

void claims_revoke(const Claims *claims, State *state, ClaimSet revoked) {
    for (ClaimSet rest = revoked & state->claims; rest != 0; rest &= rest - 1) {
        const Claim *claim = claims_first(claims, rest);
        for (unsigned i = 0; i < claim->key_count; i++) {
            facts_forget(state->facts, claim->keys[i]);
        }
    }
    state->claims &= ~revoked;
}

static Term meaning_of(const Claims *claims, const Claim *claim) {
    switch (claim->kind) {
    case CLAIM_CHILD:
        return claims->unjoined == NULL ? term_true()
                                        : term_less(term_integer(0), claims->unjoined);
    case CLAIM_LOCK:
        return term_not(
            term_equal(cell_at(claim->resource, claim->keys),
                       term_integer(claims_resource(claims, claim->resource)->free_value)));
    case CLAIM_SHARE: return term_less(term_integer(0), claim->resource);
    case CLAIM_TICKET: return term_at_most(claim->keys[1], claim->resource);
    default: return term_true();
    }
}

void claims_assume(const Claims *claims, State *state, uint64_t mask) {
    for (ClaimSet rest = state->claims; rest != 0; rest &= rest - 1) {
        const Claim *claim = claims_first(claims, rest);
        Term subject = claim->kind == CLAIM_CHILD ? claims->unjoined : claim->resource;
        if (subject != NULL && (subject->variable_mask & mask) != 0) {
            facts_assume(state->facts, meaning_of(claims, claim));
        }
    }
}

static Term rename_to_foreign(Term variable, void *model) {
    if (is_any_index(variable) || model_is_shared(model, variable)) {
        return NULL;
    }
    return term_variable((Symbol){.variable = variable->symbol.variable, .owner = THREAD_MAIN},
                         variable->sort);
}

Term foreign_term(const Model *model, Term term) {
    return term_substitute(term, rename_to_foreign, (void *)model);
}

Facts *foreign_facts(const Model *model, const Facts *facts) {
    Facts *foreign = facts_copy(facts);
    facts_rename(foreign, UINT64_MAX, rename_to_foreign, (void *)model);
    return foreign;
}

static Term exclusion_of(const Claims *claims, const Claim *own, const Claim *other) {
    Term theirs[MAX_KEYS];
    Term differ = term_false();
    for (unsigned i = 0; i < other->key_count; i++) {
        theirs[i] = foreign_term(claims->model, other->keys[i]);
        differ = term_or(differ, term_not(term_equal(own->keys[i], theirs[i])));
    }
    switch (own->kind) {
    case CLAIM_LOCK:
    case CLAIM_NAME: return differ;
    case CLAIM_SHARE: return term_less(term_integer(1), own->resource);
    case CLAIM_TICKET:
        g_assert(other->key_count == 2);
        return term_or(term_at_most(own->keys[1], theirs[0]),
                       term_at_most(theirs[1], own->keys[0]));
    default: return term_true();
    }
}

Term claims_exclusion(const Claims *claims, ClaimSet own, ClaimSet other) {
    Term exclusion = term_true();
    for (; own != 0; own &= own - 1) {
        const Claim *claim = claims_first(claims, own);
        ClaimSet rivals = claim->resource == NULL
                              ? 0
                              : claims_select(claims, other, claim->kind, claim->resource);
        for (; rivals != 0; rivals &= rivals - 1) {
            exclusion =
                term_and(exclusion, exclusion_of(claims, claim, claims_first(claims, rivals)));
        }
    }
    return exclusion;
}

/* A fresh number is opaque, so it may be taken to differ from every value that did not come from
 * it; and another thread has no such value, in a variable or in a cell that it can name. */
Term claims_secrecy(const Claims *claims, ClaimSet held, bool is_foreign, Term object) {
    Term secrecy = term_true();
    if (mentions_any_index(object)) {
        return secrecy;
    }
    ClaimSet secrets = claims_select(claims, held, CLAIM_SECRET, NULL);
    for (; secrets != 0; secrets &= secrets - 1) {
        ClaimSet name =
            claims_select(claims, held, CLAIM_NAME, claims_first(claims, secrets)->resource);
        g_assert(name != 0);
        Term key = claims_first(claims, name)->keys[0];
        key = is_foreign ? foreign_term(claims->model, key) : key;
        secrecy = term_and(secrecy, term_not(term_equal(object, key)));
    }
    return secrecy;
}
