/* A function's own variables: registers if only loads and stores see their address, else sites. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "shared/frontend/c/importer.h"

static bool is_lifetime_mark(LLVMValueRef user) {
    return LLVMIsAIntrinsicInst(user) &&
           g_str_has_prefix(symbol_name(LLVMGetCalledValue(user)), "llvm.lifetime.");
}

/* Looks at every use, and says whether the local can be a register. */
static bool survey(const Importer *importer, Local *local) {
    LLVMTypeRef type = LLVMGetAllocatedType(local->alloca);
    LLVMValueRef count = LLVMGetOperand(local->alloca, 0);
    unsigned width = type_width(importer, type);
    bool is_private =
        width > 0 && LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) == 1;
    for (LLVMUseRef use = LLVMGetFirstUse(local->alloca); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_lifetime_mark(user)) {
            local->has_lifetime_marks = true;
        } else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != local->alloca) {
            local->store_count++;
            is_private &= type_width(importer, LLVMTypeOf(LLVMGetOperand(user, 0))) == width;
        } else {
            is_private &= LLVMIsALoadInst(user) && type_width(importer, LLVMTypeOf(user)) == width;
        }
    }
    return is_private;
}

static Local *add_local(Importer *importer, LLVMValueRef alloca) {
    Local *local = g_new0(Local, 1);
    local->alloca = alloca;
    g_ptr_array_add(importer->at.activation->local_list, local);
    return local;
}

static RegisterId allocated_size(Importer *importer, LLVMValueRef alloca) {
    unsigned width = importer->flat->pointer_width;
    RegisterId count = emit_resize(importer, operand(importer, alloca, 0), width, false);
    int64_t each = type_size(importer, LLVMGetAllocatedType(alloca));
    return emit_compute(importer, OPERATOR_MULTIPLY, false, count,
                        flat_constant(importer->flat, width, each));
}

static void allocate(Importer *importer, SiteId site, RegisterId size) {
    const Register *bytes = flat_register(importer->flat, size);
    flat_site(importer->flat, site)->size =
        flat_is_number(importer->flat, size) && bytes->constant >= 0 ? (int64_t)bytes->constant
                                                                     : SIZE_UNKNOWN;
    emit(importer, (Op){.kind = OP_ALLOCATE, .site = site, .a = size});
}

static void begin_life(Importer *importer, const Local *local) {
    if (local->variable != 0) {
        emit(importer, (Op){.kind = OP_ARBITRARY, .result = local->variable});
    } else {
        allocate(importer, local->site, allocated_size(importer, local->alloca));
    }
}

static void end_life(Importer *importer, const Local *local) {
    if (local->site != 0) {
        emit(importer, (Op){.kind = OP_RELEASE, .site = local->site});
    } else if (importer->flat->properties & PROPERTY_VALID_MEMTRACK) {
        emit(importer, (Op){.kind = OP_FORGET, .result = local->variable});
    }
}

static SiteId stack_site(Importer *importer, unsigned alignment) {
    return flat_add_site(importer->flat, (Site){.kind = SITE_STACK,
                                                .alignment = alignment,
                                                .frame = importer->at.activation->frame,
                                                .is_function_scoped = true});
}

static bool holds_parameter(LLVMValueRef alloca) {
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMIsAArgument(LLVMGetOperand(user, 0))) {
            return true;
        }
    }
    return false;
}

/* What runs elsewhere may run many times in one call, as alloca() in a loop does. */
static bool is_in_entry_block(const Importer *importer, LLVMValueRef instruction) {
    return LLVMGetInstructionParent(instruction) ==
           LLVMGetEntryBasicBlock(importer->at.activation->function);
}

