#include "portfolio/explore/array.h"

static Value add_array(Pool *arrays, Array array) {
    if (array.fill == VALUE_ABSENT && array.cells == VALUE_ABSENT) {
        return array.base;
    }
    uint64_t words[] = {(uint64_t)array.fill, (uint64_t)array.base, (uint64_t)array.cells};
    return VALUE_ARRAY + pool_add(arrays, words, G_N_ELEMENTS(words));
}

static Array parts_of(const Pool *arrays, Value array) {
    return value_is_term(array) ? (Array){VALUE_ABSENT, array, VALUE_ABSENT}
                                : *array_at(arrays, array);
}

static uint64_t prefix_of(uint64_t index, uint64_t shift) { return index >> shift >> BRANCH_BITS; }
static unsigned digit_of(uint64_t index, uint64_t shift) { return (index >> shift) % BRANCH_WIDTH; }
static uint64_t first_index(const Branch *branch) {
    return branch->prefix << BRANCH_BITS << branch->shift;
}

static Branch empty_branch(uint64_t index, uint64_t shift) {
    Branch branch = {.prefix = prefix_of(index, shift), .shift = shift};
    for (unsigned i = 0; i < BRANCH_WIDTH; i++) {
        branch.children[i] = VALUE_ABSENT;
    }
    return branch;
}

/* Leaves out a branch that is empty, or that only leads to another. */
static Value add_branch(Pool *arrays, const Branch *branch) {
    unsigned count = 0;
    Value only = VALUE_ABSENT;
    for (unsigned i = 0; i < BRANCH_WIDTH; i++) {
        if (branch->children[i] != VALUE_ABSENT) {
            only = branch->children[i];
            count++;
        }
    }
    if (count == 0 || (count == 1 && branch->shift > 0)) {
        return only;
    }
    return VALUE_BRANCH +
           pool_add(arrays, (const uint64_t *)branch, sizeof *branch / sizeof(uint64_t));
}

/* The lowest branch that has `tree` as one child, and room for `index` in another. */
static Branch branch_above(const Pool *arrays, Value tree, uint64_t index) {
    uint64_t other = first_index(branch_at(arrays, tree));
    uint64_t highest_difference = 63U - (unsigned)__builtin_clzll(index ^ other);
    Branch branch = empty_branch(index, highest_difference / BRANCH_BITS * BRANCH_BITS);
    branch.children[digit_of(other, branch.shift)] = tree;
    return branch;
}

static Value put(Pool *arrays, Value tree, uint64_t index, Value element) {
    Branch branch = tree == VALUE_ABSENT ? empty_branch(index, 0) : *branch_at(arrays, tree);
    if (branch.prefix != prefix_of(index, branch.shift)) {
        branch = branch_above(arrays, tree, index);
    }
    Value *child = &branch.children[digit_of(index, branch.shift)];
    Value changed = branch.shift == 0 ? element : put(arrays, *child, index, element);
    if (changed == *child) {
        return tree;
    }
    *child = changed;
    return add_branch(arrays, &branch);
}

Value array_filled(Pool *arrays, Value element) {
    return add_array(arrays, (Array){element, VALUE_ABSENT, VALUE_ABSENT});
}

Value array_lookup(const Pool *arrays, Value array, Value index) {
    Value tree = parts_of(arrays, array).cells;
    while (tree != VALUE_ABSENT) {
        const Branch *branch = branch_at(arrays, tree);
        if (branch->prefix != prefix_of((uint64_t)index, branch->shift)) {
            return VALUE_ABSENT;
        }
        tree = branch->children[digit_of((uint64_t)index, branch->shift)];
        if (branch->shift == 0) {
            break;
        }
    }
    return tree;
}

Value array_select(Pool *arrays, Value array, Value index) {
    Value element = array_lookup(arrays, array, index);
    if (element != VALUE_ABSENT) {
        return element;
    }
    Array parts = parts_of(arrays, array);
    return parts.fill != VALUE_ABSENT
               ? parts.fill
               : value_from_term(arrays, term_select(value_unbox(parts.base), term_integer(index)));
}

Value array_store(Pool *arrays, Value array, Value index, Value element) {
    Array parts = parts_of(arrays, array);
    Value cells =
        put(arrays, parts.cells, (uint64_t)index, element == parts.fill ? VALUE_ABSENT : element);
    if (cells == parts.cells) {
        return array;
    }
    parts.cells = cells;
    return add_array(arrays, parts);
}

Value array_erase(Pool *arrays, Value array, Value index) {
    return array_store(arrays, array, index, VALUE_ABSENT);
}

static void visit_tree(const Pool *arrays, Value tree, CellVisitor visit, void *context) {
    if (tree == VALUE_ABSENT) {
        return;
    }
    Branch branch = *branch_at(arrays, tree);
    for (unsigned i = 0; i < BRANCH_WIDTH; i++) {
        if (branch.shift > 0) {
            visit_tree(arrays, branch.children[i], visit, context);
        } else if (branch.children[i] != VALUE_ABSENT) {
            visit((Value)(first_index(&branch) + i), branch.children[i], context);
        }
    }
}

void array_for_each(const Pool *arrays, Value array, CellVisitor visit, void *context) {
    visit_tree(arrays, parts_of(arrays, array).cells, visit, context);
}
