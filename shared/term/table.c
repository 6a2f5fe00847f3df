/* The table that makes equal terms the same pointer, and the memory that they live in. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "shared/system/hash.h"
#include "shared/term/node.h"

enum { ARENA_BYTES = 1 << 20, FIRST_TABLE_SIZE = 1 << 12, CACHED_INTEGERS = 256 };

typedef struct {
    uint64_t hash;
    Node *node;
} Slot;

static Slot *slots;
static size_t slot_count;
static uint32_t node_count;

uint32_t term_count(void) { return node_count; }

static void *arena_allocate(size_t size) {
    static char *next;
    static size_t left;
    size = (size + sizeof(Number) - 1) / sizeof(Number) * sizeof(Number);
    if (size > ARENA_BYTES / 4) {
        return g_malloc(size);
    }
    if (size > left) {
        next = g_malloc(ARENA_BYTES);
        left = ARENA_BYTES;
    }
    next += size;
    left -= size;
    return next - size;
}

const void *term_keep(const void *bytes, size_t size) {
    return memcpy(arena_allocate(size), bytes, size);
}

static uint64_t mix_number(uint64_t hash, Number number) {
    return hash_mix(hash_mix(hash, (uint64_t)number), (uint64_t)(number >> 64));
}

static uint64_t shape_hash(Term shape) {
    uint64_t hash = hash_mix(1, (uint64_t)shape->kind << 24U | (uint64_t)shape->sort << 16U |
                                    (uint64_t)shape->width << 8U | shape->is_signed);
    if (shape->kind == TERM_VARIABLE) {
        hash = hash_mix(hash, (uint64_t)shape->symbol.variable << 32U | shape->symbol.owner);
        return hash_mix(hash, shape->symbol.version);
    }
    hash = mix_number(hash, shape->value);
    for (uint32_t i = 0; i < shape->arity; i++) {
        hash = hash_mix(hash, node_of(shape->arguments[i])->hash);
        if (shape->kind == TERM_SUM) {
            hash = mix_number(hash, shape->coefficients[i]);
        }
    }
    return hash;
}

static bool has_shape(Term term, Term shape) {
    if (term->kind != shape->kind || term->sort != shape->sort || term->arity != shape->arity ||
        term->value != shape->value || term->width != shape->width ||
        term->is_signed != shape->is_signed ||
        memcmp(&term->symbol, &shape->symbol, sizeof(Symbol)) != 0) {
        return false;
    }
    for (uint32_t i = 0; i < shape->arity; i++) {
        if (term->arguments[i] != shape->arguments[i] ||
            (shape->kind == TERM_SUM && term->coefficients[i] != shape->coefficients[i])) {
            return false;
        }
    }
    return true;
}

static uint64_t comparison_rank(Term comparison) {
    Linear sum = linear_view(comparison->arguments);
    uint64_t rank = 2;
    for (size_t i = 0; i < sum.count; i++) {
        Number coefficient = sum.coefficients[0] < 0 ? -sum.coefficients[i] : sum.coefficients[i];
        rank = hash_mix(hash_mix(rank, node_of(sum.atoms[i])->hash), (uint64_t)coefficient);
    }
    return rank;
}

/* Constants come first, then variables by number, so that printed terms look orderly. */
static uint64_t rank_of(const Node *node) {
    const uint64_t compound = UINT64_C(1) << 63U;
    Term term = &node->term;
    uint64_t rank = 3;
    switch (term->kind) {
    case TERM_CONSTANT: return 0;
    case TERM_VARIABLE:
        return 1 + ((uint64_t)term->symbol.variable << 30U | (term->symbol.owner & 0x7FFFU) << 15U |
                    (term->symbol.version & 0x7FFFU));
    case TERM_NOT: return node_of(term->arguments[0])->rank;
    case TERM_IS_ZERO:
    case TERM_AT_MOST_ZERO: return compound | comparison_rank(term);
    case TERM_AND:
    case TERM_OR:
        for (uint32_t i = 0; i < term->arity; i++) {
            rank = hash_mix(rank, node_of(term->arguments[i])->rank);
        }
        return compound | rank;
    default: return compound | node->hash;
    }
}

static void count_leaves(Node *node) {
    Term term = &node->term;
    if (term->kind == TERM_CHOICE) {
        const Node *then = node_of(term->arguments[1]);
        const Node *otherwise = node_of(term->arguments[2]);
        node->leaves = (uint8_t)MIN(then->leaves + otherwise->leaves, SMALL_CHOICE + 1);
        node->open_leaves = (uint8_t)MIN(then->open_leaves + otherwise->open_leaves, node->leaves);
    } else {
        /* A select looks through stores, so the choices below one count. */
        node->leaves = term->kind == TERM_STORE ? node_of(term->arguments[0])->leaves : 1;
        node->open_leaves = term->kind != TERM_CONSTANT;
    }
}

