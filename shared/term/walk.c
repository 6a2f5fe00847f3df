/* Walks over terms: substitution and the questions about what a term contains.
 *
 * A walk marks the nodes themselves, so it needs no table. One that starts inside another puts the
 * outer one's marks back when it ends. */
#include <assert.h>

#include "shared/term/node.h"

typedef struct {
    Term term;
    uint32_t next_argument;
} Frame;

typedef struct {
    Node *node;
    uint64_t walk;
    Term image;
} SavedMark;

/* Both stacks are shared by all walks, each of which uses the part above where it found them. */
static Frame *frames;
static size_t frame_count, frame_capacity;
static SavedMark *saved;
static size_t saved_count, saved_capacity;
static uint64_t walks_started;
static unsigned walks_running;

static void mark(Term term, uint64_t walk) {
    Node *node = node_of(term);
    if (walks_running > 1) {
        if (saved_count == saved_capacity) {
            saved_capacity = saved_capacity * 2 + SHORT_LIST;
            saved = g_renew(SavedMark, saved, saved_capacity);
        }
        saved[saved_count++] = (SavedMark){node, node->walk, node->image};
    }
    node->walk = walk;
    node->image = term;
}

static void push_frame(Term term) {
    if (frame_count == frame_capacity) {
        frame_capacity = frame_capacity * 2 + SHORT_LIST;
        frames = g_renew(Frame, frames, frame_capacity);
    }
    frames[frame_count++] = (Frame){term, 0};
}

/* Marks all that is below `root`. A node's image starts as the node itself. */
static inline void descend(Term root, uint64_t walk, TermFilter enter, TermVisitor leave,
                           void *context) {
    size_t first_frame = frame_count;
    for (Term next = root; next != NULL || frame_count > first_frame;) {
        if (next != NULL && node_of(next)->walk != walk) {
            mark(next, walk);
            if (enter == NULL || enter(next, context)) {
                push_frame(next);
            }
        }
        next = NULL;
        if (frame_count > first_frame) {
            Frame *top = &frames[frame_count - 1];
            if (top->next_argument < top->term->arity) {
                next = top->term->arguments[top->next_argument++];
            } else {
                leave(frames[--frame_count].term, context);
            }
        }
    }
}

/* One walk from all the roots, each of which is replaced by its image. */
static inline void walk_from(size_t count, Term *roots, TermFilter enter, TermVisitor leave,
                             void *context) {
    uint64_t walk = ++walks_started;
    size_t first_saved = saved_count;
    walks_running++;
    for (size_t i = 0; i < count; i++) {
        descend(roots[i], walk, enter, leave, context);
        roots[i] = node_of(roots[i])->image;
    }
    while (saved_count > first_saved) {
        const SavedMark *old = &saved[--saved_count];
        old->node->walk = old->walk;
        old->node->image = old->image;
    }
    walks_running--;
}

void term_walk(Term term, TermFilter enter, TermVisitor leave, void *context) {
    walk_from(1, &term, enter, leave, context);
}

Term term_rebuild(Term term, const Term *arguments) {
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_VARIABLE: break;
    case TERM_SUM: return term_sum(term->value, term->arity, term->coefficients, arguments);
    case TERM_PRODUCT: return term_multiply(arguments[0], arguments[1]);
    case TERM_DIV: return term_div(arguments[0], arguments[1]);
    case TERM_MOD: return term_mod(arguments[0], arguments[1]);
    case TERM_WRAP: return term_wrap(arguments[0], term->width, term->is_signed);
    case TERM_BIT_AND: return term_bit_and(arguments[0], arguments[1], term->width);
    case TERM_POWER_OF_TWO: return term_power_of_two(arguments[0]);
    case TERM_IS_ZERO: return term_equal(arguments[0], term_integer(0));
    case TERM_AT_MOST_ZERO: return term_at_most(arguments[0], term_integer(0));
    case TERM_SAME: return term_equal(arguments[0], arguments[1]);
    case TERM_NOT: return term_not(arguments[0]);
    case TERM_AND: return term_all(term->arity, arguments);
    case TERM_OR: return term_any(term->arity, arguments);
    case TERM_CHOICE: return term_choice(arguments[0], arguments[1], arguments[2]);
    case TERM_SELECT: return term_select(arguments[0], arguments[1]);
    case TERM_STORE: return term_store(arguments[0], arguments[1], arguments[2]);
    case TERM_FILLED: return term_filled(arguments[0]);
    }
    return term;
}

