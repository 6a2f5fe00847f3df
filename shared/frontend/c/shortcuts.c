/* One pass backwards. Between two labels of a frame its code runs straight through, and the calls
 * that lie in between cannot reach its variables. */
#include "shared/frontend/c/shortcuts.h"

/* Indexes of operations; NO_ID is "never". */
typedef struct {
    const Flat *flat;
    uint32_t *last_use;   /* by register, also through values computed from it */
    uint32_t *next_read;  /* by register */
    uint32_t *next_write; /* by register */
    uint32_t *next_label; /* by frame */
} Future;

static bool is_own_variable(const Future *future, const Op *op, RegisterId id) {
    const Register *known = flat_register(future->flat, id);
    return id != 0 && known->kind == REGISTER_VARIABLE && known->frame == op->frame;
}

static bool has_shortcut(const Future *future, const Op *op) {
    uint32_t end = future->next_label[op->frame];
    if (op->kind == OP_COPY && is_own_variable(future, op, op->a)) {
        uint32_t last_use = future->last_use[op->result];
        return last_use <= future->next_write[op->a] && last_use < end;
    }
    return op->kind == OP_ARBITRARY && is_own_variable(future, op, op->result) &&
           future->next_write[op->result] < MIN(end, future->next_read[op->result]);
}

static void note_op(Future *future, const Op *op, uint32_t index) {
    bool is_pure = op->kind == OP_COMPUTE || op->kind == OP_SELECT || op->kind == OP_OFFSET;
    uint32_t until = is_pure ? MAX(index, future->last_use[op->result]) : index;
    const RegisterId operands[] = {op->a, op->b, op->c, op->use};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        future->last_use[operands[i]] = MAX(future->last_use[operands[i]], until);
        future->next_read[operands[i]] = index;
    }
    future->next_write[op->result] = index;
    if (op->kind == OP_LABEL) {
        future->next_label[op->frame] = index;
    }
}

bool *shortcuts_find(const Flat *flat) {
    g_autofree uint32_t *last_use = g_new0(uint32_t, flat->registers->len);
    g_autofree uint32_t *next_read = ids_new(flat->registers->len);
    g_autofree uint32_t *next_write = ids_new(flat->registers->len);
    g_autofree uint32_t *next_label = ids_new(flat->frames->len);
    Future future = {flat, last_use, next_read, next_write, next_label};
    bool *shortcuts = g_new(bool, flat->ops->len);
    for (uint32_t index = flat->ops->len; index-- > 0;) {
        shortcuts[index] = has_shortcut(&future, flat_op(flat, index));
        note_op(&future, flat_op(flat, index), index);
    }
    return shortcuts;
}