static Node *node_new(Term shape, uint64_t hash) {
    size_t coefficient_count = shape->kind == TERM_SUM ? shape->arity : 0;
    Node *node = arena_allocate(sizeof(Node) + coefficient_count * sizeof(Number) +
                                shape->arity * sizeof(Term));
    Number *coefficients = (Number *)(node + 1);
    Term *arguments = (Term *)(coefficients + coefficient_count);
    *node = (Node){.term = *shape, .hash = hash};
    struct TermNode *term = &node->term;
    assert(node_count < UINT32_MAX);
    term->id = node_count++;
    term->arguments = arguments;
    term->coefficients = coefficient_count > 0 ? coefficients : NULL;
    term->depth = 0;
    term->variable_mask =
        shape->kind == TERM_VARIABLE ? term_variable_bit(shape->symbol.variable) : 0;
    for (size_t i = 0; i < coefficient_count; i++) {
        coefficients[i] = shape->coefficients[i];
    }
    for (uint32_t i = 0; i < shape->arity; i++) {
        arguments[i] = shape->arguments[i];
        term->variable_mask |= arguments[i]->variable_mask;
        term->depth = MAX(term->depth, arguments[i]->depth + 1);
    }
    term_derive_bounds(term);
    node->rank = rank_of(node);
    count_leaves(node);
    return node;
}

static void grow_table(void) {
    size_t grown_count = MAX(slot_count * 2, FIRST_TABLE_SIZE);
    Slot *grown = g_new0(Slot, grown_count);
    for (size_t i = 0; i < slot_count; i++) {
        if (slots[i].node != NULL) {
            size_t place = slots[i].hash & (grown_count - 1);
            while (grown[place].node != NULL) {
                place = (place + 1) & (grown_count - 1);
            }
            grown[place] = slots[i];
        }
    }
    g_free(slots);
    slots = grown;
    slot_count = grown_count;
}

Term term_intern(const struct TermNode *shape) {
    if (node_count >= slot_count / 2) {
        grow_table();
    }
    uint64_t hash = shape_hash(shape);
    size_t place = hash & (slot_count - 1);
    for (; slots[place].node != NULL; place = (place + 1) & (slot_count - 1)) {
        if (slots[place].hash == hash && has_shape(&slots[place].node->term, shape)) {
            return &slots[place].node->term;
        }
    }
    slots[place] = (Slot){hash, node_new(shape, hash)};
    return &slots[place].node->term;
}

Term term_intern_operation(TermKind kind, Sort sort, size_t arity, const Term *arguments) {
    return term_intern(&(struct TermNode){
        .kind = kind, .sort = sort, .arity = (uint32_t)arity, .arguments = arguments});
}

static Term intern_constant(Sort sort, Number value) {
    return term_intern(&(struct TermNode){.kind = TERM_CONSTANT, .sort = sort, .value = value});
}

Term term_integer(Number value) {
    static Term cached[CACHED_INTEGERS];
    if (value < 0 || value >= CACHED_INTEGERS) {
        return intern_constant(SORT_INTEGER, value);
    }
    if (cached[value] == NULL) {
        cached[value] = intern_constant(SORT_INTEGER, value);
    }
    return cached[value];
}

Term term_boolean(bool value) {
    static Term cached[2];
    if (cached[value] == NULL) {
        cached[value] = intern_constant(SORT_BOOLEAN, value);
    }
    return cached[value];
}

Term term_variable(Symbol symbol, Sort sort) {
    return term_intern(&(struct TermNode){.kind = TERM_VARIABLE, .sort = sort, .symbol = symbol});
}

static int compare_terms(const void *left, const void *right) {
    Term first = *(const Term *)left;
    Term second = *(const Term *)right;
    return (int)term_precedes(second, first) - (int)term_precedes(first, second);
}

/* Most lists are short, or sorted but for their last few items: insertion suits both. */
void term_list_sort(TermList *list) {
    size_t shifts_left = list->count * 4 + (size_t)SHORT_LIST * SHORT_LIST;
    for (size_t i = 1; i < list->count; i++) {
        Term item = list->items[i];
        size_t place = i;
        for (; place > 0 && term_precedes(item, list->items[place - 1]); place--) {
            list->items[place] = list->items[place - 1];
        }
        list->items[place] = item;
        if (i - place > shifts_left) {
            qsort((void *)list->items, list->count, sizeof(Term), compare_terms);
            return;
        }
        shifts_left -= i - place;
    }
}
