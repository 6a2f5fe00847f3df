/* A flat sequence of numbers and strings, which is either being written or being read.
 *
 * Each tape_X function writes the field that it is pointed to, or reads into it, so one function
 * describes a record for both directions. A tape that is written leaves the fields as they are.
 * After a fault, reads give zeros and NULLs. */
#pragma once

#include "shared/program/program.h"

typedef struct Tape Tape;
struct Tape {
    /* The medium. Reading returns false if the next item is missing or of another type. */
    bool (*number)(Tape *tape, Number *value);
    bool (*text)(Tape *tape, const char **text); /* interned, or NULL */
    bool is_reading;
    size_t items_left; /* when reading: no more than this many follow */

    const Program *program; /* NULL, or the program whose variables alone may be read */
    const char *fault;      /* the first */

    /* Terms and thread names are written once, and then referred to by their place. */
    GHashTable *term_places, *thread_places;
    GPtrArray *terms;
    GArray *threads;
    size_t expansion; /* arguments of arguments that reading has flattened */
};

/* Completes a tape whose medium is set. */
void tape_start(Tape *tape);
void tape_end(Tape *tape);

/* Records `fault` unless `condition` holds, and says whether the tape is still without one. */
bool tape_require(Tape *tape, bool condition, const char *fault);

void tape_number(Tape *tape, Number *value);
void tape_text(Tape *tape, const char **text);
void tape_id(Tape *tape, uint32_t *value);
void tape_flag(Tape *tape, bool *value);

/* Writes `value`, or reads and returns one, from 0 to `last`. */
uint32_t tape_choice(Tape *tape, uint32_t value, uint32_t last);

/* The length of a list whose members take `items_each` items or more, so it cannot be absurd. */
uint32_t tape_length(Tape *tape, size_t length, size_t items_each);

void tape_thread(Tape *tape, ThreadName *name);

/* The term may be NULL. */
void tape_term(Tape *tape, Term *term);

/* Without `has_remarks`, it leaves out what is there only for people. */
void tape_program(Tape *tape, Program *program, bool has_remarks);

/* Runs `transfer` over MessagePack. Reading returns NULL, or what is wrong with the bytes. */
typedef void (*Transfer)(Tape *tape, void *record);
GBytes *tape_write_bytes(Transfer transfer, const void *record);
const char *tape_read_bytes(GBytes *bytes, Transfer transfer, void *record);