typedef struct {
    uint64_t mask;
    TermReplacer replace;
    void *context;
} Substitution;

static bool may_change(Term term, void *context) {
    return (term->variable_mask & ((const Substitution *)context)->mask) != 0;
}

static Term rebuild_from_images(Term term) {
    TermList images = {0};
    term_list_start(&images, term->arity);
    bool has_changed = false;
    for (uint32_t i = 0; i < term->arity; i++) {
        term_list_add(&images, node_of(term->arguments[i])->image);
        has_changed |= images.items[i] != term->arguments[i];
    }
    Term image = has_changed ? term_rebuild(term, images.items) : term;
    term_list_end(&images);
    return image;
}

static void substitute_node(Term term, void *context) {
    const Substitution *substitution = context;
    Term image = term->kind == TERM_VARIABLE ? substitution->replace(term, substitution->context)
                                             : rebuild_from_images(term);
    assert(image == NULL || image->sort == term->sort);
    node_of(term)->image = image != NULL ? image : term;
}

Term term_substitute_within(Term term, uint64_t mask, TermReplacer replace, void *context) {
    if ((term->variable_mask & mask) != 0) {
        walk_from(1, &term, may_change, substitute_node, &(Substitution){mask, replace, context});
    }
    return term;
}

void term_substitute_each(size_t count, Term *terms, TermReplacer replace, void *context) {
    walk_from(count, terms, may_change, substitute_node,
              &(Substitution){UINT64_MAX, replace, context});
}

Term term_substitute(Term term, TermReplacer replace, void *context) {
    return term_substitute_within(term, UINT64_MAX, replace, context);
}

typedef struct {
    GPtrArray *variables;
    bool has_started;
} Collection;

/* The variables that the list holds already are marked as visited before anything else. */
static bool has_variables(Term term, void *context) {
    Collection *collection = context;
    if (!collection->has_started) {
        collection->has_started = true;
        bool is_held = false;
        for (guint i = 0; i < collection->variables->len; i++) {
            Term held = g_ptr_array_index(collection->variables, i);
            is_held |= held == term;
            mark(held, node_of(term)->walk);
        }
        return !is_held;
    }
    return term->variable_mask != 0;
}

static void collect_variable(Term term, void *context) {
    if (term->kind == TERM_VARIABLE) {
        g_ptr_array_add(((Collection *)context)->variables, (gpointer)term);
    }
}

void term_collect_variables(Term term, GPtrArray *variables) {
    if (term->variable_mask != 0) {
        term_walk(term, has_variables, collect_variable, &(Collection){variables, false});
    }
}

typedef struct {
    Term variable;
    bool is_found;
} Search;

static bool may_hold_variable(Term term, void *context) {
    const Search *search = context;
    return !search->is_found && term->id >= search->variable->id &&
           (term->variable_mask & search->variable->variable_mask) != 0;
}

static void notice_variable(Term term, void *context) {
    Search *search = context;
    search->is_found |= term == search->variable;
}

bool term_mentions(Term term, Term variable) {
    assert(variable->kind == TERM_VARIABLE);
    Search search = {variable, false};
    if (may_hold_variable(term, &search)) {
        term_walk(term, may_hold_variable, notice_variable, &search);
    }
    return search.is_found;
}

static void count_node(Term term G_GNUC_UNUSED, void *context) { ++*(size_t *)context; }

size_t term_size(Term term) {
    size_t size = 0;
    term_walk(term, NULL, count_node, &size);
    return size;
}
