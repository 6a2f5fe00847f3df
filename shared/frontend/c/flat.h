/* Flat code: a C program between LLVM's IR and facet's steps.
 *
 * All calls are inlined, each value is an integer of at most 64 bits (a pointer is one that the
 * points-to analysis finds targets for), and variables whose address is never taken are registers.
 * The operations of all threads form one list, in which a value is defined before it is used. */
#pragma once

#include "shared/frontend/c/integer.h"
#include "shared/frontend/c/source_names.h"
#include "shared/program/program.h"

typedef uint32_t RegisterId; /* 0 is none */
typedef uint32_t SiteId;     /* 0 is none; a site with one object lends it its number */
typedef uint32_t FrameId;
typedef uint32_t Label;

typedef enum {
    REGISTER_CONSTANT, /* `constant`, as an offset into the latest object of `site` if there is one
                        */
    REGISTER_VALUE,    /* assigned by one operation, which dominates its uses */
    REGISTER_VARIABLE, /* written and read only by copying */
} RegisterKind;

typedef struct {
    Number constant;
    RegisterKind kind;
    unsigned width;
    SiteId site;
    FrameId frame;
    int64_t factor;   /* the value is a multiple of this */
    const char *name; /* of a variable of the source */
    Reading reading;
    bool is_declared; /* it lives to the end of a scope; any other variable, to its last use */
} Register;

typedef enum {
    SITE_GLOBAL,
    SITE_FUNCTION,
    SITE_STACK,
    SITE_THREAD_LOCAL,
    SITE_HEAP,
    SITE_PERMANENT, /* made at run time, like the heap, but never freed */
} SiteKind;

typedef struct {
    int64_t offset;
    RegisterId value; /* a constant that is not 0 */
} InitialCell;

enum { SIZE_UNKNOWN = -1 };

/* A place in the inlined program where objects come from. */
typedef struct {
    SiteKind kind;
    const char *name;
    SourceType type;
    int64_t size;
    unsigned alignment;
    FrameId frame;
    bool is_read_only;
    bool is_zeroed;          /* but for `initial`; otherwise its contents start arbitrary */
    bool is_external;        /* declared but not defined: it may point anywhere */
    bool is_function_scoped; /* lives as long as any variable of its frame */
    GArray *initial;         /* InitialCell, by offset; may be NULL */
    LLVMValueRef definition; /* of a global or a function */
} Site;

/* One inlined call. */
typedef struct {
    FrameId parent; /* NO_ID at a thread's root */
    RoutineId thread;
    bool is_recursive; /* it, or a frame that it was called from */
} Frame;

typedef struct {
    const char *name;
    Label entry;
    FrameId root;
    RegisterId self, argument; /* variables that OP_SPAWN sets; 0 in the first thread */
} FlatThread;

typedef struct {
    SiteId function;
    Label label;
} DispatchCase;

#define WEAK_ORDER_MESSAGE                                                                         \
    "a memory order weaker than seq_cst; --memory-model sc assumes sequential consistency"

/* What an access does, as far as the order of two of them matters: see docs/memory-orders.md. */
typedef enum {
    USE_NONE,
    USE_READ,
    USE_WRITE, /* or any update that is not one of these: */
    USE_ADD,   /* these three drop the old value */
    USE_OR,
    USE_AND,
    USE_TAKE,   /* an acquiring exchange for 1, or compare-exchange of 0 for 1 */
    USE_UNLOCK, /* a releasing store of 0 */
} Use;

typedef enum {
    STRENGTH_FULL,  /* seq_cst, or not atomic */
    STRENGTH_PAIRS, /* it acquires if it reads, and releases if it writes */
    STRENGTH_LESS,
} Strength;

