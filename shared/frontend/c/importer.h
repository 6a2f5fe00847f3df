/* From LLVM's IR to flat code: the state that the import_*.c files share.
 *
 * Blocks are imported as they are found to be reachable, with constants folded on the way, so a
 * library model costs only the part that the program needs. Calls through pointers are completed
 * later, as the points-to analysis finds their targets. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "shared/frontend/c/flat.h"
#include "shared/frontend/c/module.h"
#include "shared/frontend/c/outline.h"

enum {
    MAX_BUNDLE_PARTS = 4,
    MAX_CALL_DEPTH = 400,
    MAX_FLAT_OPS = 4000000,
};

/* The registers of one LLVM value; clang returns small structures as several. */
typedef struct {
    RegisterId parts[MAX_BUNDLE_PARTS];
    unsigned count;
} Bundle;

typedef struct {
    RegisterId value;
    LLVMTypeRef by_value; /* the type, if the callee gets a copy of what `value` points to */
    bool is_pointer;
} Argument;

/* What an alloca became: a register or a site. */
typedef struct Local {
    LLVMValueRef alloca;
    SourceVariable source;
    RegisterId variable;
    RegisterId known;     /* the variable's only value, once it is stored */
    RegisterId parameter; /* of a recursive frame, if the variable starts as that */
    SiteId site;
    SourceScope block; /* if entering and leaving it stand in for lifetime marks */
    unsigned store_count;
    bool has_lifetime_marks;
    bool is_stored;
    Position declared_at;
    Position initialised_at; /* of a const: the latest write that belongs to its initialiser */
    const CompoundLiteral *literal; /* if it is a const one */
    struct Local *next_to_end;      /* another temporary with the same last use */
} Local;

/* A function while it is being inlined. */
typedef struct Activation {
    struct Activation *caller;
    LLVMValueRef function;
    FrameId frame;
    unsigned depth;
    bool is_library;
    bool is_main;
    bool has_block_locals; /* some Local has a `block` */
    GArray *arguments;     /* Argument */
    GHashTable *values;    /* LLVM value -> Bundle */
    GHashTable *labels;    /* LLVM block -> Label + 1, and phi -> its variable */
    GHashTable *locals;    /* alloca -> Local */
    GHashTable *last_uses; /* instruction -> a temporary (Local) that it is the last to use */
    GPtrArray *local_list;
    GArray *worklist; /* PendingBlock */
    Label exit;
    bool returns;
    Bundle result;
    /* Of a recursive frame. Its return dispatches on `return_site`, 0 being the first call. */
    Label entry;
    RegisterId return_site;
    GArray *parameters; /* RegisterId: a variable for each argument */
    uint32_t return_count;
    Label next_return_test;
} Activation;

/* Where the importer stands. */
typedef struct {
    Activation *activation;
    Position position;
    SourceScope scope;      /* followed only if the activation has block locals */
    unsigned section_depth; /* of __facet_begin */
    uint32_t call_note;     /* 0, or the OP_NOTE_CALL of the library function that is running */
    const char *model;      /* the name of that function */
    bool is_initialising;   /* what is written now may be const */
} Cursor;

/* One of clang's warnings, with the declarations around it. Either may be NULL. */
typedef struct {
    Warning warning;
    const Declaration *function, *variable;
} PlacedWarning;

typedef struct {
    const Module *module;
    LLVMTargetDataRef layout;
    Flat *flat;
    Cursor at;
    bool is_open;              /* the last block has not ended */
    GHashTable *sites;         /* global or function -> SiteId */
    GHashTable *thread_locals; /* (global, thread) -> SiteId */
    GHashTable *threads;       /* (library's start, user's function) -> RoutineId */
    GPtrArray *activations;
    GArray *dispatches;        /* Dispatch */
    GArray *uninitialised;     /* SiteId of globals whose initialiser is still to be read */
    LLVMValueRef signed_shift; /* the next shl that clang's sanitizer has marked as signed */
    const char *limit;         /* the limit that the program has exceeded, if any */
    Outline *outline;          /* NULL until it is needed */
    GArray *warnings;          /* PlacedWarning */
} Importer;

typedef void (*DispatchHandler)(Importer *importer, LLVMValueRef function, const GArray *arguments,
                                const Bundle *result);

/* A call or a spawn through a pointer, waiting for its targets. */
typedef struct {
    uint32_t op;
    Cursor at;
    DispatchHandler handle;
    GArray *arguments; /* Argument */
    Bundle result;     /* variables */
    Label resume;
} Dispatch;

/* import.c: the outline of the source. NULL, with the block ended, if it cannot be had. */
const Outline *outline_of(Importer *importer);

