/* The __facet_* functions that the library models call; library/intrinsics.h says what each does.
 */
#include <assert.h>
#include <string.h>

#include "shared/frontend/c/format.h"
#include "shared/frontend/c/importer.h"

enum { INT_BITS = 32, BLOCK_ALIGNMENT = 16 };

/* One call. A handler returns its result, or 0 if it has none. */
typedef struct {
    Importer *importer;
    Flat *flat;
    const GArray *arguments;
} Call;

static RegisterId argument(const Call *call, unsigned index) {
    assert(index < call->arguments->len);
    return g_array_index(call->arguments, Argument, index).value;
}

static Number constant_argument(const Call *call, unsigned index) {
    assert(flat_is_number(call->flat, argument(call, index)));
    return flat_register(call->flat, argument(call, index))->constant;
}

static const char *text_argument(const Call *call, unsigned index) {
    const char *text = literal_text(call->importer, argument(call, index));
    assert(text != NULL);
    return text;
}

static RegisterId statement(const Call *call, Op op) {
    emit(call->importer, op);
    return 0;
}

/* A call is shown where it takes effect, which for a lock may be long after it was entered. */
static void move_call_note_here(Importer *importer) {
    Op *note = flat_op(importer->flat, importer->at.call_note);
    if (note->kind == OP_NOTE_CALL && note->text != NULL) {
        Op moved = *note;
        note->text = NULL;
        emit(importer, moved);
    }
}

static RegisterId begin_section(const Call *call) {
    if (call->importer->at.section_depth++ == 0) {
        emit(call->importer, (Op){.kind = OP_ENTER_ATOMIC});
        move_call_note_here(call->importer);
    }
    return 0;
}

static RegisterId end_section(const Call *call) {
    assert(call->importer->at.section_depth > 0);
    if (--call->importer->at.section_depth == 0) {
        emit(call->importer, (Op){.kind = OP_LEAVE_ATOMIC});
    }
    return 0;
}

static RegisterId await(const Call *call) {
    return statement(
        call, (Op){.kind = OP_AWAIT, .a = argument(call, 0), .text = text_argument(call, 1)});
}

static RegisterId await_or_wake(const Call *call) {
    return statement(
        call,
        (Op){.kind = OP_AWAIT_OR_WAKE, .a = argument(call, 0), .text = text_argument(call, 1)});
}

static RegisterId assume(const Call *call) {
    return statement(call, (Op){.kind = OP_ASSUME, .a = argument(call, 0)});
}

static RegisterId defined_if(const Call *call) {
    return statement(call, (Op){.kind = OP_REQUIRE, .a = argument(call, 0)});
}

static RegisterId claim(const Call *call) {
    if (call->flat->properties & PROPERTY_NO_DATA_RACE) {
        emit_value(call->importer, INT_BITS,
                   (Op){.kind = OP_LOAD, .a = argument(call, 0), .is_exclusive = true});
    }
    return 0;
}

static RegisterId terminate(const Call *call) {
    return statement(call, (Op){.kind = OP_STORE,
                                .a = argument(call, 0),
                                .b = flat_constant(call->flat, CHAR_BIT, 0),
                                .is_terminator = true});
}

static RegisterId apart(const Call *call) {
    return statement(call, (Op){.kind = OP_APART,
                                .a = argument(call, 0),
                                .b = argument(call, 1),
                                .c = argument(call, 2)});
}

static RegisterId stop(const Call *call) { return statement(call, (Op){.kind = OP_STOP}); }

static RegisterId exit_program(const Call *call) { return statement(call, (Op){.kind = OP_EXIT}); }

static RegisterId fail(const Call *call) {
    return statement(call, (Op){.kind = OP_FAIL,
                                .property = (PropertySet)constant_argument(call, 0),
                                .text = text_argument(call, 1)});
}

static RegisterId unsupported(const Call *call) {
    return statement(call, (Op){.kind = OP_FAIL, .text = text_argument(call, 0)});
}

static RegisterId asked(const Call *call) {
    PropertySet properties = (PropertySet)constant_argument(call, 0);
    return flat_constant(call->flat, 1, (call->flat->properties & properties) != 0);
}

static RegisterId uses(const Call *call) {
    GHashTable *names = call->importer->module->used_names;
    return flat_constant(call->flat, 1, g_hash_table_contains(names, text_argument(call, 0)));
}

static RegisterId signed_choice(const Call *call, OpKind kind) {
    Op op = {.kind = kind, .a = argument(call, 0), .b = argument(call, 1), .is_signed = true};
    return emit_value(call->importer, MAX_INTEGER_WIDTH, op);
}

static RegisterId input(const Call *call) { return signed_choice(call, OP_ARBITRARY); }

static RegisterId guess(const Call *call) { return signed_choice(call, OP_GUESS); }

static RegisterId unsigned_input(const Call *call) {
    RegisterId zero = flat_constant(call->flat, MAX_INTEGER_WIDTH, 0);
    return emit_value(call->importer, MAX_INTEGER_WIDTH,
                      (Op){.kind = OP_ARBITRARY, .a = zero, .b = argument(call, 0)});
}

