/* Terms as text for people. */
#include "shared/term/node.h"

/* Shared subterms are written out each time, so what lies beyond these limits becomes "...". */
enum { MAX_PRINTED_BYTES = 1 << 16, MAX_PRINTED_DEPTH = 500 };

typedef enum {
    BINDS_AS_CHOICE,
    BINDS_AS_JUNCTION,
    BINDS_AS_COMPARISON,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_ATOM,
} Binding;

typedef struct {
    GString *text;
    size_t end;
    unsigned depth;
    TermNamer name;
    const void *context;
} Printer;

static void print(Printer *printer, Term term, Binding needed);

static Binding binding_of(Term term) {
    switch (term->kind) {
    case TERM_CHOICE: return BINDS_AS_CHOICE;
    case TERM_AND:
    case TERM_OR: return BINDS_AS_JUNCTION;
    case TERM_NOT:
    case TERM_IS_ZERO:
    case TERM_AT_MOST_ZERO:
    case TERM_SAME: return BINDS_AS_COMPARISON;
    case TERM_SUM: return BINDS_AS_SUM;
    case TERM_PRODUCT:
    case TERM_DIV:
    case TERM_MOD: return BINDS_AS_PRODUCT;
    default: return BINDS_AS_ATOM;
    }
}

/* Writes `sign` times the summands of that sign, or all of them if `sign` is 0, and the constant.
 */
static void print_summands(Printer *printer, const Linear *sum, int sign, Number constant) {
    bool is_first = true;
    for (size_t i = 0; i < sum->count; i++) {
        Number coefficient = sign < 0 ? -sum->coefficients[i] : sum->coefficients[i];
        if (sign != 0 && coefficient < 0) {
            continue;
        }
        const char *plus = is_first ? "" : " + ";
        const char *minus = is_first ? "-" : " - ";
        g_string_append(printer->text, coefficient < 0 ? minus : plus);
        if (ABS(coefficient) != 1) {
            g_string_append_printf(printer->text, "%s * ", number_text(ABS(coefficient)).text);
        }
        print(printer, sum->atoms[i], coefficient == 1 ? BINDS_AS_PRODUCT : BINDS_AS_ATOM);
        is_first = false;
    }
    if (is_first) {
        g_string_append(printer->text, number_text(constant).text);
    } else if (constant != 0) {
        g_string_append_printf(printer->text, " %c %s", constant < 0 ? '-' : '+',
                               number_text(ABS(constant)).text);
    }
}

/* Puts each summand on the side where it is positive. */
static void print_comparison(Printer *printer, Term comparison, const char *relation,
                             const char *mirrored) {
    Linear sum = linear_view(comparison->arguments);
    int sign = sum.coefficients[0] > 0 ? 1 : -1;
    print_summands(printer, &sum, sign, 0);
    g_string_append(printer->text, sign > 0 ? relation : mirrored);
    print_summands(printer, &sum, -sign, -sign * sum.constant);
}

static void print_arguments(Printer *printer, Term term, const char *separator, Binding needed) {
    for (uint32_t i = 0; i < term->arity; i++) {
        g_string_append(printer->text, i > 0 ? separator : "");
        print(printer, term->arguments[i], needed);
    }
}

static void print_call(Printer *printer, Term term, const char *function) {
    g_string_append(printer->text, function);
    if (term->width != 0) {
        g_string_append_printf(printer->text, "%u", term->width);
    }
    g_string_append_c(printer->text, '(');
    print_arguments(printer, term, ", ", BINDS_AS_CHOICE);
    g_string_append_c(printer->text, ')');
}

static void print_negation(Printer *printer, Term negated) {
    if (negated->kind == TERM_IS_ZERO) {
        print_comparison(printer, negated, " != ", " != ");
    } else {
        g_string_append_c(printer->text, '!');
        print(printer, negated, BINDS_AS_ATOM);
    }
}

static void print_choice(Printer *printer, Term choice) {
    print(printer, choice->arguments[0], BINDS_AS_JUNCTION);
    g_string_append(printer->text, " ? ");
    print(printer, choice->arguments[1], BINDS_AS_JUNCTION);
    g_string_append(printer->text, " : ");
    print(printer, choice->arguments[2], BINDS_AS_CHOICE);
}

static void print_cell(Printer *printer, Term term) {
    print(printer, term->arguments[0], BINDS_AS_ATOM);
    g_string_append_c(printer->text, '[');
    print(printer, term->arguments[1], BINDS_AS_CHOICE);
    if (term->kind == TERM_STORE) {
        g_string_append(printer->text, " := ");
        print(printer, term->arguments[2], BINDS_AS_CHOICE);
    }
    g_string_append_c(printer->text, ']');
}

static void print_constant(GString *text, Term constant) {
    if (constant->sort == SORT_BOOLEAN) {
        g_string_append(text, constant->value ? "true" : "false");
    } else {
        g_string_append(text, number_text(constant->value).text);
    }
}

static void print_bare(Printer *printer, Term term) {
    switch (term->kind) {
    case TERM_CONSTANT: print_constant(printer->text, term); break;
    case TERM_VARIABLE: printer->name(printer->text, term->symbol, printer->context); break;
    case TERM_SUM: {
        Linear sum = linear_view(&term);
        print_summands(printer, &sum, 0, sum.constant);
        break;
    }
    case TERM_PRODUCT: print_arguments(printer, term, " * ", BINDS_AS_ATOM); break;
    case TERM_DIV: print_arguments(printer, term, " div ", BINDS_AS_ATOM); break;
    case TERM_MOD: print_arguments(printer, term, " mod ", BINDS_AS_ATOM); break;
    case TERM_WRAP: print_call(printer, term, term->is_signed ? "int" : "uint"); break;
    case TERM_BIT_AND: print_call(printer, term, "and"); break;
    case TERM_POWER_OF_TWO: print_call(printer, term, "exp2"); break;
    case TERM_IS_ZERO: print_comparison(printer, term, " == ", " == "); break;
    case TERM_AT_MOST_ZERO: print_comparison(printer, term, " <= ", " >= "); break;
    case TERM_SAME: print_arguments(printer, term, " == ", BINDS_AS_SUM); break;
    case TERM_NOT: print_negation(printer, term->arguments[0]); break;
    case TERM_AND: print_arguments(printer, term, " && ", BINDS_AS_COMPARISON); break;
    case TERM_OR: print_arguments(printer, term, " || ", BINDS_AS_COMPARISON); break;
    case TERM_CHOICE: print_choice(printer, term); break;
    case TERM_SELECT:
    case TERM_STORE: print_cell(printer, term); break;
    case TERM_FILLED: print_call(printer, term, "filled"); break;
    }
}

static void print(Printer *printer, Term term, Binding needed) {
    if (printer->text->len > printer->end || printer->depth == MAX_PRINTED_DEPTH) {
        g_string_append(printer->text, "...");
        return;
    }
    bool needs_parentheses = binding_of(term) < needed;
    g_string_append(printer->text, needs_parentheses ? "(" : "");
    printer->depth++;
    print_bare(printer, term);
    printer->depth--;
    g_string_append(printer->text, needs_parentheses ? ")" : "");
}

void term_print(GString *text, Term term, TermNamer name, const void *context) {
    print(&(Printer){text, text->len + MAX_PRINTED_BYTES, 0, name, context}, term, BINDS_AS_CHOICE);
}
