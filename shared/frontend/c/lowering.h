/* The state that the lower_*.c files share.
 *
 * An operation without an effect takes no step: its value is a term over temporaries, which never
 * change while the value is in use. Reading a cell, or a variable that may change, copies it into a
 * temporary. */
#pragma once

#include "shared/frontend/c/regions.h"

/* The value of a register. One that may be an address has an object, and its number is then an
 * exact offset; with object 0 the number is the value, read as unsigned. */
typedef struct {
    Term object; /* NULL if it is never an address */
    Integer number;
} Value;

/* The variables that keep a Value, or an array of them. */
typedef struct {
    VariableId number;
    VariableId object; /* NO_ID if it never holds an address */
    unsigned width;
    Reading reading;
    Number low, high;
    const Targets *targets;
    bool is_temporary; /* it keeps no block reachable after its last use */
} Slot;

typedef struct {
    const char *name;
    bool is_named_in_source;
    RoutineId owner; /* NO_ID if shared */
    FrameId frame;   /* NO_ID unless it is a register */
    unsigned dimensions;
} Storage;

/* A variable register. One whose type is not known is read as the values written to it suggest. */
typedef struct {
    Slot slot;
    bool exists, is_settled;
    unsigned unseen_writes;
    VariableId input; /* for OP_ARBITRARY, or NO_ID */
} RegisterSlot;

/* The cells at one offset of a region, or all its cells if it is an array. */
typedef struct {
    int64_t offset;
    Slot slot;
} CellSlot;

/* One cell: a slot, with an index for each of its dimensions. */
typedef struct {
    const Slot *slot;
    Term indexes[2];
    unsigned index_count;
} Cell;

/* What is known of each object while the program runs. */
typedef enum { RECORD_SIZE, RECORD_HAS_ENDED, RECORD_IS_ON_HEAP, RECORD_COUNT } Record;

/* A variable that may hold the last pointer to a block. */
typedef struct {
    VariableId variable;
    const Targets *targets;
    int32_t object; /* as in Variable */
    bool is_temporary;
} Holder;

/* The steps that save and restore the variables of a recursive frame. */
typedef struct {
    LocationId from, to;
    FrameId frame;
    Label call;
    bool is_push;
} FrameMove;

typedef struct {
    FrameId frame;
    int depth_change; /* of atomic sections, made by the one step that leaves */
} LocationFacts;

typedef struct {
    bool has_atomics;
    Strength least;
    unsigned weak_uses; /* a bit for each Use that a weak access may have */
    Position position;  /* of its first weak access */
} RegionOrder;

/* What is needed to check that the order of weak atomics does not matter. */
typedef struct {
    RegionOrder *regions; /* NULL if there is nothing to check */
    RegionId signal; /* the one cell on which acquiring and releasing accesses may race, or NO_ID */
    VariableId use, object, start, size; /* the access that is announced */
    VariableId count; /* of open announcements: it lets a proof see that joined threads left none */
    bool is_heard;
} Orders;

typedef struct {
    const Flat *flat;
    const PointsTo *points_to;
    Objects objects;
    Regions regions;
    Orders orders;
    Program *program;

    const Op *op;
    bool has_shortcut; /* see shortcuts.h */
    RoutineId routine;
    LocationId here;
    GArray *assignments; /* Assignment: of the next step */
    GArray *notes;       /* Note: likewise */

    LocationId *labels;
    Value *values;           /* by register */
    RegisterSlot *variables; /* by register */
    Slot *results;           /* by thread */
    GArray **cells;          /* by region: CellSlot, sorted */
    VariableId *terminators; /* by region; NO_ID for most */
    VariableId *records;     /* by family and Record */
    VariableId *latest;      /* by site: the object of a dynamic variable */
    VariableId places;       /* by object: where it lies in memory */
    VariableId block_count;  /* for valid-memcleanup */
    GArray *variable_frames; /* FrameId */
    GArray *locations;       /* LocationFacts */
    GArray *holders;         /* Holder */
    GArray *frame_moves;     /* FrameMove */
} Lowering;

static inline bool is_asked(const Lowering *lowering, PropertySet properties) {
    return (lowering->flat->properties & properties) != 0;
}
static inline const Targets *targets_of(const Lowering *lowering, RegisterId id) {
    return points_to_targets(lowering->points_to, id);
}
static inline Term object_of(Value value) {
    return value.object != NULL ? value.object : term_integer(0);
}
static inline Term term_is(Term term, Number value) {
    return term_equal(term, term_integer(value));
}
static inline LocationFacts *location_facts(const Lowering *lowering, LocationId id) {
    return &g_array_index(lowering->locations, LocationFacts, id);
}

/* lower_step.c: writing steps from `here`. A NULL condition is true. */
LocationId new_location(Lowering *lowering, LocationKind kind);
VariableId new_integer(Lowering *lowering, Storage storage, Number low, Number high);
void set_range(Lowering *lowering, VariableId variable, Number low, Number high);
Term new_input(Lowering *lowering, VariableKind kind, Number low, Number high, unsigned dimensions);
/* Sets variable[indexes] in the next step, on top of what that step assigns already. */
void assign_at(Lowering *lowering, VariableId variable, const Term *indexes, unsigned count,
               Term value);
