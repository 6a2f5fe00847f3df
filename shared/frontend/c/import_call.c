/* Calls: by name, through a pointer, and of the functions that have a meaning of their own. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "shared/frontend/c/importer.h"

GArray *arguments_new(size_t count, const RegisterId *registers) {
    GArray *arguments = g_array_new(false, false, sizeof(Argument));
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(arguments, ((Argument){.value = registers[i]}));
    }
    return arguments;
}

static GArray *arguments_of(Importer *importer, LLVMValueRef call) {
    GArray *arguments = arguments_new(0, NULL);
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMAttributeRef copied = LLVMGetCallSiteEnumAttribute(call, i + 1, by_value);
        Argument argument = {
            .value = operand(importer, call, i),
            .by_value = copied == NULL ? NULL : LLVMGetTypeAttributeValue(copied),
            .is_pointer =
                LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMPointerTypeKind,
        };
        g_array_append_val(arguments, argument);
    }
    return arguments;
}

bool writes_first_argument(LLVMValueRef instruction) {
    unsigned result = LLVMGetEnumAttributeKindForName("sret", strlen("sret"));
    return LLVMIsAMemIntrinsic(instruction) ||
           (LLVMIsACallInst(instruction) &&
            LLVMGetCallSiteEnumAttribute(instruction, 1, result) != NULL);
}

Activation *begin_call(Importer *importer, LLVMValueRef function, const GArray *arguments) {
    Bundle result = new_bundle(importer, LLVMGetReturnType(LLVMGlobalGetValueType(function)),
                               REGISTER_VARIABLE);
    Activation *activation = activation_new(importer, function, arguments);
    activation->result = result;
    return activation;
}

Bundle read_result(Importer *importer, Bundle result) {
    for (unsigned i = 0; i < result.count; i++) {
        if (flat_register(importer->flat, result.parts[i])->kind == REGISTER_VARIABLE) {
            result.parts[i] = emit_read(importer, result.parts[i]);
        }
    }
    return result;
}

static void note_library_call(Importer *importer, const char *name, const GArray *arguments) {
    Op note = {.kind = OP_NOTE_CALL, .text = g_intern_string(name)};
    for (unsigned i = 0; i < arguments->len && note.a == 0; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        note.a = argument->is_pointer ? argument->value : 0;
    }
    importer->at.call_note = importer->flat->ops->len;
    importer->at.model = note.text;
    emit(importer, note);
}

static Bundle inline_call(Importer *importer, LLVMValueRef function, const GArray *arguments) {
    Bundle result = {0};
    if (!import_recursive_call(importer, function, arguments, &result)) {
        Activation *activation = begin_call(importer, function, arguments);
        import_body(importer, activation);
        result = read_result(importer, activation->result);
    }
    return result;
}

static bool is_within_limits(Importer *importer) {
    if (importer->at.activation->depth >= MAX_CALL_DEPTH) {
        importer->limit = "calls nest more than 400 deep";
    } else if (importer->flat->ops->len >= MAX_FLAT_OPS) {
        importer->limit = "the program has more than 4 million operations once calls are inlined";
    }
    return importer->limit == NULL;
}

static Bundle call_body(Importer *importer, LLVMValueRef function, const GArray *arguments) {
    const char *name = symbol_name(function);
    bool is_atomic = g_str_has_prefix(name, "__VERIFIER_atomic_");
    Cursor outer = importer->at;
    if (LLVMGetSubprogram(function) != NULL) {
        importer->at.call_note = 0;
        importer->at.model = NULL;
    } else if (!importer->at.activation->is_library && !g_str_has_prefix(name, "__")) {
        note_library_call(importer, name, arguments);
    }
    if (is_atomic) {
        importer->flat->has_sections = true;
        emit(importer, (Op){.kind = OP_ENTER_ATOMIC});
    }
    Bundle result = inline_call(importer, function, arguments);
    importer->at.call_note = outer.call_note;
    importer->at.model = outer.model;
    if (is_atomic) {
        emit(importer, (Op){.kind = OP_LEAVE_ATOMIC});
    }
    return result;
}

Bundle emit_call(Importer *importer, LLVMValueRef function, const GArray *arguments) {
    const char *name = symbol_name(function);
    Bundle result = {0};
    if (!importer->is_open) {
        return result;
    }
    if (strcmp(name, "reach_error") == 0 &&
        (LLVMIsDeclaration(function) || importer->flat->properties & PROPERTY_UNREACH_CALL)) {
        emit(importer, (Op){.kind = OP_FAIL,
                            .property = PROPERTY_UNREACH_CALL,
                            .text = "reach_error is called"});
    } else if (strcmp(name, "__VERIFIER_atomic_begin") == 0) {
        importer->flat->has_sections = true;
        emit(importer, (Op){.kind = OP_ENTER_ATOMIC});
    } else if (strcmp(name, "__VERIFIER_atomic_end") == 0) {
        emit(importer, (Op){.kind = OP_LEAVE_ATOMIC});
    } else if (LLVMIsDeclaration(function)) {
        if (!import_intrinsic(importer, name, arguments, &result)) {
            emit_unsupported(importer, "'%s' has no body and no model", name);
        }
    } else if (!type_is_supported(importer, LLVMGetReturnType(LLVMGlobalGetValueType(function)))) {
        emit_unsupported(importer, "a value wider than 64 bits");
    } else if (!is_within_limits(importer)) {
        emit(importer, (Op){.kind = OP_STOP});
    } else {
        result = call_body(importer, function, arguments);
    }
    return result;
}

/* What a caller sees that expects part `index` to be `width` bits wide. */
static RegisterId result_part(Importer *importer, Bundle result, unsigned index, unsigned width) {
    if (index >= result.count) {
        return emit_value(importer, width, (Op){.kind = OP_ARBITRARY});
    }
    bool is_signed = flat_width(importer->flat, result.parts[index]) > 1;
    return emit_resize(importer, result.parts[index], width, is_signed);
}