/* import_emit.c: appending flat code. Nothing is appended to a block that has ended. */
void emit(Importer *importer, Op op);
Label new_label(Importer *importer);
void emit_label(Importer *importer, Label label);
void emit_jump(Importer *importer, Label label);
void emit_branch(Importer *importer, RegisterId condition, Label then, Label otherwise);
RegisterId new_value(Importer *importer, unsigned width);
RegisterId new_variable(Importer *importer, unsigned width);
RegisterId emit_value(Importer *importer, unsigned width, Op op);
void emit_assign(Importer *importer, RegisterId variable, RegisterId value);
RegisterId emit_read(Importer *importer, RegisterId variable);
RegisterId emit_compute(Importer *importer, Operator operation, bool is_signed, RegisterId left,
                        RegisterId right);
RegisterId emit_not(Importer *importer, RegisterId condition);
RegisterId emit_resize(Importer *importer, RegisterId value, unsigned width, bool is_signed);
RegisterId emit_select(Importer *importer, RegisterId condition, RegisterId then,
                       RegisterId otherwise);
RegisterId emit_offset(Importer *importer, RegisterId address, int64_t offset);
G_GNUC_PRINTF(2, 3) void emit_unsupported(Importer *importer, const char *format, ...);

/* import_value.c: types, constants and globals. */
typedef struct {
    int64_t offset;
    unsigned width;
} Leaf;
/* Appends the scalars (Leaf) of a type; wider ones are cut into words. */
void type_leaves(const Importer *importer, LLVMTypeRef type, int64_t offset, GArray *leaves);
/* The width of a scalar, or 0 if it is no scalar or too wide. */
unsigned type_width(const Importer *importer, LLVMTypeRef type);
/* Whether a value of this type can be a Bundle. */
bool type_is_supported(const Importer *importer, LLVMTypeRef type);
int64_t type_size(const Importer *importer, LLVMTypeRef type);
Bundle new_bundle(Importer *importer, LLVMTypeRef type, RegisterKind kind);
Bundle bundle_of(Importer *importer, LLVMValueRef value);
RegisterId register_of(Importer *importer, LLVMValueRef value);
RegisterId operand(Importer *importer, LLVMValueRef user, unsigned index);
void define_bundle(Importer *importer, LLVMValueRef value, Bundle bundle);
void define(Importer *importer, LLVMValueRef value, RegisterId id);
const char *symbol_name(LLVMValueRef symbol);
/* The line and column of an instruction, without the file. */
Position place_in_file(LLVMValueRef instruction);
/* The text of the string literal that a register points to, or NULL. */
const char *literal_text(const Importer *importer, RegisterId address);

/* import_global.c */
SiteId site_of_global(Importer *importer, LLVMValueRef global);
void import_initialisers(Importer *importer);

/* import_local.c */
void import_alloca(Importer *importer, LLVMValueRef alloca);
void import_declaration(Importer *importer, LLVMValueRef call);
void import_lifetime(Importer *importer, LLVMValueRef alloca, bool begins);
void import_stack_restore(Importer *importer, LLVMValueRef call);
Local *local_of(const Importer *importer, LLVMValueRef address);
RegisterId load_local(Importer *importer, const Local *local);
void store_local(Importer *importer, Local *local, LLVMValueRef store);
/* A block on the stack that lives until the function returns. */
RegisterId emit_scratch(Importer *importer, int64_t size);
void release_locals(Importer *importer);

/* import_scope.c. The block that bounds an unmarked local's life, or NULL if its function does. */
SourceScope block_of_local(Importer *importer, LLVMValueRef alloca);
bool is_compound_literal(LLVMValueRef alloca);
/* Whether the alloca is no variable of the source and no compound literal. */
bool is_temporary(const Importer *importer, LLVMValueRef alloca);
/* Whether an unmarked local may have been used already when a run reaches its declaration. */
bool jumps_back_over(const Importer *importer, const Local *local, LLVMValueRef declaration);
/* These begin and end the locals of the blocks that are entered and left. */
void enter_scope(Importer *importer, SourceScope scope);
void enter_scope_of(Importer *importer, LLVMValueRef instruction);
void enter_scope_at(Importer *importer, LLVMBasicBlockRef block);

/* import_temporary.c: a structure that clang makes for a value holds no block after its last use.
 */
void find_last_use(Importer *importer, Local *temporary);
void end_temporaries(Importer *importer, LLVMValueRef instruction);
/* Nor is it known when such a pointer starts to dangle. */
void bar_kept_temporary(Importer *importer, LLVMValueRef stored);