void import_alloca(Importer *importer, LLVMValueRef alloca) {
    Local *local = add_local(importer, alloca);
    g_hash_table_insert(importer->at.activation->locals, alloca, local);
    bool is_private = survey(importer, local);
    bool is_unmarked = !local->has_lifetime_marks && LLVMInstructionGetDebugLoc(alloca) == NULL &&
                       !importer->at.activation->is_library;
    if (is_unmarked) {
        local->block = block_of_local(importer, alloca);
        local->has_lifetime_marks = local->block != NULL;
        importer->at.activation->has_block_locals |= local->block != NULL;
    }
    if (is_private) {
        local->variable =
            new_variable(importer, type_width(importer, LLVMGetAllocatedType(alloca)));
        flat_register(importer->flat, local->variable)->is_declared = local->block != NULL;
    } else {
        local->site = stack_site(importer, LLVMGetAlignment(alloca));
        flat_site(importer->flat, local->site)->is_function_scoped =
            !local->has_lifetime_marks && is_in_entry_block(importer, alloca);
        define(importer, alloca, flat_address(importer->flat, local->site, 0));
        if (is_unmarked && local->block == NULL) {
            find_last_use(importer, local);
        }
    }
    protect_const_literal(importer, local);
    if (!local->has_lifetime_marks && !(local->variable != 0 && holds_parameter(alloca))) {
        begin_life(importer, local);
    }
}

Local *local_of(const Importer *importer, LLVMValueRef address) {
    return g_hash_table_lookup(importer->at.activation->locals, address);
}

/* A large structure is passed as the address of a copy, which bind_parameter has made. */
static void declare_copied_parameter(Importer *importer, LLVMValueRef parameter,
                                     SourceVariable source) {
    SiteId copy = flat_register(importer->flat, register_of(importer, parameter))->site;
    if (copy != 0 && flat_site(importer->flat, copy)->frame == importer->at.activation->frame) {
        flat_site(importer->flat, copy)->is_read_only = source.is_const;
    }
}

static bool has_initialiser(Importer *importer, const Local *local) {
    const Outline *outline = outline_of(importer);
    const char *function = symbol_name(importer->at.activation->function);
    const Declaration *declaration =
        outline == NULL ? NULL
                        : outline_local(outline, function, local->source.name, local->declared_at);
    return declaration != NULL && declaration->has_initialiser;
}

/* clang leaves out the marks near labels, but each pass over a declaration without an initialiser
 * makes the value indeterminate (C11 6.2.4p6). The object stays, so pointers to it remain valid. */
static void pass_declaration(Importer *importer, const Local *local, LLVMValueRef declaration) {
    bool is_variable_length = LLVMInstructionGetDebugLoc(local->alloca) != NULL;
    if ((local->has_lifetime_marks && local->block == NULL) || is_variable_length) {
        return;
    }
    bool is_unused = local->variable != 0 && !local->is_stored;
    if (!is_unused &&
        (!jumps_back_over(importer, local, declaration) || has_initialiser(importer, local))) {
        return;
    }
    if (local->variable != 0) {
        begin_life(importer, local);
        return;
    }
    LLVMTypeRef type = LLVMGetAllocatedType(local->alloca);
    importer->at.is_initialising = true;
    emit_copy_of(importer, register_of(importer, local->alloca),
                 emit_scratch(importer, type_size(importer, type)), type);
}

void import_declaration(Importer *importer, LLVMValueRef call) {
    LLVMValueRef wrapped = LLVMGetOperand(call, 0);
    LLVMValueRef address =
        LLVMGetMDNodeNumOperands(wrapped) == 1 ? LLVMGetOperand(wrapped, 0) : NULL;
    if (LLVMIsAArgument(address)) {
        declare_copied_parameter(importer, address, source_local(LLVMGetOperand(call, 1)));
    }
    Local *local = local_of(importer, address);
    if (local == NULL) {
        return;
    }
    local->source = source_local(LLVMGetOperand(call, 1));
    local->declared_at = place_in_file(call);
    local->initialised_at = holds_parameter(address) ? local->declared_at : (Position){0};
    import_warnings_of_local(importer, local);
    if (local->site != 0) {
        Site *site = flat_site(importer->flat, local->site);
        site->name = local->source.name;
        site->type = local->source.type;
        site->is_read_only = local->source.is_const;
        site->is_function_scoped = local->source.is_function_scoped;
        pass_declaration(importer, local, call);
        return;
    }
    Register *variable = flat_register(importer->flat, local->variable);
    variable->name = local->source.name;
    variable->is_declared = true;
    if (local->parameter != 0) {
        flat_register(importer->flat, local->parameter)->name = local->source.name;
    }
    variable->reading = source_reading(local->source.type);
    pass_declaration(importer, local, call);
}

