/* From the user's files to a program. */
#pragma once

#include "shared/program/program.h"

typedef enum { DATA_MODEL_HOST, DATA_MODEL_ILP32, DATA_MODEL_LP64 } DataModel;

/* A formula of LTL; see ltl.h. */
typedef struct {
    const char *text; /* interned */
    Position position;
    bool is_assumed; /* a fairness constraint, not a property */
} TaskFormula;

/* One program with what is asked of it. It holds no expected verdict. */
typedef struct {
    GPtrArray *files;          /* char *: sources, all in one language */
    GPtrArray *compiler_flags; /* char *: -I, -D and whatever followed "--" */
    DataModel data_model;
    PropertySet properties;
    Fairness fairness;
    bool is_fairness_given;
    GArray *formulas;            /* TaskFormula */
    GPtrArray *ending_functions; /* char *: of thread-termination */
    /* NULL, or why not all that was asked is among `properties`; interned. */
    const char *unsupported;
    bool assumes_sequential_consistency;
} Task;

/* Bad input. The message names the file, the line where there is one, and the cause. */
#define INPUT_ERROR g_quark_from_static_string("facet-input-error")

/* The simplified, sealed program; or NULL, with `error` set. */
Program *translate(const Task *task, GError **error);

/* The front ends behind `translate`. Each returns a sealed program that is not yet simplified. */
Program *translate_c(const Task *task, GError **error);
Program *translate_boogie(const Task *task, GError **error);
Program *translate_rewriting(const Task *task, GError **error);
