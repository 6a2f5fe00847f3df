/* The readers of what users write, and of journals. */
#include "coordinator/report/formats.h"
#include "coordinator/report/score.h"
#include "coordinator/sweep/catalogue.h"
#include "portfolio/space.h"
#include "shared/frontend/formulas.h"
#include "shared/frontend/task.h"
#include "tests/support/parsers.h"

static bool read_source(const char *name, GBytes *input) {
    const char *path = scratch_file(name, input);
    g_autoptr(Task) task = task_new();
    g_ptr_array_add(task->files, g_strdup(path));
    task_settle_properties(task);
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = translate(task, &error);
    g_assert_true(program == NULL || program_fault(program) == NULL);
    return is_accepted(program != NULL, error, path);
}

static void add_boogie(GPtrArray *samples) {
    samples_add_files(samples, "tests/programs/boogie/*.bpl");
    samples_add_files(samples, "tests/support/whole_grammar.bpl");
}

static bool read_boogie(GBytes *input) { return read_source("input.bpl", input); }

const Parser boogie_parser = {"boogie", add_boogie, read_boogie};

static void add_rewriting(GPtrArray *samples) {
    samples_add_files(samples, "examples/graphs/*.dbp");
    samples_add_files(samples, "tests/programs/graphs/*.dbp");
}

static bool read_rewriting(GBytes *input) { return read_source("input.dbp", input); }

const Parser rewriting_parser = {"rewriting", add_rewriting, read_rewriting};

static void add_properties(GPtrArray *samples) {
    samples_add_files(samples, "examples/*.prp");
    samples_add_text(samples, "CHECK( init(main()), LTL(G valid-free) )\n"
                              "CHECK( init(main()), LTL(G ! call(reach_error())) )\n"
                              "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )\n");
    samples_add_text(samples,
                     "CHECK( init(main()), LTL( (\"a\" U !\"b[1]\") || X(true R \"a\") ) )\n"
                     "CHECK( init(main()), LTL( FG\"c > 0\" ==> \"a\" W false && \"d\" ) )\n");
}

static bool read_properties(GBytes *input) {
    const char *path = scratch_file("input.prp", input);
    g_autoptr(Task) task = task_new();
    g_autoptr(GError) error = NULL;
    bool is_added = task_add_property(task, path, &error);
    if (is_added) {
        task_settle_properties(task);
        g_array_unref(task_atoms(task));
    }
    return is_accepted(is_added, error, path);
}

const Parser property_parser = {"property", add_properties, read_properties};

/* Task definitions and sets name other files. Without slashes and escapes, all lie in the scratch
 * folder. */
static const char *confined_file(const char *name, GBytes *input) {
    char *text = g_strdelimit(input_text(input), "/\\", '_');
    g_autoptr(GBytes) confined = g_bytes_new_take(text, strlen(text));
    return scratch_file(name, confined);
}

static const char DEFINITION[] = "format_version: '2.0'\n"
                                 "input_files: ['input.yml', \"*.y?l\"]\n"
                                 "properties:\n"
                                 "  - &first {property_file: a.prp, expected_verdict: true}\n"
                                 "  - *first\n"
                                 "  - property_file: b.prp # a comment\n"
                                 "    expected_verdict: false\n"
                                 "    subproperty: valid-free\n"
                                 "options: {language: C, data_model: ILP32}\n";

static void add_definition(GPtrArray *samples) { samples_add_text(samples, DEFINITION); }

static bool read_definition(GBytes *input) {
    const char *path = confined_file("input.yml", input);
    g_autoptr(Task) task = task_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) listed = task_load_definition(task, path, &error);
    return is_accepted(listed != NULL, error, path);
}

const Parser definition_parser = {"definition", add_definition, read_definition};

static void add_set(GPtrArray *samples) {
    samples_add_text(samples, "# a comment\n\n  i[mn]put.y?l\r\n");
    samples_add_text(samples, "*.yml\ninput.yml");
}

