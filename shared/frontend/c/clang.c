#include "shared/frontend/c/clang.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/frontend/text_file.h"

/* What clang may use: enough for any real program, but not for macros that expand without end. */
enum {
    BASE_MEMORY = 1 << 30,
    MEMORY_FOR_EACH_BYTE = 64,
    BASE_SECONDS = 30,
    BYTES_A_SECOND = 1 << 18
};
enum { MAX_SYNTAX_TREE = 64 << 20 };

static const char *const FIXED_FLAGS[] = {
    "-c", "-emit-llvm", "-o", "-", "-std=gnu11", "-ferror-limit=3", "-fno-color-diagnostics",
    "-fno-crash-diagnostics",
    /* Programs declare functions noreturn that do return, and clang would drop what follows. */
    "-Xclang", "-D__noreturn__=__unused__",
    /* No function may do without the checks. */
    "-Xclang", "-Dno_sanitize(...)=__unused__", "-Xclang", "-D__no_sanitize__(...)=__unused__",
    /* Older C, as compilers before clang 16 took it. */
    "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
    "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=return-mismatch", "-fcommon"};

/* These come after the user's flags, so that none of those can switch a check off. */
static const char *const FINAL_FLAGS[] = {
    "-O0", "-Xclang", "-disable-llvm-passes", "-g", "-fdebug-compilation-dir=.",
    "-fno-stack-protector", "-U_FORTIFY_SOURCE",
    /* Marks every signed overflow, also those that clang would fold or leave without nsw. */
    "-fsanitize=signed-integer-overflow,shift-base", "-fsanitize-trap=signed-integer-overflow",
    "-fno-sanitize-recover=all",
    /* The only sign of undefined behaviour that it leaves no check for. */
    "-Wno-everything", "-Winteger-overflow", "-Wshift-overflow", "-Wshift-sign-overflow",
    "-Wshift-negative-value", "-Wunsequenced", "-Wsource-uses-openmp", "-Wunused-value",
    /* Lists the headers that are not the system's, each after dots. */
    "-Xclang", "-H",
    /* A returned structure is a copy, and the callee's variable ends. */
    "-fno-elide-constructors",
    /* Makes clang say where each local's lifetime begins and ends. */
    "-Xclang", "-fsanitize-address-use-after-scope",
    /* Only their names tell compound literals from other locals. */
    "-fno-discard-value-names"};

static const char *const NONDET_TYPES[] = {"bool", "char", "uchar", "short",    "ushort",
                                           "int",  "uint", "long",  "longlong", "ulong"};

static void add_flags(GStrvBuilder *command, const char *const *flags, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_strv_builder_add(command, flags[i]);
    }
}

/* Some programs label their inputs, __VERIFIER_nondet_int("n"), against their own prototype. */
static void drop_input_labels(GStrvBuilder *command) {
    for (size_t i = 0; i < G_N_ELEMENTS(NONDET_TYPES); i++) {
        g_autofree char *flag = g_strdup_printf(
            "-D__VERIFIER_nondet_%s(...)=__VERIFIER_nondet_%s()", NONDET_TYPES[i], NONDET_TYPES[i]);
        g_strv_builder_add(command, flag);
    }
}

static GStrv command_line(const Task *task, const char *path, bool has_appendix,
                          GStrv extra_flags) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, FACET_CLANG);
    add_flags(command, FIXED_FLAGS, G_N_ELEMENTS(FIXED_FLAGS));
    drop_input_labels(command);
    /* C11 keeps the body of a plain `inline` function only in the file that also declares it
     * `extern`. A lone file often does not; in several, the older rule would define it in each. */
    if (task->files->len == 1) {
        g_strv_builder_add(command, "-fgnu89-inline");
    }
    if (has_appendix) {
        /* With "./" in front, a leading '=' does not stand for the system's root. */
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *place = g_strconcat(g_path_is_absolute(path) ? "" : "./", folder, NULL);
        g_strv_builder_add_many(command, "-iquote", place, NULL);
    }
    /* clang makes these stronger than they promise to be: acquire, and seq_cst. */
    if (!task->assumes_sequential_consistency) {
        g_strv_builder_add_many(command, "-U__ATOMIC_CONSUME",
                                "-D__ATOMIC_CONSUME=__ATOMIC_RELAXED", NULL);
        g_strv_builder_add(command, "-D__sync_lock_test_and_set(cell,value,...)=__atomic_exchange_"
                                    "n(cell,value,__ATOMIC_ACQUIRE)");
    }
    g_strv_builder_addv(command, (const char **)extra_flags);
    if (task->data_model != DATA_MODEL_HOST) {
        g_strv_builder_add(command, task->data_model == DATA_MODEL_ILP32 ? "-m32" : "-m64");
    }
    add_flags(command, (const char *const *)task->compiler_flags->pdata, task->compiler_flags->len);
    add_flags(command, FINAL_FLAGS, G_N_ELEMENTS(FINAL_FLAGS));
    bool is_preprocessed = g_str_has_suffix(path, ".i") || g_str_has_suffix(path, ".I");
    /* clang reads a leading '-' as an option and a leading '@' as a file of options. */
    g_autofree char *operand =
        g_strconcat(path[0] == '-' || path[0] == '@' ? "./" : "", path, NULL);
    if (has_appendix) {
        /* For "-", clang would look for the file's own headers in the current folder first. */
        g_strv_builder_add_many(command, "-x", "c", "/dev/stdin", NULL);
    } else {
        g_strv_builder_add_many(command, "-x", is_preprocessed ? "cpp-output" : "c", operand, NULL);
    }
    return g_strv_builder_end(command);
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

