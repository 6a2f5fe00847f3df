/* A function's control flow: its reachable blocks, the edges between them and its return. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "shared/frontend/c/importer.h"

typedef struct {
    LLVMBasicBlockRef block;
    Label label;
    Cursor at;
    LLVMValueRef signed_shift;
} PendingBlock;

Activation *activation_new(Importer *importer, LLVMValueRef function, const GArray *arguments) {
    Activation *caller = importer->at.activation;
    Activation *activation = g_new0(Activation, 1);
    Frame frame = {.parent = NO_ID, .thread = importer->flat->threads->len};
    if (caller != NULL) {
        frame = *flat_frame(importer->flat, caller->frame);
        frame.parent = caller->frame;
    }
    activation->caller = caller;
    activation->function = function;
    activation->frame = importer->flat->frames->len;
    activation->depth = caller == NULL ? 0 : caller->depth + 1;
    /* The models are compiled without debug information. */
    activation->is_library = function == NULL || LLVMGetSubprogram(function) == NULL;
    activation->is_main = function != NULL && caller != NULL && caller->is_library &&
                          strcmp(symbol_name(function), "main") == 0;
    activation->arguments = arguments == NULL ? NULL : g_array_copy((GArray *)arguments);
    g_array_append_val(importer->flat->frames, frame);
    g_ptr_array_add(importer->activations, activation);
    return activation;
}

void activation_free(void *activation) {
    g_clear_pointer(&((Activation *)activation)->arguments, g_array_unref);
    g_clear_pointer(&((Activation *)activation)->parameters, g_array_unref);
    g_free(activation);
}

static void move_to(Importer *importer, LLVMValueRef instruction) {
    unsigned line = LLVMGetDebugLocLine(instruction);
    if (line != 0) {
        unsigned length = 0;
        const char *file = LLVMGetDebugLocFilename(instruction, &length);
        const char *known = importer->at.position.file;
        if (known == NULL || strncmp(known, file, length) != 0 || known[length] != '\0') {
            g_autofree char *copy = g_strndup(file, length);
            known = g_intern_string(copy);
        }
        importer->at.position = (Position){known, line, LLVMGetDebugLocColumn(instruction)};
    }
}

static Label label_of(Importer *importer, LLVMBasicBlockRef block) {
    Activation *activation = importer->at.activation;
    void *known = g_hash_table_lookup(activation->labels, block);
    if (known != NULL) {
        return GPOINTER_TO_UINT(known) - 1;
    }
    PendingBlock pending = {block, new_label(importer), importer->at, importer->signed_shift};
    g_hash_table_insert(activation->labels, block, GUINT_TO_POINTER(pending.label + 1));
    g_array_append_val(activation->worklist, pending);
    return pending.label;
}

/* A phi is a variable that each edge assigns. */
static RegisterId variable_of_phi(Importer *importer, LLVMValueRef phi) {
    GHashTable *labels = importer->at.activation->labels;
    RegisterId variable = GPOINTER_TO_UINT(g_hash_table_lookup(labels, phi));
    if (variable == 0) {
        variable = new_variable(importer, type_width(importer, LLVMTypeOf(phi)));
        g_hash_table_insert(labels, phi, GUINT_TO_POINTER(variable));
    }
    return variable;
}

static void emit_edge(Importer *importer, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef phi = LLVMGetFirstInstruction(to);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        if (type_width(importer, LLVMTypeOf(phi)) == 0) {
            emit_unsupported(importer, "a value wider than 64 bits");
            return;
        }
        unsigned index = 0;
        while (LLVMGetIncomingBlock(phi, index) != from) {
            index++;
        }
        emit_assign(importer, variable_of_phi(importer, phi),
                    register_of(importer, LLVMGetIncomingValue(phi, index)));
    }
    if (importer->is_open) {
        SourceScope scope = importer->at.scope;
        enter_scope_at(importer, to);
        emit_jump(importer, label_of(importer, to));
        importer->at.scope = scope;
    }
}

/* Leaves for `to` if `condition` holds, and otherwise goes on. */
static void emit_edge_if(Importer *importer, RegisterId condition, LLVMBasicBlockRef from,
                         LLVMBasicBlockRef to) {
    if (!importer->is_open) {
        return;
    }
    if (flat_is_number(importer->flat, condition)) {
        if (flat_register(importer->flat, condition)->constant != 0) {
            emit_edge(importer, from, to);
        }
        return;
    }
    Label taken = new_label(importer);
    Label passed = new_label(importer);
    emit_branch(importer, condition, taken, passed);
    emit_label(importer, taken);
    emit_edge(importer, from, to);
    emit_label(importer, passed);
}

static void import_branch(Importer *importer, LLVMValueRef branch) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef last = LLVMGetSuccessor(branch, LLVMGetNumSuccessors(branch) - 1);
    if (is_check(branch)) {
        import_check(importer, branch);
        last = LLVMGetSuccessor(branch, 0);
    } else if (LLVMIsConditional(branch)) {
        emit_edge_if(importer, register_of(importer, LLVMGetCondition(branch)), block,
                     LLVMGetSuccessor(branch, 0));
    }
    if (importer->is_open) {
        emit_edge(importer, block, last);
    }
}

static void import_switch(Importer *importer, LLVMValueRef choice) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(choice);
    RegisterId value = operand(importer, choice, 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++) {
        RegisterId matches =
            emit_compute(importer, OPERATOR_EQUAL, false, value, operand(importer, choice, 2 * i));
        emit_edge_if(importer, matches, block, LLVMGetSuccessor(choice, i));
    }
    if (importer->is_open) {
        emit_edge(importer, block, LLVMGetSwitchDefaultDest(choice));
    }
}