static RegisterId new_block(const Call *call, SiteKind kind) {
    Importer *importer = call->importer;
    RegisterId size = argument(call, 0);
    bool is_constant = flat_is_number(call->flat, size) && constant_argument(call, 0) >= 0;
    g_autofree char *name = g_strdup_printf(
        "%s from line %u", kind == SITE_HEAP ? "block" : "object", importer->at.position.line);
    SiteId site = flat_add_site(
        call->flat, (Site){.kind = kind,
                           .name = g_intern_string(name),
                           .size = is_constant ? (int64_t)constant_argument(call, 0) : SIZE_UNKNOWN,
                           .alignment = BLOCK_ALIGNMENT,
                           .frame = importer->at.activation->frame,
                           .is_zeroed = constant_argument(call, 1) != 0});
    return emit_value(importer, call->flat->pointer_width,
                      (Op){.kind = OP_ALLOCATE, .site = site, .a = size});
}

static RegisterId allocate(const Call *call) { return new_block(call, SITE_HEAP); }

static RegisterId allocate_static(const Call *call) { return new_block(call, SITE_PERMANENT); }

static RegisterId free_block(const Call *call) {
    return statement(call, (Op){.kind = OP_FREE, .a = argument(call, 0)});
}

static RegisterId block_size(const Call *call) {
    return emit_value(call->importer, call->flat->pointer_width,
                      (Op){.kind = OP_SIZE, .a = argument(call, 0)});
}

static RegisterId copy_block(const Call *call) {
    return statement(call,
                     (Op){.kind = OP_COPY_BLOCK, .a = argument(call, 0), .b = argument(call, 1)});
}

static RegisterId spawn(const Call *call) {
    const Site *site = flat_site(call->flat, flat_register(call->flat, argument(call, 2))->site);
    if (site->kind == SITE_FUNCTION) {
        emit_spawn(call->importer, site->definition, call->arguments, NULL);
    } else {
        emit_dispatch(call->importer, argument(call, 2), emit_spawn, call->arguments, (Bundle){0});
    }
    return 0;
}

static RegisterId finish(const Call *call) {
    return statement(call, (Op){.kind = OP_FINISH, .a = argument(call, 0)});
}

static RegisterId join(const Call *call) {
    return emit_value(call->importer, call->flat->pointer_width,
                      (Op){.kind = OP_JOIN, .a = argument(call, 0)});
}

/* The call of the innermost variadic function, so that a model's helpers see its arguments. */
static const Activation *variadic_call(const Call *call) {
    const Activation *activation = call->importer->at.activation;
    while (!LLVMIsFunctionVarArg(LLVMGlobalGetValueType(activation->function))) {
        activation = activation->caller;
    }
    return activation;
}

static RegisterId argument_count(const Call *call) {
    const Activation *variadic = variadic_call(call);
    Number count = (Number)variadic->arguments->len - LLVMCountParams(variadic->function);
    return flat_constant(call->flat, INT_BITS, MAX(count, 0));
}

static RegisterId pointer_argument(const Call *call) {
    const Activation *variadic = variadic_call(call);
    unsigned index = LLVMCountParams(variadic->function) + (unsigned)constant_argument(call, 0);
    bool is_pointer = index < variadic->arguments->len &&
                      g_array_index(variadic->arguments, Argument, index).is_pointer;
    return is_pointer ? g_array_index(variadic->arguments, Argument, index).value
                      : flat_constant(call->flat, call->flat->pointer_width, 0);
}

static RegisterId conversion(const Call *call) {
    const char *format = literal_text(call->importer, argument(call, 0));
    int code = format == NULL ? -1
                              : format_conversion(format, (int)constant_argument(call, 1),
                                                  call->flat->pointer_width / 8,
                                                  constant_argument(call, 2) != 0);
    return flat_constant(call->flat, INT_BITS, code);
}

static const struct {
    const char *name; /* after "__facet_" */
    RegisterId (*handle)(const Call *call);
} INTRINSICS[] = {
    {"begin", begin_section},
    {"end", end_section},
    {"await", await},
    {"await_or_wake", await_or_wake},
    {"assume", assume},
    {"defined_if", defined_if},
    {"claim", claim},
    {"terminate", terminate},
    {"apart", apart},
    {"stop", stop},
    {"exit", exit_program},
    {"fail", fail},
    {"unsupported", unsupported},
    {"asked", asked},
    {"uses", uses},
    {"input", input},
    {"unsigned_input", unsigned_input},
    {"guess", guess},
    {"allocate", allocate},
    {"allocate_static", allocate_static},
    {"free", free_block},
    {"size", block_size},
    {"copy_block", copy_block},
    {"spawn", spawn},
    {"finish", finish},
    {"join", join},
    {"argument_count", argument_count},
    {"pointer_argument", pointer_argument},
    {"format_conversion", conversion},
};

bool import_intrinsic(Importer *importer, const char *name, const GArray *arguments,
                      Bundle *result) {
    if (!importer->at.activation->is_library || !g_str_has_prefix(name, "__facet_")) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(INTRINSICS); i++) {
        if (strcmp(name + strlen("__facet_"), INTRINSICS[i].name) == 0) {
            RegisterId value = INTRINSICS[i].handle(&(Call){importer, importer->flat, arguments});
            *result = (Bundle){{value}, value != 0};
            return true;
        }
    }
    return false;
}
