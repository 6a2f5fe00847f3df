#include "coordinator/certificate.h"

#include "portfolio/strategy.h"
#include "shared/frontend/translate.h"
#include "shared/message/digest.h"
#include "shared/simplify/simplify.h"
#include "shared/system/files.h"

#define FORMAT "facet-certificate"
enum { FORMAT_VERSION = 1 };

bool program_needs_proof(const Program *program) {
    return (program->properties & PROPERTIES_LIVENESS) != 0 || program->rewriting.text != NULL ||
           program_can_fail(program);
}

/* A winner's `proofs` has the JSON text of one proof for each part of its search, in order. */
static json_t *proof_of(const Answer *answer) {
    const json_t *proofs = json_object_get(answer->winner, "proofs");
    json_t *parts = json_array();
    for (size_t i = 0; i < json_array_size(proofs); i++) {
        const json_t *text = json_array_get(proofs, i);
        json_array_append_new(parts, json_loadb(json_string_value(text), json_string_length(text),
                                                JSON_DECODE_ANY, NULL));
    }
    return json_pack("{ss? ss? sI so}", "program",
                     json_get_text(answer->conclusion, "digest", NULL), "strategy",
                     json_get_text(answer->winner, "strategy", NULL), "seed",
                     json_get_integer(answer->winner, "seed"), "parts", parts);
}

bool certificate_file_write(const char *path, const Answers *answers, GError **error) {
    json_t *further = json_array();
    for (unsigned i = 1; i < answers->all->len; i++) {
        json_array_append_new(further, proof_of(answer_at(answers, i)));
    }
    g_autoptr(json_t) certificate =
        json_pack("{ss si ss so}", "format", FORMAT, "version", FORMAT_VERSION, "facet",
                  FACET_VERSION, "further", further);
    json_object_update_new(certificate, proof_of(answer_at(answers, 0)));
    g_autofree char *text = json_dumps(certificate, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_write(path, line, strlen(line), error);
}

const char *certificate_account(const char *strategy_spec) {
    Strategy strategy;
    if (strategy_spec == NULL || !strategy_parse(strategy_spec, &strategy, NULL)) {
        return "Certificate: simplification leaves no way to fail; facet check simplifies again.\n";
    }
    g_autofree char *line = g_strdup_printf("Certificate of engine=%s: facet check %s.\n",
                                            strategy.engine->name, strategy.engine->checking);
    return g_intern_string(line);
}

static json_t *load(const char *path, GError **error) {
    g_autoptr(GMappedFile) file = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        (file = g_mapped_file_new(path, false, NULL)) == NULL) {
        g_set_error(error, INPUT_ERROR, 0, "%s: there is no such file that can be read", path);
        return NULL;
    }
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t size = g_mapped_file_get_length(file);
    const char *text = size > 0 ? g_mapped_file_get_contents(file) : "";
    size_t mark = strlen(byte_order_mark);
    size_t start = size >= mark && memcmp(text, byte_order_mark, mark) == 0 ? mark : 0;
    json_error_t fault;
    g_autoptr(json_t) json = json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES, &fault);
    if (json == NULL) {
        g_set_error(error, INPUT_ERROR, 0, "%s:%d: not a certificate: %s", path, fault.line,
                    fault.text);
    } else if (g_strcmp0(json_get_string(json, "format"), FORMAT) != 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s:1: not a certificate of facet's", path);
    } else if (json_get_integer(json, "version") != FORMAT_VERSION) {
        g_set_error(error, INPUT_ERROR, 0, "%s:1: this facet reads only version %d of the format",
                    path, FORMAT_VERSION);
    } else {
        return g_steal_pointer(&json);
    }
    return NULL;
}

static const char *objection_to(const json_t *certificate, const Program *program) {
    g_autofree char *digest = program_digest(program);
    if (g_strcmp0(json_get_string(certificate, "program"), digest) != 0) {
        return "it is for another program, property or version of facet";
    }
    if (!program_needs_proof(program)) {
        return NULL;
    }
    Strategy strategy;
    if (!strategy_parse(json_get_text(certificate, "strategy", ""), &strategy, NULL) ||
        strategy.engine->check == NULL || !engine_takes(strategy.engine, program)) {
        return "it names no strategy that can prove this";
    }
    const json_t *parts = json_object_get(certificate, "parts");
    strategy.seed = (uint64_t)json_get_integer(certificate, "seed");
    strategy.part_count = (uint32_t)json_array_size(parts);
    if (strategy.part_count == 0 || (strategy.part_count > 1 && !strategy_can_split(&strategy))) {
        return "it has the wrong number of parts";
    }
    const char *objection = NULL;
    for (strategy.part = 0; strategy.part < strategy.part_count && objection == NULL;
         strategy.part++) {
        objection =
            strategy.engine->check(program, &strategy, json_array_get(parts, strategy.part));
    }
    return objection;
}

bool certificate_file_check(const char *path, unsigned question, const Program *program,
                            CheckResult *result, GError **error) {
    g_autoptr(json_t) certificate = load(path, error);
    if (certificate != NULL) {
        const json_t *further = json_object_get(certificate, "further");
        const json_t *own = question == 0 ? certificate : json_array_get(further, question - 1);
        const char *strategy =
            program_needs_proof(program) ? json_get_string(own, "strategy") : NULL;
        *result = (CheckResult){objection_to(own, program), certificate_account(strategy)};
    }
    return certificate != NULL;
}