void assign(Lowering *lowering, VariableId variable, Term value);
void add_note(Lowering *lowering, Note note);
/* Adds a step with the assignments and notes so far. */
void add_step(Lowering *lowering, Step step);
void add_move(Lowering *lowering, LocationId to, Term guard, Term defined);
/* Adds a move if it has something to do, and goes on from its end. */
void advance(Lowering *lowering, Term guard, Term defined);
void add_probe(Lowering *lowering, Step probe);
/* A probe if `property` was asked, or is 0. */
void add_failure(Lowering *lowering, PropertySet property, Term guard, const char *message);
/* For LTL, a probe that tells undefined behaviour from a failed assumption. */
void mark_undefined(Lowering *lowering, Term guard);

/* lower_slot.c */
Integer address_offset(Term offset);
Slot new_slot(Lowering *lowering, Storage storage, unsigned width, Reading reading,
              const Targets *targets);
void set_reading(Lowering *lowering, Slot *slot, Reading reading);
Value read_cell(const Lowering *lowering, Cell cell);
void write_cell(Lowering *lowering, Cell cell, Value value);
/* The number that a slot would keep for a value. */
Term stored_number(const Slot *slot, Value value);
/* A temporary for values within the range of `number`; it can hold addresses if `targets` has any.
 */
Value new_temporary(Lowering *lowering, Integer number, unsigned width, const Targets *targets);
void assign_temporary(Lowering *lowering, Value temporary, Value value, unsigned width);
/* The value as an address has it, with an object. */
Value as_address(Value value, unsigned width);

/* lower_register.c */
void count_writes(Lowering *lowering);
Value value_of(Lowering *lowering, RegisterId id);
const Slot *settled_slot(Lowering *lowering, RegisterId id);
void lower_copy(Lowering *lowering);
void lower_choice(Lowering *lowering);
void forget(Lowering *lowering, RegisterId id);
void note_value(Lowering *lowering, Value value, unsigned width, Reading reading);

/* lower_compute.c */
/* An address that is used as a number is a guess. May add steps. */
Integer number_of(Lowering *lowering, RegisterId id);
Term condition_of(Lowering *lowering, RegisterId id);
void lower_compute(Lowering *lowering);
void lower_select(Lowering *lowering);
void lower_offset(Lowering *lowering);

/* lower_region.c */
void create_cells(Lowering *lowering);
Cell region_cell(const Lowering *lowering, RegionId id, Term object, Term offset);
/* The regions of a site; never NULL. */
const GArray *regions_of_site(const Lowering *lowering, SiteId site);

/* lower_terminator.c */
void create_terminator(Lowering *lowering, RegionId id);
void forget_terminators(Lowering *lowering, SiteId site, Term object);
/* For the store that is being lowered. */
void follow_terminator(Lowering *lowering, RegionId id, Term object, Term offset);
Value with_terminator(const Lowering *lowering, RegionId id, Term object, Term offset, Value cell);

/* lower_order.c */
void survey_orders(Lowering *lowering);
void lower_announcement(Lowering *lowering);
/* For the access that is being lowered; `loaded` is NULL for a store. */
void check_order(Lowering *lowering, RegionId region, Value address, Term guard,
                 const Value *loaded);

/* lower_access.c */
/* One way in which an address may find its object. All dynamic objects are one way. */
typedef struct {
    SiteId site; /* the first, if they are dynamic */
    bool is_dynamic;
    Term guard;
    Term object;
} Destination;
GArray *destinations_of(Lowering *lowering, RegisterId address);
/* Bars TRUE where the address came from a number, and returns the condition that it did. */
Term bar_laundered(Lowering *lowering, RegisterId address);
void lower_access(Lowering *lowering);

/* lower_object.c */
Term read_record(Lowering *lowering, SiteId site, Term object, Record record);
Term object_of_site(Lowering *lowering, SiteId id);
Term live_block_count(Lowering *lowering);
/* The number under which the library's accesses to this region race. */
uint32_t lock_region(const Lowering *lowering, RegionId id);
void lower_allocate(Lowering *lowering);
void drop_contents(Lowering *lowering, SiteId site);
void release(Lowering *lowering, SiteId site);
void lower_free(Lowering *lowering);
void lower_size(Lowering *lowering);

/* lower_block_copy.c */
void lower_block_copy(Lowering *lowering);

/* lower_control.c */
LocationId location_of_label(Lowering *lowering, Label label);
void lower_op(Lowering *lowering);

/* lower_recursion.c */
void lower_frame_move(Lowering *lowering);
void complete_frame_moves(Lowering *lowering);

/* lower_memtrack.c */
void add_holder(Lowering *lowering, Holder holder);
bool may_hold_block(const Lowering *lowering, const Targets *targets);
/* False only if the object, which is among the targets or 0, is no live block. */
Term is_live_block(Lowering *lowering, const Targets *targets, Term object);
/* The next step overwrites a pointer to `object`, or many pointers at once if that is NULL. */
void drop_pointer(Lowering *lowering, Term object, const Targets *targets);
void complete_memtrack(Lowering *lowering);

/* atomic_sections.c */
void mark_atomic_sections(Lowering *lowering);