static void confine(void *path) {
    struct stat file;
    rlim_t size = stat(path, &file) == 0 ? (rlim_t)file.st_size : 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_DATA, BASE_MEMORY + (size * MEMORY_FOR_EACH_BYTE));
    lower_limit(RLIMIT_CPU, BASE_SECONDS + (size / BYTES_A_SECOND));
    lower_limit(RLIMIT_CORE, 0);
}

/* Returns the pipe from its output, or -1. */
static int start(GStrv command, const char *path, int input, int messages, GPid *process,
                 GError **error) {
    int output = -1;
    g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL,
                                     G_SPAWN_DO_NOT_REAP_CHILD, confine, (void *)path, input, -1,
                                     messages, NULL, NULL, 0, process, NULL, &output, NULL, error);
    return output;
}

/* After 4 magic bytes, bitcode is a row of blocks, of which the string table is the last. A block
 * begins with a word that holds its kind, and one with the number of words that follow. */
static bool is_whole(const GByteArray *bitcode) {
    enum { STRING_TABLE = 23 };
    uint32_t header[2];
    for (size_t at = sizeof(uint32_t); at + sizeof header <= bitcode->len;) {
        memcpy(header, bitcode->data + at, sizeof header);
        at += sizeof header + (GUINT32_FROM_LE(header[1]) * sizeof(uint32_t));
        if ((uint8_t)(GUINT32_FROM_LE(header[0]) >> 2U) == STRING_TABLE) {
            return at == bitcode->len;
        }
    }
    return false;
}

static bool is_too_long(const GByteArray *syntax_tree) {
    return syntax_tree->len > MAX_SYNTAX_TREE;
}

/* Reads from a pipe until it ends or `is_enough`, and closes it. */
static GByteArray *read_output(int output, bool (*is_enough)(const GByteArray *)) {
    GByteArray *bytes = g_byte_array_new();
    while (!is_enough(bytes)) {
        uint8_t chunk[1 << 16];
        ssize_t size = read(output, chunk, sizeof chunk);
        if (size > 0) {
            g_byte_array_append(bytes, chunk, (guint)size);
        } else if (size == 0 || errno != EINTR) {
            break;
        }
    }
    close(output);
    return bytes;
}

bool clang_await(GPid *exiting) {
    int status = 0;
    while (*exiting != 0 && waitpid(*exiting, &status, 0) < 0 && errno == EINTR) {
    }
    *exiting = 0;
    return status == 0;
}

static char *text_of(int messages) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(messages, false, NULL);
    size_t length = file == NULL ? 0 : g_mapped_file_get_length(file);
    return g_strndup(length == 0 ? "" : g_mapped_file_get_contents(file), length);
}

static GRegex *header_line(void) {
    return g_regex_new("^\\.+ (.*)\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static void read_headers(int messages, GString *headers) {
    g_autofree char *text = text_of(messages);
    g_autoptr(GRegex) pattern = header_line();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 1);
        g_autofree char *path = g_strcompress(escaped);
        g_autofree char *header = text_file_read(path, NULL);
        g_string_append_printf(headers, "\n%s", header != NULL ? header : "");
    }
}

