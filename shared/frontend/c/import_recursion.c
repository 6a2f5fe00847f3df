/* Recursion. A function that is called while it runs is inlined once more, as a recursive frame.
 * A call from within that frame saves its variables on a stack and jumps back to its entry; its
 * return then goes to the caller whose number is in `return_site`. */
#include "shared/frontend/c/importer.h"

enum { RETURN_SITE_WIDTH = 32 };

static Activation *running(const Importer *importer, LLVMValueRef function) {
    Activation *activation = importer->at.activation;
    while (activation != NULL && activation->function != function) {
        activation = activation->caller;
    }
    return activation;
}

static void enter(Importer *importer, const Activation *frame, const GArray *arguments,
                  uint32_t return_site) {
    /* An argument may be computed from a parameter, so none is overwritten before all are read. */
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(RegisterId));
    for (unsigned i = 0; i < MIN(arguments->len, frame->parameters->len); i++) {
        RegisterId value = emit_read(importer, g_array_index(arguments, Argument, i).value);
        g_array_append_val(values, value);
    }
    for (unsigned i = 0; i < values->len; i++) {
        emit_assign(importer, g_array_index(frame->parameters, RegisterId, i),
                    g_array_index(values, RegisterId, i));
    }
    emit_assign(importer, frame->return_site,
                flat_constant(importer->flat, RETURN_SITE_WIDTH, return_site));
    emit_jump(importer, frame->entry);
}

/* Makes the frame return to `label` if its return site is `number`. The tests form a chain, which
 * ends in a label that is still to be placed. */
static void add_return(Importer *importer, Activation *frame, uint32_t number, Label label) {
    Label test = frame->next_return_test;
    frame->next_return_test = new_label(importer);
    emit_label(importer, test);
    RegisterId matches =
        emit_compute(importer, OPERATOR_EQUAL, false, emit_read(importer, frame->return_site),
                     flat_constant(importer->flat, RETURN_SITE_WIDTH, number));
    emit_branch(importer, matches, label, frame->next_return_test);
}

static Bundle call_again(Importer *importer, Activation *frame, const GArray *arguments) {
    uint32_t number = ++frame->return_count;
    Label resume = new_label(importer);
    emit(importer, (Op){.kind = OP_PUSH, .target = frame->frame, .other = resume});
    enter(importer, frame, arguments, number);
    add_return(importer, frame, number, resume);
    emit_label(importer, resume);
    emit(importer, (Op){.kind = OP_POP, .target = frame->frame, .other = resume});
    return read_result(importer, frame->result);
}

static void add_parameters(Importer *importer, Activation *frame) {
    Activation *caller = importer->at.activation;
    importer->at.activation = frame;
    frame->return_site = new_variable(importer, RETURN_SITE_WIDTH);
    frame->parameters = g_array_new(false, false, sizeof(RegisterId));
    for (unsigned i = 0; i < frame->arguments->len; i++) {
        RegisterId value = g_array_index(frame->arguments, Argument, i).value;
        RegisterId parameter = new_variable(importer, flat_width(importer->flat, value));
        g_array_append_val(frame->parameters, parameter);
    }
    importer->at.activation = caller;
}

static void read_parameters(Importer *importer, Activation *frame) {
    Activation *caller = importer->at.activation;
    importer->at.activation = frame;
    for (unsigned i = 0; i < frame->arguments->len; i++) {
        g_array_index(frame->arguments, Argument, i).value =
            emit_read(importer, g_array_index(frame->parameters, RegisterId, i));
    }
    importer->at.activation = caller;
}

static Bundle call_recursive_frame(Importer *importer, LLVMValueRef function,
                                   const GArray *arguments) {
    Activation *frame = begin_call(importer, function, arguments);
    Label first_test = new_label(importer);
    Label resume = new_label(importer);
    flat_frame(importer->flat, frame->frame)->is_recursive = true;
    frame->entry = new_label(importer);
    frame->next_return_test = first_test;
    add_parameters(importer, frame);
    enter(importer, frame, arguments, 0);
    add_return(importer, frame, 0, resume);
    emit_label(importer, frame->entry);
    read_parameters(importer, frame);
    import_body(importer, frame);
    emit_jump(importer, first_test);
    emit_label(importer, resume);
    return read_result(importer, frame->result);
}

bool import_recursive_call(Importer *importer, LLVMValueRef function, const GArray *arguments,
                           Bundle *result) {
    Activation *earlier = running(importer, function);
    if (earlier == NULL) {
        return false;
    }
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) &&
        arguments->len != LLVMCountParams(function)) {
        emit_unsupported(importer, "recursion of a variadic function");
    } else if (earlier->parameters != NULL) {
        *result = call_again(importer, earlier, arguments);
    } else {
        *result = call_recursive_frame(importer, function, arguments);
    }
    return true;
}