/* import_const.c: whether the instruction is a write that gives a const variable its value. */
bool initialises(Importer *importer, LLVMValueRef instruction);
/* Makes the local read-only if it is a const compound literal. May end the block. */
void protect_const_literal(Importer *importer, Local *local);

/* import_check.c: the branches that clang's sanitizer adds, and some that it does not. */
bool is_check(LLVMValueRef instruction);
void import_check(Importer *importer, LLVMValueRef branch);
/* Of a sum, a difference or a product. May end the block. */
bool is_signed_arithmetic(Importer *importer, LLVMValueRef expression);
void check_narrowed_index(Importer *importer, LLVMValueRef truncation, RegisterId narrow);

/* import_warning.c: what clang has warned of and left no check for. These end the block if it
 * concerns the program's start, the function that is entered, or the variable. */
void import_warnings_of_start(Importer *importer);
void import_warnings_of_function(Importer *importer);
void import_warnings_of_local(Importer *importer, const Local *local);

/* import_address.c */
void check_indexes_of_access(Importer *importer, LLVMValueRef address);
RegisterId import_address(Importer *importer, LLVMValueRef element_pointer);
SourcePlace source_place_of(const Importer *importer, LLVMValueRef address);

/* import_memory.c */
void import_load(Importer *importer, LLVMValueRef load);
void import_store(Importer *importer, LLVMValueRef store);
void import_read_modify_write(Importer *importer, LLVMValueRef instruction);
void import_compare_exchange(Importer *importer, LLVMValueRef instruction);
/* Whether this is the arithmetic of a compound assignment to an atomic, which wraps. */
bool updates_atomic(LLVMValueRef instruction);
/* There, clang 19 fills the high bits of a signed value with zeros. */
bool widens_signed_atomic(const Importer *importer, LLVMValueRef extension);
/* And it cuts a result down to the byte of a _Bool, where C compares it with 0. */
bool narrows_to_atomic_bool(LLVMValueRef truncation);

/* import_order.c. This completes a load or store, and announces it if it is atomic. */
void import_order(Importer *importer, LLVMValueRef access, Op *op);
/* What the program sees of a value that was loaded. */
RegisterId emit_polled(Importer *importer, const Op *load, RegisterId value);
/* Whether an attempt to take a lock is to fail although it need not; that is never a real run. */
RegisterId emit_pretence(Importer *importer, LLVMValueRef access);

/* import_copy.c: llvm.memcpy, llvm.memmove and llvm.memset, by the C function's name. */
void import_block_operation(Importer *importer, LLVMValueRef call, const char *name);
void emit_copy_of(Importer *importer, RegisterId to, RegisterId from, LLVMTypeRef type);

/* import_instruction.c: anything but a terminator. */
void import_instruction(Importer *importer, LLVMValueRef instruction);
RegisterId import_expression(Importer *importer, LLVMValueRef expression, LLVMOpcode opcode);

/* import_function.c. Activations are numbered like their frames. The caller of import_body has made
 * the variables for the result; a thread's root has no function. */
Activation *activation_new(Importer *importer, LLVMValueRef function, const GArray *arguments);
void activation_free(void *activation);
void import_body(Importer *importer, Activation *activation);

/* import_call.c */
void import_call(Importer *importer, LLVMValueRef call);
/* Whether this copies or fills a block, or is a call that returns a structure in memory. */
bool writes_first_argument(LLVMValueRef instruction);
GArray *arguments_new(size_t count, const RegisterId *registers);
/* An activation with variables for its result, which belong to the caller. */
Activation *begin_call(Importer *importer, LLVMValueRef function, const GArray *arguments);
Bundle read_result(Importer *importer, Bundle result);
Bundle emit_call(Importer *importer, LLVMValueRef function, const GArray *arguments);
void emit_dispatch(Importer *importer, RegisterId function, DispatchHandler handle,
                   const GArray *arguments, Bundle result);
void add_dispatch_case(Importer *importer, const Dispatch *dispatch, SiteId function);

/* import_recursion.c: false if `function` is not running already. */
bool import_recursive_call(Importer *importer, LLVMValueRef function, const GArray *arguments,
                           Bundle *result);

/* import_builtin.c, import_intrinsic.c: llvm.* and __facet_*. */
void import_builtin(Importer *importer, LLVMValueRef call, const char *name);
void import_assembly(Importer *importer, LLVMValueRef call);
bool import_intrinsic(Importer *importer, const char *name, const GArray *arguments,
                      Bundle *result);

/* import_thread.c */
void import_first_thread(Importer *importer);
void emit_spawn(Importer *importer, LLVMValueRef function, const GArray *arguments,
                const Bundle *result);