typedef enum {
    OP_LABEL,
    OP_COPY,         /* result := a */
    OP_ARBITRARY,    /* result := any value; from a to b if they are given */
    OP_GUESS,        /* likewise, for a value that is not modelled; `text` may say why */
    OP_SPURIOUSLY,   /* result := 0, or spuriously 1 if a */
    OP_FORGET,       /* the variable `result` goes out of scope */
    OP_COMPUTE,      /* result := a `operation` b */
    OP_SELECT,       /* result := a ? b : c */
    OP_OFFSET,       /* result := a + b * scale; if `count` is not 0, b is known to be below it */
    OP_LOAD,         /* result := *a */
    OP_STORE,        /* *a := b */
    OP_ALLOCATE,     /* an object of `site` with a bytes begins; result := its address, if asked */
    OP_RELEASE,      /* the latest object of the stack site `site` ends */
    OP_CLEAR,        /* the temporary `site` will not be read before it is written again */
    OP_FREE,         /* of a */
    OP_SIZE,         /* result := the size of the block a */
    OP_COPY_BLOCK,   /* the block a gets the contents of the block b */
    OP_REQUIRE,      /* a == 0 is undefined, and violates `property` */
    OP_SUPPORTED_IF, /* a == 0 is not modelled */
    OP_APART,        /* the c bytes at a and those at b must not partly overlap */
    OP_ANNOUNCE,     /* the next load or store is an atomic one at a, with the Use b */
    OP_ASSUME,
    OP_AWAIT,
    OP_AWAIT_OR_WAKE,
    OP_ENTER_ATOMIC,
    OP_LEAVE_ATOMIC,
    OP_SPAWN, /* starts thread `target` with id a and argument b */
    OP_JOIN,  /* result := what the thread with id a returned */
    OP_PUSH,  /* saves the variables of frame `target`, and those below it, for call `other` */
    OP_POP,
    OP_NOTE_CALL, /* of the library function `text`, if any, whose first pointer is a */
    /* The rest end a block. */
    OP_JUMP,
    OP_BRANCH,   /* to `target` if a, else to `other` */
    OP_DISPATCH, /* to the case for the function that a points to */
    OP_FAIL,     /* violates `property`; if that is 0, something is not modelled */
    OP_STOP,
    OP_EXIT,
    OP_FINISH, /* the thread returns a */
} OpKind;

typedef struct {
    OpKind kind;
    RegisterId result, a, b, c;
    FrameId frame;
    Position position;
    Operator operation;
    bool is_signed;
    bool is_atomic;
    bool is_library_code;
    bool is_library_state; /* between __facet_begin and __facet_end */
    bool is_initialising;  /* a store that may go to read-only memory */
    bool is_terminator;    /* a store of the 0 that ends a string from the input */
    bool is_poll;          /* a relaxed load, of which a proof takes the value as unknown */
    bool is_exclusive;     /* a load that races as a write does */
    Strength strength;
    RegisterId use;  /* of an atomic access, if orders are checked: holds a Use */
    Reading reading; /* of a load or store, as the source declares it */
    PropertySet property;
    SiteId site;
    uint32_t target, other;
    int64_t scale, count;
    const char *text;  /* a message, or the name of what is accessed; c is then its index */
    const char *model; /* the library function that the program has called, if it is running */
    GArray *cases;     /* DispatchCase */
} Op;

typedef struct {
    GArray *ops, *registers, *sites, *frames, *threads;
    Label label_count;
    unsigned pointer_width;
    PropertySet properties;
    bool checks_orders; /* if so, weak orders get probes and leave `weak_order` alone */
    bool has_sections;  /* of the program's own */
    Position weak_order;
    RegisterId thread_result; /* stands for whatever any thread returns */
} Flat;

static inline Op *flat_op(const Flat *flat, uint32_t index) {
    return &g_array_index(flat->ops, Op, index);
}
static inline Register *flat_register(const Flat *flat, RegisterId id) {
    return &g_array_index(flat->registers, Register, id);
}
static inline Site *flat_site(const Flat *flat, SiteId id) {
    return &g_array_index(flat->sites, Site, id);
}
static inline Frame *flat_frame(const Flat *flat, FrameId id) {
    return &g_array_index(flat->frames, Frame, id);
}
static inline FlatThread *flat_thread(const Flat *flat, RoutineId id) {
    return &g_array_index(flat->threads, FlatThread, id);
}
static inline unsigned flat_width(const Flat *flat, RegisterId id) {
    return flat_register(flat, id)->width;
}
static inline bool op_ends_block(const Op *op) { return op->kind >= OP_JUMP; }

Flat *flat_new(unsigned pointer_width, PropertySet properties);
void flat_free(Flat *flat);

RegisterId flat_add_register(Flat *flat, Register added);
SiteId flat_add_site(Flat *flat, Site added);
RegisterId flat_constant(Flat *flat, unsigned width, Number value);
RegisterId flat_address(Flat *flat, SiteId site, Number offset);

/* Whether the register is a constant number, and not an address. */
bool flat_is_number(const Flat *flat, RegisterId id);

/* Whether `frame` is `ancestor` or was called from it. */
bool flat_is_within(const Flat *flat, FrameId frame, FrameId ancestor);

/* The bytes that a load or store covers. */
unsigned flat_access_size(const Flat *flat, const Op *op);

/* Whether the site's object ends when a thread that is in `frame` finishes. */
bool flat_is_on_stack(const Flat *flat, SiteId site, FrameId frame);