static bool read_set(GBytes *input) {
    g_autoptr(GBytes) definition = g_bytes_new_static(DEFINITION, strlen(DEFINITION));
    scratch_file("input.yml", definition);
    const char *path = confined_file("input.set", input);
    g_autoptr(Options) options = options_new();
    g_ptr_array_add(options->operands, g_strdup(path));
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) items = catalogue_read(options, &error);
    return is_accepted(items != NULL, error, path);
}

const Parser set_parser = {"set", add_set, read_set};

static void add_strategies(GPtrArray *samples) {
    samples_add_text(samples, "engine=refine,order=ratio:2:1,commute=stratified,sleep=membrane");
    samples_add_text(samples, "Engine = explore, goal = bugs");
    samples_add_text(samples, "order=random:7");
}

/* A strategy's name must lead back to it, since names are what workers are sent. */
static bool read_strategy(GBytes *input) {
    g_autofree char *spec = input_text(input);
    g_autoptr(GError) error = NULL;
    Strategy strategy;
    Strategy again;
    g_autoptr(Space) space = space_new((char *[]){spec, NULL}, &error);
    if (strategy_parse(spec, &strategy, NULL)) {
        g_assert_true(strategy_parse(strategy_name(&strategy), &again, NULL));
        g_assert_true(strategy_name(&strategy) == strategy_name(&again));
    }
    return is_accepted(space != NULL, error, "");
}

const Parser strategy_parser = {"strategy", add_strategies, read_strategy};

/* The first line stands for the sweep's settings, and the others for its journal. */
static void add_journal(GPtrArray *samples) {
    samples_add_text(
        samples,
        "{\"facet\":\"1\",\"configurations\":[{\"name\":\"a\",\"group_size\":2,"
        "\"options\":[\"--cpu-limit=1\"]},{\"name\":\"b\",\"group_size\":1}]}\n"
        "{\"journal\":1,\"key\":\"0123456789abcdef0123456789abcdef\",\"status\":\"right\","
        "\"task\":\"/t/a.yml\",\"property\":\"p\",\"category\":\"t\",\"configuration\":\"a\","
        "\"repeat\":0,\"verdict\":\"FALSE(p)\",\"expected\":\"FALSE\",\"counterexample\":\"c\","
        "\"wall_s\":0.5,\"cpu_s\":1,\"peak_memory_bytes\":9,\"finished_at\":1700000000,"
        "\"winner\":{\"strategy\":\"engine=explore\",\"cpu_s\":0.1},\"workers\":[{}]}\n"
        "{\"journal\":1,\"key\":\"k\",\"status\":\"error\",\"configuration\":\"b\","
        "\"verdict\":\"ERROR\",\"error\":\"<\\u0001\\u00e9\"}\n");
}

static void discard_text(GString *text) {
    g_assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));
    g_string_free(text, true);
}

static void format_all(const Results *results) {
    g_autoptr(json_t) scores = score_tables(results);
    discard_text(format_page(results, scores));
    discard_text(format_csv(results));
    for (unsigned i = 0; i < results->setups->len; i++) {
        discard_text(format_benchexec(results, i));
    }
}

static bool read_journal(GBytes *input) {
    g_autofree char *text = input_text(input);
    size_t split = strcspn(text, "\n");
    g_autoptr(GBytes) first_line = g_bytes_new_from_bytes(input, 0, split);
    split += text[split] == '\n';
    g_autoptr(GBytes) rest = g_bytes_new_from_bytes(input, split, g_bytes_get_size(input) - split);
    scratch_file(SETTINGS_NAME, first_line);
    g_autofree char *folder = g_path_get_dirname(scratch_file(JOURNAL_NAME, rest));
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_read((char *[]){folder, NULL}, &error);
    if (!is_accepted(results != NULL, error, folder) || results->rows->len == 0) {
        return false;
    }
    format_all(results);
    g_autoptr(json_t) other_settings = json_object(); /* so that it only reads */
    g_autoptr(Journal) resumed G_GNUC_UNUSED = journal_open(folder, other_settings, NULL);
    return true;
}

const Parser journal_parser = {"journal", add_journal, read_journal};
