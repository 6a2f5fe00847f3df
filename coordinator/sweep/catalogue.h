/* The tasks of a sweep: each property of each task definition that the operands lead to. */
#pragma once

#include "coordinator/options.h"

/* All strings are interned. */
typedef struct {
    const char *path;     /* absolute: a task definition, or a program */
    const char *category; /* the name of the .set file that lists it, or else of its folder */
    const char *property; /* its name; "default" if none is named, and "" if the file is bad */
    const char *question; /* what --property gets, or NULL */
    const char *expected; /* NULL, "TRUE", "FALSE", or such as "FALSE(valid-deref)" */
    const char *error;    /* NULL, or why the file cannot be read */
} CatalogueItem;

/* An array of CatalogueItem, in a fixed order and with none twice. --property picks among the
 * properties of definitions. NULL, with `error` set, if an operand is missing or there is no task.
 */
GArray *catalogue_read(const Options *options, GError **error);

/* SHA-256 over the item's files, which the caller frees. */
char *catalogue_item_digest(const CatalogueItem *item);
