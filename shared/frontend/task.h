/* What the user asks: properties by name or in .prp files, and SV-COMP's task definitions.
 * Every error is an INPUT_ERROR. */
#pragma once

#include "shared/frontend/translate.h"

/* A task with no files and no properties, for the host's data model. */
Task *task_new(void);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* Adds the property with this name, or those in this .prp file. One of the competition's own .prp
 * files also sets `assumes_sequential_consistency`. Whatever is well formed but not understood sets
 * `unsupported`, and the caller must then not answer TRUE. */
bool task_add_property(Task *task, const char *name_or_path, GError **error);

/* Call it after the last property. With none, the task gets the default ones. */
void task_settle_properties(Task *task);

typedef enum { EXPECTED_NOTHING, EXPECTED_TRUE, EXPECTED_FALSE } Expectation;

/* A property that a task definition lists. */
typedef struct {
    char *path; /* of the .prp file, for task_add_property; it has not been read */
    char *name; /* the file's name without folder and ending, such as "no-data-race" */
    Expectation expected;
    char *subproperty; /* NULL, or what a FALSE should name, such as "valid-deref" */
} ListedProperty;

/* Whether the name ends in .yml or .yaml, in any letter case. */
bool is_task_definition(const char *path);

/* Adds the definition's input files to `task`, sets `assumes_sequential_consistency`, and sets the
 * data model unless the task has one other than the host's. Adds no property: it returns the listed
 * ones (ListedProperty; g_array_unref frees all), or NULL with `error` set. */
GArray *task_load_definition(Task *task, const char *path, GError **error);
