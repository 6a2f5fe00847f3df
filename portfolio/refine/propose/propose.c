#include "portfolio/refine/propose/propose.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/refine/model/relaxation.h"
#include "portfolio/refine/propose/pace.h"

/* In larger programs loops are not paired, since looking at them would delay every engine. */
enum { MAX_PACED_STEPS = 400, MAX_PACED_LOOPS = 8 };

static const Pace *pace_at(const GArray *paces, guint index) {
    return &g_array_index(paces, Pace, index);
}

/* A thread's bit in the parameter of order=sides. */
static uint32_t side_bit(const Pace *pace) { return pace->slot <= 32 ? 1U << (pace->slot - 1) : 0; }

G_GNUC_PRINTF(2, 3) static void add(GPtrArray *specs, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *spec = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(specs, spec, g_str_equal, NULL)) {
        g_free(spec);
    } else {
        g_ptr_array_add(specs, spec);
    }
}

/* Loops keep step if each takes rounds in inverse proportion to its stride. */
static void add_ratio(const GArray *paces, GPtrArray *orders) {
    if (paces->len == 2 && pace_at(paces, 0)->slot == 1) {
        uint32_t first = pace_at(paces, 0)->stride;
        uint32_t second = pace_at(paces, 1)->stride;
        uint32_t common = (uint32_t)number_gcd(first, second);
        if (first != second) {
            add(orders, "ratio:%u:%u", second / common, first / common);
        }
    }
}

static void add_sides(const GArray *paces, uint32_t side, GPtrArray *orders) {
    uint32_t strides[2] = {1, 1};
    uint32_t other = 0;
    for (guint i = 0; i < paces->len; i++) {
        bool is_other = !(side & side_bit(pace_at(paces, i)));
        strides[is_other] = MAX(strides[is_other], pace_at(paces, i)->stride);
        other |= is_other ? side_bit(pace_at(paces, i)) : 0;
    }
    bool swaps = strides[0] > strides[1];
    add(orders, "sides:%u:%u", swaps ? other : side, strides[!swaps] / strides[swaps]);
}

static bool covers_both(const Pace *whole, const Pace *first, const Pace *second) {
    for (guint i = 0; i < first->extents->len; i++) {
        for (guint j = 0; j < second->extents->len; j++) {
            Term left = terms_at(first->extents, i);
            Term right = terms_at(second->extents, j);
            Term sum = term_add(left, right);
            /* A consumer of an empty queue has no way to go, and is no part of a split range. */
            if (!term_is_constant(left) && !term_is_constant(right) && !term_is_constant(sum) &&
                terms_have(whole->extents, sum)) {
                return true;
            }
        }
    }
    return false;
}

/* A loop that goes as far as two others together keeps step with one after the other. */
static void add_split_ranges(const GArray *paces, GPtrArray *orders) {
    for (guint whole = 0; whole < paces->len; whole++) {
        for (guint i = 0; i < paces->len; i++) {
            for (guint j = 0; j < i; j++) {
                if (i != whole && j != whole &&
                    covers_both(pace_at(paces, whole), pace_at(paces, i), pace_at(paces, j))) {
                    add_sides(paces, side_bit(pace_at(paces, whole)), orders);
                }
            }
        }
    }
}

static bool write_in_common(const Pace *first, const Pace *second) {
    for (guint i = 0; i < first->written->len; i++) {
        if (terms_have(second->written, terms_at(first->written, i))) {
            return true;
        }
    }
    return false;
}

/* Loops that write the same variables share one job, which keeps step with the others' job. */
static void add_teams(const GArray *paces, GPtrArray *orders) {
    for (guint i = 0; i < paces->len; i++) {
        uint32_t team = 0;
        guint size = 0;
        for (guint j = 0; j < paces->len; j++) {
            bool is_member = write_in_common(pace_at(paces, i), pace_at(paces, j));
            team |= is_member ? side_bit(pace_at(paces, j)) : 0;
            size += is_member;
        }
        if (size > 1 && size < paces->len) {
            add_sides(paces, team, orders);
            return;
        }
    }
}

static void add_orders(const Program *program, GPtrArray *orders) {
    Instances *instances = instances_new(program, 1);
    Actions *actions = actions_new(instances);
    g_autoptr(GArray) paces = paces_find(actions);
    if (paces->len <= MAX_PACED_LOOPS) {
        add_ratio(paces, orders);
        add_split_ranges(paces, orders);
    }
    if (paces->len >= 2) {
        add(orders, "loop-lockstep");
    }
    add(orders, "seq");
    if (paces->len <= MAX_PACED_LOOPS) {
        add_teams(paces, orders);
    }
    actions_free(actions);
    instances_free(instances);
}

static bool has_assumptions(const Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (assumptions_of(program, program_step(program, id)) != 0) {
            return true;
        }
    }
    return false;
}

void refine_propose(const Program *program, GPtrArray *specs) {
    g_autoptr(GPtrArray) orders = g_ptr_array_new_with_free_func(g_free);
    bool is_small = program != NULL && program->steps->len <= MAX_PACED_STEPS;
    if (is_small) {
        add_orders(program, orders);
    } else {
        add(orders, "seq");
        add(orders, "loop-lockstep");
    }
    bool may_be_lazy = program == NULL || (is_small && has_assumptions(program));
    for (guint i = 0; i < orders->len; i++) {
        const char *order = orders->pdata[i];
        add(specs, "order=%s,commute=stratified", order);
        if (may_be_lazy && !g_str_equal(order, "seq")) {
            add(specs, "order=%s,commute=stratified,guards=lazy", order);
        }
        if (i == MIN(1, orders->len - 1)) {
            add(specs, "order=seq,commute=stratified,predicates=weakest");
        }
    }
    add(specs, "order=%s,commute=conditional,predicates=horn", (const char *)orders->pdata[0]);
}