static unsigned count_returns(LLVMValueRef function) {
    unsigned count = 0;
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        count += LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) != NULL;
    }
    return count;
}

/* A result that is a plain number is handed over as it is. Any other goes through a variable, for
 * the points-to analysis to see it leave the frame. */
static void import_return(Importer *importer, LLVMValueRef instruction, unsigned *section_depth) {
    Activation *activation = importer->at.activation;
    Bundle value = {0};
    if (LLVMGetNumOperands(instruction) > 0) {
        value = bundle_of(importer, LLVMGetOperand(instruction, 0));
    }
    if (activation->parameters == NULL && value.count == 1 &&
        flat_is_number(importer->flat, value.parts[0]) &&
        count_returns(activation->function) == 1) {
        activation->result = value;
    } else {
        for (unsigned i = 0; i < value.count; i++) {
            emit_assign(importer, activation->result.parts[i], value.parts[i]);
        }
    }
    enter_scope(importer, NULL);
    activation->returns = true;
    *section_depth = importer->at.section_depth;
    emit_jump(importer, activation->exit);
}

static void import_terminator(Importer *importer, LLVMValueRef instruction,
                              unsigned *section_depth) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMGetNumOperands(instruction) > 0 &&
        !type_is_supported(importer, LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
        emit_unsupported(importer, "a value wider than 64 bits");
    } else if (opcode == LLVMBr) {
        import_branch(importer, instruction);
    } else if (opcode == LLVMSwitch) {
        import_switch(importer, instruction);
    } else if (opcode == LLVMRet) {
        import_return(importer, instruction, section_depth);
    } else if (opcode == LLVMUnreachable) {
        emit_unsupported(importer, "code that the program declares unreachable");
    } else {
        emit_unsupported(importer, "a computed goto, or another jump that is not standard C");
    }
}

static void import_block(Importer *importer, const PendingBlock *pending, unsigned *section_depth) {
    importer->at = pending->at;
    importer->signed_shift = pending->signed_shift;
    emit_label(importer, pending->label);
    LLVMValueRef at = LLVMGetFirstInstruction(pending->block);
    for (; importer->is_open; at = LLVMGetNextInstruction(at)) {
        move_to(importer, at);
        enter_scope_of(importer, at);
        if (LLVMIsAPHINode(at)) {
            define(importer, at, emit_read(importer, variable_of_phi(importer, at)));
        } else if (LLVMIsATerminatorInst(at)) {
            import_terminator(importer, at, section_depth);
        } else {
            importer->at.is_initialising = initialises(importer, at);
            import_instruction(importer, at);
            end_temporaries(importer, at);
        }
    }
}

/* Old-style calls may pass too few arguments, or ones of other widths. */
static void bind_parameter(Importer *importer, LLVMValueRef parameter, const Argument *argument) {
    unsigned width = type_width(importer, LLVMTypeOf(parameter));
    if (width == 0) {
        emit_unsupported(importer, "a value wider than 64 bits");
    } else if (argument == NULL) {
        define(importer, parameter, emit_value(importer, width, (Op){.kind = OP_ARBITRARY}));
    } else if (argument->by_value != NULL) {
        RegisterId copy = emit_scratch(importer, type_size(importer, argument->by_value));
        importer->at.is_initialising = true;
        emit_copy_of(importer, copy, argument->value, argument->by_value);
        define(importer, parameter, copy);
    } else {
        bool is_signed = flat_width(importer->flat, argument->value) > 1;
        define(importer, parameter, emit_resize(importer, argument->value, width, is_signed));
    }
}

static void import_blocks(Importer *importer, Activation *activation) {
    const GArray *arguments = activation->arguments;
    for (unsigned i = 0; i < LLVMCountParams(activation->function); i++) {
        bind_parameter(importer, LLVMGetParam(activation->function, i),
                       i < arguments->len ? &g_array_index(arguments, Argument, i) : NULL);
    }
    import_warnings_of_function(importer);
    if (importer->is_open) {
        emit_jump(importer, label_of(importer, LLVMGetEntryBasicBlock(activation->function)));
    }
    unsigned section_depth = 0;
    for (unsigned i = 0; i < activation->worklist->len; i++) {
        PendingBlock pending = g_array_index(activation->worklist, PendingBlock, i);
        import_block(importer, &pending, &section_depth);
    }
    if (activation->returns) {
        emit_label(importer, activation->exit);
        importer->at.section_depth = section_depth;
        release_locals(importer);
    }
}

void import_body(Importer *importer, Activation *activation) {
    Cursor call = importer->at;
    activation->values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    activation->labels = g_hash_table_new(NULL, NULL);
    activation->locals = g_hash_table_new(NULL, NULL);
    activation->last_uses = g_hash_table_new(NULL, NULL);
    activation->local_list = g_ptr_array_new_with_free_func(g_free);
    activation->worklist = g_array_new(false, false, sizeof(PendingBlock));
    activation->exit = new_label(importer);
    importer->at.activation = activation;
    importer->at.scope = NULL;
    import_blocks(importer, activation);
    call.section_depth = importer->at.section_depth;
    importer->at = call;
    g_clear_pointer(&activation->values, g_hash_table_unref);
    g_clear_pointer(&activation->labels, g_hash_table_unref);
    g_clear_pointer(&activation->locals, g_hash_table_unref);
    g_clear_pointer(&activation->last_uses, g_hash_table_unref);
    g_clear_pointer(&activation->local_list, g_ptr_array_unref);
    g_clear_pointer(&activation->worklist, g_array_unref);
}
