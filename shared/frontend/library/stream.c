/* Files and their state. Opening may fail, and what a file holds is any input. */
#include "shared/frontend/library/stream.h"

Stream __facet_streams[3];
Stream *stdin = &__facet_streams[0];
Stream *stdout = &__facet_streams[1];
Stream *stderr = &__facet_streams[2];

static _Thread_local char this_thread;
static bool has_opened_a_file;

#define USES_FILES (USES(fopen) || USES(fopen64))

static void await_turn(const Stream *stream) {
    __facet_await((stream->holder == NULL) | (stream->holder == &this_thread), "a stream");
}

void __facet_use_stream(Stream *stream) {
    possible_cancellation_point();
    __facet_begin();
    touch(stream);
    if (USES_FILES && stream->is_closed) {
        __facet_fail(PROPERTY_VALID_DEREF, "a file is used after fclose");
    }
    if (USES(flockfile)) {
        await_turn(stream);
    }
    __facet_end();
}

void flockfile(Stream *stream) {
    __facet_begin();
    await_turn(stream);
    stream->holder = &this_thread;
    stream->depth++;
    __facet_end();
}

void funlockfile(Stream *stream) {
    __facet_begin();
    __facet_defined_if(stream->holder == &this_thread);
    if (--stream->depth == 0) {
        stream->holder = NULL;
    }
    __facet_end();
}

/* A second file may be the first one again. The library keeps each, so none is ever a leak. */
Stream *fopen(const char *path, const char *mode) {
    possible_cancellation_point();
    check_string(path);
    check_string(mode);
    if (__facet_input(0, 1)) {
        set_errno(__facet_input(0, 1) ? ENOENT : (int)__facet_guess(1, EHWPOISON));
        return NULL;
    }
    Stream *stream = __facet_allocate_static(sizeof(Stream), true);
    __facet_begin();
    stream->is_guessed = has_opened_a_file | (mode[0] != 'r');
    has_opened_a_file = true;
    __facet_end();
    return stream;
}

Stream *fopen64(const char *path, const char *mode) { return fopen(path, mode); }

int fclose(Stream *stream) {
    __facet_use_stream(stream);
    if (USES_FILES && stream != stdin && stream != stdout && stream != stderr) {
        __facet_claim(stream);
        __facet_begin();
        stream->is_closed = true;
        __facet_end();
    }
    return 0;
}

bool __facet_is_free_input(Stream *stream) {
    if (!USES_FILES && !USES(rewind) && !USES(ungetc)) {
        return true;
    }
    __facet_begin();
    bool is_guessed = stream->is_guessed;
    __facet_end();
    return !is_guessed;
}

/* As in glibc, an end lasts until it is cleared. */
void __facet_note_end(Stream *stream, bool has_ended) {
    __facet_begin();
    __facet_assume(has_ended | !stream->has_ended);
    stream->has_ended = has_ended;
    __facet_end();
}

int __facet_next_character(Stream *stream) {
    int character = __facet_is_free_input(stream) ? (int)__facet_input(END_OF_FILE, UCHAR_MAX)
                                                  : (int)__facet_guess(END_OF_FILE, UCHAR_MAX);
    __facet_note_end(stream, character == END_OF_FILE);
    return character;
}

/* A conversion of scanf may have looked at the end, or not. */
int feof(Stream *stream) {
    __facet_use_stream(stream);
    if (SCANS_INPUT && __facet_guess(0, 1)) {
        __facet_note_end(stream, true);
    }
    __facet_begin();
    int has_ended = stream->has_ended;
    __facet_end();
    return has_ended;
}

int ferror(Stream *stream) {
    __facet_use_stream(stream);
    return 0;
}

void clearerr(Stream *stream) {
    __facet_use_stream(stream);
    __facet_begin();
    stream->has_ended = false;
    __facet_end();
}

/* What is read again is the same as before, which is not modelled. */
static void step_back(Stream *stream) {
    clearerr(stream);
    __facet_begin();
    stream->is_guessed = true;
    __facet_end();
}

void rewind(Stream *stream) { step_back(stream); }

int ungetc(int character, Stream *stream) {
    if (character == END_OF_FILE) {
        return END_OF_FILE;
    }
    step_back(stream);
    return (unsigned char)character;
}

int fflush(Stream *stream) {
    if (stream != NULL) {
        __facet_use_stream(stream);
    }
    return 0;
}
