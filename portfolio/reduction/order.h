/* Preference orders: which trace stands for a class of equivalent ones.
 *
 * An order ranks the threads at each state, and traces are compared at the first step where they
 * differ. The ranking depends on the threads' locations and on a small state of the order's own.
 * Every order is sound; they differ in how simple a proof the reduction has. */
#pragma once

#include "portfolio/engine.h"
#include "portfolio/reduction/thread_set.h"

/* Values of the `order` axis, for code that names one. A new order need not be among them. */
typedef enum {
    ORDER_SEQ,
    ORDER_LOCKSTEP,
    ORDER_LOOP_LOCKSTEP,
    ORDER_RATIO,
    ORDER_SIDES,
    ORDER_RANDOM,
} OrderKind;

extern const Axis order_axis;

/* The most rounds that a turn of `ratio` may have. */
#define MAX_RATIO 1000

/* Why the order's parameters are out of range, or NULL. */
const char *order_refusal(Choice choice);

typedef struct Order Order;

/* A run starts in state 0. With `seq` and `random` it stays there. */
typedef uint32_t OrderState;

/* The program is sealed, and outlives the result. */
Order *order_new(const Program *program, Choice choice);
void order_free(Order *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Order, order_free)

/* Writes the members of `threads` to `ranked`, the most preferred first, and returns how many there
 * are. Leaving a thread out does not change how the others compare. */
unsigned order_rank(const Order *order, OrderState state, const LocationId *locations,
                    ThreadSet threads, uint8_t *ranked);

OrderState order_after(const Order *order, OrderState state, unsigned thread, StepId step);

/* Whether the step goes back to the head of a loop that it lies in. */
bool order_ends_round(const Order *order, StepId step);
