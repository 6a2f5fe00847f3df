/* What the models of input and output share. <stdio.h> stays out, because it renames scanf, and
 * programs call it by each of its names. */
#pragma once

#include "shared/frontend/library/model.h"

enum { END_OF_FILE = -1 };

/* What a FILE is here. */
typedef struct {
    int has_ended;
    int is_closed;

    void *holder; /* of flockfile: the address of that thread's own variable */
    int depth;
    int is_guessed; /* what it gives may depend on the program's own output, or on another stream */
} Stream;

extern Stream __facet_streams[3];
#define STANDARD_INPUT (&__facet_streams[0])

/* Checks that the stream is open, and waits while another thread has locked it. */
void __facet_use_stream(Stream *stream);

/* The next character, or END_OF_FILE. */
int __facet_next_character(Stream *stream);

/* Records that the input has ended, or assumes that it has not. */
void __facet_note_end(Stream *stream, bool has_ended);

/* Whether what comes next is any input at all. If not, it is not modelled. */
bool __facet_is_free_input(Stream *stream);