void import_lifetime(Importer *importer, LLVMValueRef alloca, bool begins) {
    const Local *local = local_of(importer, alloca);
    if (begins) {
        begin_life(importer, local);
    } else if (!(importer->at.activation->is_main && local->source.is_function_scoped)) {
        end_life(importer, local);
    }
}

static LLVMValueRef next_in_function(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return next != NULL || block == NULL ? next : LLVMGetFirstInstruction(block);
}

/* clang saves the stack pointer in a slot before a block's first variable-length array, and
 * restores it at the block's end. The arrays that are declared in between end here. */
void import_stack_restore(Importer *importer, LLVMValueRef call) {
    LLVMValueRef slot = LLVMGetOperand(LLVMGetOperand(call, 0), 0);
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef at = LLVMIsAStoreInst(LLVMGetUser(use));
        for (; at != NULL && at != call; at = next_in_function(at)) {
            const Local *local = local_of(importer, at);
            if (local != NULL && local->source.name != NULL) {
                import_lifetime(importer, at, false);
            }
        }
    }
}

RegisterId load_local(Importer *importer, const Local *local) {
    return local->known != 0 ? local->known : emit_read(importer, local->variable);
}

/* The variable of a recursive frame that `value` was read from on entry; else 0. */
static RegisterId recursive_parameter(const Activation *frame, RegisterId value) {
    for (unsigned i = 0; frame->parameters != NULL && i < frame->parameters->len; i++) {
        if (g_array_index(frame->arguments, Argument, i).value == value) {
            return g_array_index(frame->parameters, RegisterId, i);
        }
    }
    return 0;
}

/* A parameter that never changes is its argument, and a constant that is stored once on entry is
 * that constant. This is what carries literals and function names into the library's helpers. */
void store_local(Importer *importer, Local *local, LLVMValueRef store) {
    Flat *flat = importer->flat;
    RegisterId value = operand(importer, store, 0);
    bool is_parameter = local->source.name == NULL && LLVMIsAArgument(LLVMGetOperand(store, 0));
    if (!importer->at.is_initialising && local->source.is_const) {
        emit(importer, (Op){.kind = OP_FAIL,
                            .property = flat->properties & PROPERTY_VALID_DEREF,
                            .text = "a write to a const variable"});
    }
    local->is_stored = true;
    if (is_parameter) {
        local->parameter = recursive_parameter(importer->at.activation, value);
    }
    if (local->store_count == 1 && is_in_entry_block(importer, store) &&
        (is_parameter || flat_register(flat, value)->kind == REGISTER_CONSTANT)) {
        local->known = value;
        bool holds_pointer = flat->properties & PROPERTY_VALID_MEMTRACK;
        if (!holds_pointer && (is_parameter || importer->at.activation->is_library)) {
            return;
        }
    }
    emit(importer,
         (Op){.kind = OP_COPY, .result = local->variable, .a = value, .text = local->source.name});
}

RegisterId emit_scratch(Importer *importer, int64_t size) {
    Local *local = add_local(importer, NULL);
    local->site = stack_site(importer, 1);
    allocate(importer, local->site,
             flat_constant(importer->flat, importer->flat->pointer_width, size));
    return flat_address(importer->flat, local->site, 0);
}

void release_locals(Importer *importer) {
    const Activation *activation = importer->at.activation;
    for (unsigned i = 0; i < activation->local_list->len && !activation->is_main; i++) {
        const Local *local = activation->local_list->pdata[i];
        if (!local->has_lifetime_marks) {
            end_life(importer, local);
        }
    }
}