static void report_failure(const char *path, int messages, GError **error) {
    g_autofree char *all = text_of(messages);
    g_autoptr(GRegex) pattern = header_line();
    g_autofree char *text = g_regex_replace_literal(pattern, all, -1, 0, "", 0, NULL);
    if (text[0] == '\0' || strstr(text, "PLEASE submit a bug report") != NULL ||
        strstr(text, "LLVM ERROR") != NULL) {
        g_set_error(error, INPUT_ERROR, 0,
                    "%s: clang ran out of memory, time or stack; does a macro or an expression "
                    "grow without end?",
                    path);
    } else {
        g_set_error_literal(error, INPUT_ERROR, 0, g_strchomp(text));
    }
}

static WarningKind kind_of_warning(const char *name) {
    if (g_str_has_suffix(name, "-overflow")) {
        return WARNING_OVERFLOW;
    }
    if (g_str_equal(name, "unused-value")) {
        return WARNING_DROPPED_READ;
    }
    if (g_str_has_suffix(name, "-value")) {
        return WARNING_SILENT_OVERFLOW;
    }
    return g_str_has_suffix(name, "-openmp") ? WARNING_OPENMP : WARNING_UNSEQUENCED;
}

static void read_warnings(int messages, GArray *warnings) {
    g_autofree char *text = text_of(messages);
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(.*):(\\d+):(\\d+): warning: .*\\[-W(.*-overflow|.*-value|unsequenced|.*-openmp)\\]$",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        Warning warning = {kind_of_warning(parts[4]),
                           {g_intern_string(parts[1]),
                            (uint32_t)g_ascii_strtoull(parts[2], NULL, 10),
                            (uint32_t)g_ascii_strtoull(parts[3], NULL, 10)}};
        g_array_append_val(warnings, warning);
    }
}

/* A file in memory that holds the text; -1 on an error. */
static int file_holding(const char *text) {
    int file = memfd_create("appendix", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, text, strlen(text), 0) != (ssize_t)strlen(text)) {
        close(file);
        return -1;
    }
    return file;
}

/* clang's -include would paste the path into a directive, where a quote ends it. */
static char *followed_by(const char *path, const char *appendix, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    g_autofree char *name = g_strescape(path, NULL);
    return text == NULL ? NULL : g_strdup_printf("#line 1 \"%s\"\n%s\n\n%s", name, text, appendix);
}

/* clang takes a tenth of its time to exit. It reports every error before the bitcode ends, so if it
 * has said nothing by then, it has succeeded. */
static GByteArray *run(GStrv command, const char *path, int input, int messages, GPid *exiting,
                       GError **error) {
    int output = start(command, path, input, messages, exiting, error);
    if (output < 0) {
        return NULL;
    }
    GByteArray *bitcode = read_output(output, is_whole);
    if ((!is_whole(bitcode) || lseek(messages, 0, SEEK_CUR) != 0) && !clang_await(exiting)) {
        report_failure(path, messages, error);
        g_clear_pointer(&bitcode, g_byte_array_unref);
    }
    return bitcode;
}

GByteArray *clang_compile(const Task *task, const char *path, const char *appendix,
                          GStrv extra_flags, GArray *warnings, GString *headers, GPid *exiting,
                          GError **error) {
    clang_await(exiting);
    g_auto(GStrv) command = command_line(task, path, appendix != NULL, extra_flags);
    g_autofree char *source = appendix != NULL ? followed_by(path, appendix, error) : g_strdup("");
    if (source == NULL) {
        return NULL;
    }
    /* Files in memory: nothing is left behind, however the run ends. */
    int input = file_holding(source);
    int messages = memfd_create("messages", MFD_CLOEXEC);
    GByteArray *bitcode = NULL;
    if (input < 0 || messages < 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s: cannot run clang: %s", path, g_strerror(errno));
    } else {
        bitcode = run(command, path, input, messages, exiting, error);
    }
    if (bitcode != NULL && lseek(messages, 0, SEEK_CUR) != 0) {
        read_warnings(messages, warnings);
        read_headers(messages, headers);
    }
    close(input);
    close(messages);
    return bitcode;
}

GByteArray *clang_syntax_tree(const Task *task, const char *path) {
    g_auto(GStrv) command = command_line(
        task, path, false, (char *[]){"-fsyntax-only", "-Xclang", "-ast-dump=json", NULL});
    int nothing = file_holding("");
    GPid process = 0;
    int output = nothing < 0 ? -1 : start(command, path, nothing, nothing, &process, NULL);
    close(nothing);
    if (output < 0) {
        return NULL;
    }
    GByteArray *tree = read_output(output, is_too_long);
    kill(process, SIGKILL);
    clang_await(&process);
    return tree;
}
