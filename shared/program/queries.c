#include "shared/program/queries.h"

bool program_has_step(const Program *program, StepKind kind) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == kind) {
            return true;
        }
    }
    return false;
}

Term step_value_for(const Step *step, VariableId variable) {
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        if (step->assignments[i].variable == variable) {
            return step->assignments[i].value;
        }
    }
    return NULL;
}

bool join_takes_results(const Program *program, const Step *join, const Routine *routine) {
    bool fit = join->result_count == 0 || join->result_count == routine->result_count;
    for (uint32_t i = 0; fit && i < join->result_count; i++) {
        fit = program_variable(program, join->results[i])->sort ==
              program_variable(program, routine->results[i])->sort;
    }
    return fit;
}

bool term_is_fresh(const Program *program, Term term) {
    return term->kind == TERM_VARIABLE &&
           program_variable(program, term->symbol.variable)->kind == VARIABLE_FRESH;
}

int compare_ids(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static Term assigned_value(Term variable, void *step) {
    return step_value_for(step, variable->symbol.variable);
}

Term step_after(const Step *step, Term term) {
    return term_substitute(term, assigned_value, (void *)step);
}