static void call_target(Importer *importer, LLVMValueRef function, const GArray *arguments,
                        const Bundle *variables) {
    Bundle result = emit_call(importer, function, arguments);
    for (unsigned i = 0; i < variables->count; i++) {
        RegisterId variable = variables->parts[i];
        emit_assign(importer, variable,
                    result_part(importer, result, i, flat_width(importer->flat, variable)));
    }
}

void emit_dispatch(Importer *importer, RegisterId function, DispatchHandler handle,
                   const GArray *arguments, Bundle result) {
    if (!importer->is_open) {
        return;
    }
    Dispatch dispatch = {.op = importer->flat->ops->len,
                         .at = importer->at,
                         .handle = handle,
                         .arguments = g_array_copy((GArray *)arguments),
                         .result = result,
                         .resume = new_label(importer)};
    g_array_append_val(importer->dispatches, dispatch);
    emit(importer, (Op){.kind = OP_DISPATCH,
                        .a = function,
                        .cases = g_array_new(false, false, sizeof(DispatchCase))});
    emit_label(importer, dispatch.resume);
}

void add_dispatch_case(Importer *importer, const Dispatch *dispatch, SiteId function) {
    DispatchCase added = {function, new_label(importer)};
    g_array_append_val(flat_op(importer->flat, dispatch->op)->cases, added);
    importer->at = dispatch->at;
    emit_label(importer, added.label);
    dispatch->handle(importer, flat_site(importer->flat, function)->definition, dispatch->arguments,
                     &dispatch->result);
    emit_jump(importer, dispatch->resume);
}

static Bundle call_pointer(Importer *importer, LLVMValueRef call, const GArray *arguments) {
    RegisterId callee = register_of(importer, LLVMGetCalledValue(call));
    const Register *pointer = flat_register(importer->flat, callee);
    const Site *site = flat_site(importer->flat, pointer->site);
    if (site->kind == SITE_FUNCTION && pointer->constant == 0) {
        return emit_call(importer, site->definition, arguments);
    }
    Bundle variables = new_bundle(importer, LLVMTypeOf(call), REGISTER_VARIABLE);
    emit_dispatch(importer, callee, call_target, arguments, variables);
    return read_result(importer, variables);
}

void import_call(Importer *importer, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee)) {
        import_assembly(importer, call);
        return;
    }
    if (LLVMIsAIntrinsicInst(call)) {
        import_builtin(importer, call, symbol_name(callee));
        return;
    }
    g_autoptr(GArray) arguments = arguments_of(importer, call);
    Bundle result = LLVMIsAFunction(callee) ? emit_call(importer, callee, arguments)
                                            : call_pointer(importer, call, arguments);
    Bundle expected = new_bundle(importer, LLVMTypeOf(call), REGISTER_VALUE);
    for (unsigned i = 0; i < expected.count; i++) {
        expected.parts[i] =
            result_part(importer, result, i, flat_width(importer->flat, expected.parts[i]));
    }
    define_bundle(importer, call, expected);
}
