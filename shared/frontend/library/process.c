/* How a program starts and ends. */
#include "shared/frontend/library/model.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS = 1 << 28,
    MAX_ARGUMENT_LENGTH = 131071,
    MAX_EXIT_HANDLERS = 32,
    MAX_PROCESSORS = 8192,
};

static void (*exit_handlers[MAX_EXIT_HANDLERS])(void);
static int exit_handler_count;

static char *any_string(void) {
    size_t length = (size_t)__facet_input(0, MAX_ARGUMENT_LENGTH);
    char *text = __facet_allocate_static(length + 1, false);
    __facet_terminate(text + length);
    return text;
}

/* An argument that the program only prints or takes a number from. Its text makes no difference,
 * and any number can be written, so the number is simply an input. */
typedef struct {
    char first; /* matters only if there are no digits */
    char after_number;
    long number;
    bool has_digits, is_out_of_range;
} UnreadArgument;

static long spelled(const UnreadArgument *argument) {
    if (USES(__errno_location) && argument->is_out_of_range) {
        errno = ERANGE;
    }
    return argument->number;
}

/* The front end puts these in place of atoi, atol and strtol, and before a call that prints. */
int __facet_spelled_int(const UnreadArgument *argument) { return (int)spelled(argument); }
long __facet_spelled_long(const UnreadArgument *argument) { return spelled(argument); }

long __facet_spelled_up_to(UnreadArgument *argument, char **end) {
    if (end != NULL) {
        *end = argument->has_digits ? &argument->after_number : &argument->first;
    }
    return spelled(argument);
}

const char *__facet_shown_text(const UnreadArgument *argument) {
    return argument == NULL ? NULL : "";
}

static char any_non_digit(void) {
    char character = (char)__facet_input(CHAR_MIN, CHAR_MAX);
    __facet_assume((character < '0') | (character > '9'));
    return character;
}

static char *any_argument(bool is_read) {
    if (is_read) {
        return any_string();
    }
    UnreadArgument *argument = __facet_allocate_static(sizeof *argument, true);
    long number = argument->number = (long)__facet_input(LONG_MIN, LONG_MAX);
    if (USES(strtol) || USES(__isoc23_strtol)) {
        argument->first = any_non_digit();
        argument->after_number = any_non_digit();
        argument->has_digits = (number != 0) | __facet_input(0, 1);
    }
    if (USES(__errno_location)) {
        argument->is_out_of_range =
            ((number == LONG_MIN) | (number == LONG_MAX)) & __facet_input(0, 1);
    }
    return (char *)argument;
}

static void fill_entry(char **strings, int index, int count, int reach, bool are_read) {
    if (index < reach && index < count) {
        strings[index] = any_argument(are_read);
    }
}

/* Only the first `reach` entries can be read. A few of them need no loop. */
static char **any_strings(int count, int reach, bool are_read) {
    char **strings = __facet_allocate_static(((size_t)count + 1) * sizeof(char *), true);
    if (reach <= 6) {
        fill_entry(strings, 0, count, reach, are_read);
        fill_entry(strings, 1, count, reach, are_read);
        fill_entry(strings, 2, count, reach, are_read);
        fill_entry(strings, 3, count, reach, are_read);
        fill_entry(strings, 4, count, reach, are_read);
        fill_entry(strings, 5, count, reach, are_read);
    } else {
        for (int i = 0; i < count && i < reach; i++) {
            strings[i] = any_argument(are_read);
        }
    }
    return strings;
}

/* Two calls need not agree here, as they would in a real run; so the result is a guess. */
char *getenv(const char *name) {
    check_string(name);
    return __facet_guess(0, 1) ? any_string() : NULL;
}

/* See shared/frontend/temporal.h. */

static void run_atom(void *self, void *atom, void *argument) {
    if (((bool (*)(void))atom)()) {
        __facet_unsupported("the atom holds");
    }
}

void __facet_watch(bool (*atom)(void)) { __facet_spawn(run_atom, NULL, (void *)atom, NULL); }

void __facet_start(int (*main)(int, char **, char **), int parameter_count, int argv_reach) {
    if (parameter_count == 0) {
        main(1, NULL, NULL);
    } else {
        int count = (int)__facet_input(1, MAX_ARGUMENTS);
        main(count,
             parameter_count > 1 ? any_strings(count, argv_reach, !USES(__facet_spelled_int))
                                 : NULL,
             parameter_count > 2 ? any_strings((int)__facet_input(0, MAX_ARGUMENTS), INT_MAX, true)
                                 : NULL);
    }
    __facet_run_exit();
}

int atexit(void (*handler)(void)) {
    __facet_begin();
    if (exit_handler_count == MAX_EXIT_HANDLERS) {
        __facet_unsupported("more than 32 calls of atexit");
    }
    exit_handlers[exit_handler_count++] = handler;
    __facet_end();
    return 0;
}

static bool run_last_exit_handler(void) {
    void (*handler)(void) = NULL;
    __facet_begin();
    if (exit_handler_count > 0) {
        handler = exit_handlers[--exit_handler_count];
    }
    __facet_end();
    if (handler != NULL) {
        handler();
    }
    return handler != NULL;
}

void __facet_run_exit(void) {
    if (USES(atexit)) {
        while (run_last_exit_handler()) {
        }
    }
    __facet_exit();
}

void exit(int status) { __facet_run_exit(); }
void _Exit(int status) { __facet_exit(); }
void _exit(int status) { __facet_exit(); }
void abort(void) { __facet_stop(); }

static _Noreturn void fail_assertion(void) {
    if (__facet_asked(PROPERTY_UNREACH_CALL)) {
        __facet_fail(PROPERTY_UNREACH_CALL, "an assertion fails");
    }
    __facet_stop();
}

void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
    fail_assertion();
}

void __assert_perror_fail(int error, const char *file, unsigned line, const char *function) {
    fail_assertion();
}

void __assert(const char *text, const char *file, int line) { fail_assertion(); }
void __VERIFIER_error(void) { fail_assertion(); }

/* Called as a function by programs that leave out <assert.h>. */
void assert(int condition) {
    if (!condition) {
        fail_assertion();
    }
}

int *__errno_location(void) {
    static _Thread_local int error;
    return &error;
}

pid_t getpid(void) {
    static pid_t id;
    pid_t drawn = (pid_t)__facet_input(1, INT_MAX);
    __facet_begin();
    if (id == 0) {
        id = drawn;
    }
    pid_t result = id;
    __facet_end();
    return result;
}

long sysconf(int name) {
    if (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) {
        return (long)__facet_input(1, MAX_PROCESSORS); /* they may go offline at any time */
    }
    return (long)__facet_guess(-1, LONG_MAX);
}

int get_nprocs(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

pid_t gettid(void) { return (pid_t)__facet_guess(1, INT_MAX); }

long syscall(long number, ...) {
    if (number != SYS_gettid) {
        __facet_unsupported("a system call");
    }
    return gettid();
}

/* Only a longjmp makes these return again, and that is not modelled. */
int _setjmp(void *context) { return 0; }
int __sigsetjmp(void *context, int saves_signals) { return 0; }
