/* The program's own names and signedness for its memory, read from clang's debug information. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

typedef enum { READING_UNKNOWN, READING_SIGNED, READING_UNSIGNED } Reading;

/* A debug type as a value, or NULL. */
typedef LLVMValueRef SourceType;

/* A function or a block in one, or NULL. */
typedef LLVMValueRef SourceScope;

typedef struct {
    const char *name; /* interned */
    SourceType type;
    bool is_function_scoped;
    bool is_const;
} SourceVariable;

/* A part of a variable, or of what a pointer points to. */
typedef struct {
    const char *name; /* of the variable or the pointer; NULL if nothing is known */
    SourceType type;  /* of the variable or the pointee */
    bool is_pointee;
    int64_t offset;       /* with every index that is not constant taken as 0 */
    int64_t index_scale;  /* the element size of the last such index */
    unsigned index_count; /* how many there are */
    LLVMValueRef index;   /* the last of them */
} SourcePlace;

/* What the second operand of llvm.dbg.declare describes. */
SourceVariable source_local(LLVMValueRef description);
SourceVariable source_global(LLVMValueRef global);

bool source_scope_is_block(SourceScope scope);
/* The block or function around a block; NULL for a function. */
SourceScope source_scope_parent(SourceScope scope);
/* Whether the scope is a block that begins at this line and column. */
bool source_scope_begins_at(SourceScope scope, unsigned line, unsigned column);

/* Whether `scope` is `block` or lies inside it. Nothing lies in NULL. */
bool source_scope_is_within(SourceScope scope, SourceScope block);

/* Narrows a place to the scalar that it starts with. Its name then reads like "p->cells[]". */
SourcePlace source_scalar(SourcePlace place);

/* What the pointer in a scalar place points to. */
SourcePlace source_pointee(SourcePlace scalar);

/* Pointers have no reading. */
Reading source_reading(SourceType type);
