#include "portfolio/explore/memtrack.h"

#include "portfolio/explore/array.h"

GArray *variables_with_roles(const Program *program) {
    GArray *roles = g_array_new(FALSE, FALSE, sizeof(VariableId));
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (program_variable(program, id)->role != ROLE_NONE) {
            g_array_append_val(roles, id);
        }
    }
    return roles;
}

typedef struct {
    const Variable *variable;
    Value value;
} Holder;

typedef struct {
    const Pool *arrays;
    GHashTable *reached;
    GArray *pending; /* Value: reached objects whose pointers are still to be followed */
    bool is_lost;
} Marker;

static bool is_reached(const Marker *marker, Value object) {
    return g_hash_table_contains(marker->reached, GSIZE_TO_POINTER(object));
}

static void reach(Value index, Value value, void *context) {
    (void)index;
    Marker *marker = context;
    if (value_is_array(value)) {
        reach(0, array_at(marker->arrays, value)->fill, marker);
        array_for_each(marker->arrays, value, reach, marker);
    } else if (value_is_plain(value) &&
               g_hash_table_add(marker->reached, GSIZE_TO_POINTER(value))) {
        g_array_append_val(marker->pending, value);
    }
}

static void follow(Marker *marker, const Holder *holder, Value object) {
    if (holder->variable->object == OBJECT_INDEXED && value_is_array(holder->value)) {
        Value cell = array_lookup(marker->arrays, holder->value, object);
        reach(0, cell != VALUE_ABSENT ? cell : array_at(marker->arrays, holder->value)->fill,
              marker);
    } else if (holder->variable->object == object) {
        reach(0, holder->value, marker);
    }
}

static void check_block(Value object, Value is_live, void *context) {
    Marker *marker = context;
    marker->is_lost |= is_live != 0 && !is_reached(marker, object);
}

static void check_blocks(Marker *marker, const Holder *holder) {
    if (holder->variable->object != OBJECT_INDEXED) {
        check_block(holder->variable->object, holder->value, marker);
    } else if (value_is_array(holder->value) &&
               array_at(marker->arrays, holder->value)->fill == 0) {
        array_for_each(marker->arrays, holder->value, check_block, marker);
    } else {
        marker->is_lost = true;
    }
}

static void add_holders(World *world, VariableId id, GArray *holders) {
    Holder holder = {program_variable(world->program, id), 0};
    uint32_t slot = world->layout->slots[id];
    if (holder.variable->kind == VARIABLE_SHARED) {
        holder.value = world->shared[slot];
        g_array_append_val(holders, holder);
        return;
    }
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (world_location(world, thread) != NO_ID &&
            world_place_of(world, thread)->routine == holder.variable->routine) {
            holder.value = world->frames[thread][slot];
            g_array_append_val(holders, holder);
        }
    }
}

bool has_lost_block(World *world, const GArray *roles) {
    g_autoptr(GArray) pointers = g_array_new(FALSE, FALSE, sizeof(Holder));
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Holder));
    for (guint i = 0; i < roles->len; i++) {
        VariableId id = g_array_index(roles, VariableId, i);
        bool is_pointer = program_variable(world->program, id)->role == ROLE_POINTER;
        add_holders(world, id, is_pointer ? pointers : blocks);
    }
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Value));
    Marker marker = {&world->calculator.arrays, reached, pending, false};
    reach(0, OBJECT_NONE, &marker);
    for (guint next = 0; next < pending->len; next++) {
        for (guint i = 0; i < pointers->len; i++) {
            const Holder *holder = &g_array_index(pointers, Holder, i);
            if (next > 0 || holder->variable->object == OBJECT_NONE) {
                follow(&marker, holder, g_array_index(pending, Value, next));
            }
        }
    }
    for (guint i = 0; i < blocks->len; i++) {
        check_blocks(&marker, &g_array_index(blocks, Holder, i));
    }
    return marker.is_lost;
}
