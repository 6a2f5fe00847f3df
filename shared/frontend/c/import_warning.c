/* What shows only in clang's warnings: an overflow in an expression that it has folded without a
 * check, as in a constant initialiser; a variable that is changed twice; a pragma or a read that it
 * drops. */
#include "shared/frontend/c/importer.h"

static const char *const DOUBTS[] = {
    [WARNING_OVERFLOW] = "a constant that overflows if it is evaluated",
    [WARNING_SILENT_OVERFLOW] = "a constant that may overflow",
    [WARNING_DROPPED_READ] = "reading a structure whose value is not used",
    [WARNING_UNSEQUENCED] = "a variable that is changed and used again in no fixed order",
    [WARNING_OPENMP] = "OpenMP",
};

static bool has_check_at(LLVMValueRef function, Position position) {
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (place_equals(place_in_file(last), position) && is_check(last)) {
            return true;
        }
    }
    return false;
}

static bool needs_placing(const Importer *importer, const Warning *warning) {
    if (warning->kind == WARNING_DROPPED_READ) {
        return importer->flat->properties & PROPERTY_VALID_DEREF;
    }
    if (warning->kind != WARNING_OVERFLOW && warning->kind != WARNING_SILENT_OVERFLOW) {
        return true;
    }
    bool is_checked = (importer->flat->properties & PROPERTY_NO_OVERFLOW) == 0;
    LLVMValueRef function = LLVMGetFirstFunction(importer->module->module);
    for (; function != NULL && !is_checked; function = LLVMGetNextFunction(function)) {
        is_checked = has_check_at(function, warning->position);
    }
    return !is_checked;
}

/* In a variable's declaration without a choice, the expression is evaluated for certain. */
static bool is_certain(const PlacedWarning *placed) {
    return placed->warning.kind == WARNING_OVERFLOW && placed->variable != NULL &&
           !placed->variable->has_choice;
}

static void emit_warning(Importer *importer, const PlacedWarning *placed) {
    Position position = importer->at.position;
    importer->at.position = placed->warning.position;
    if (is_certain(placed)) {
        emit(importer, (Op){.kind = OP_FAIL,
                            .property = PROPERTY_NO_OVERFLOW,
                            .text = "signed integer overflow in a constant"});
    } else {
        /* A run may never get there, so it goes on to look for errors that are certain. */
        emit(importer, (Op){.kind = OP_SUPPORTED_IF,
                            .a = emit_value(importer, 1, (Op){.kind = OP_ARBITRARY}),
                            .text = DOUBTS[placed->warning.kind]});
    }
    importer->at.position = position;
}

static void place(Importer *importer, const Outline *outline, Warning warning) {
    PlacedWarning placed = {warning, outline_around(outline, warning.position, true),
                            outline_around(outline, warning.position, false)};
    if (placed.variable != NULL && placed.variable->kind == DECLARED_UNUSED) {
        return;
    }
    if (placed.function == NULL) {
        emit_warning(importer, &placed);
    } else {
        g_array_append_val(importer->warnings, placed);
    }
}

static void place_all(Importer *importer, const Outline *outline, WarningKind kind,
                      const GArray *positions) {
    for (unsigned i = 0; i < positions->len; i++) {
        place(importer, outline, (Warning){kind, g_array_index(positions, Position, i)});
    }
}

void import_warnings_of_start(Importer *importer) {
    const GArray *warnings = importer->module->warnings;
    const Outline *outline = NULL;
    for (unsigned i = 0; i < warnings->len && importer->is_open; i++) {
        Warning warning = g_array_index(warnings, Warning, i);
        if (!needs_placing(importer, &warning)) {
            continue;
        }
        outline = outline_of(importer);
        if (outline != NULL && warning.kind != WARNING_SILENT_OVERFLOW &&
            warning.kind != WARNING_DROPPED_READ) {
            place(importer, outline, warning);
        }
    }
    if (outline != NULL && (importer->flat->properties & PROPERTY_NO_OVERFLOW)) {
        place_all(importer, outline, WARNING_SILENT_OVERFLOW, outline->silent_overflows);
    }
    if (outline != NULL && (importer->flat->properties & PROPERTY_VALID_DEREF)) {
        place_all(importer, outline, WARNING_DROPPED_READ, outline->dropped_reads);
    }
}

/* With a variable, the warnings that are certain at its declaration; without, all others. */
static void import_warnings(Importer *importer, const Local *local) {
    for (unsigned i = 0; i < importer->warnings->len; i++) {
        const PlacedWarning *placed = &g_array_index(importer->warnings, PlacedWarning, i);
        bool is_of_local = is_certain(placed) && placed->variable->kind == DECLARED_LOCAL;
        bool is_here = local == NULL
                           ? !is_of_local
                           : is_of_local && place_equals(placed->variable->at, local->declared_at);
        if (is_here && declaration_is_function(placed->function,
                                               symbol_name(importer->at.activation->function))) {
            emit_warning(importer, placed);
        }
    }
}

void import_warnings_of_function(Importer *importer) { import_warnings(importer, NULL); }

void import_warnings_of_local(Importer *importer, const Local *local) {
    import_warnings(importer, local);
}
