#include "coordinator/case.h"

#include "coordinator/certificate.h"
#include "coordinator/request.h"
#include "portfolio/space.h"
#include "shared/frontend/questions.h"
#include "shared/frontend/text_file.h"
#include "shared/message/codec.h"
#include "shared/message/digest.h"
#include "shared/report/explain.h"
#include "shared/report/witness.h"
#include "shared/run/replay.h"
#include "shared/run/shorten.h"
#include "shared/system/files.h"

static json_t *dump(const Program *program) {
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    program_dump(program, stream);
    (void)fclose(stream);
    return json_pack("{so}", "text", json_text(text));
}

static json_t *check(const Case *self) {
    g_autoptr(GError) error = NULL;
    CheckResult result;
    if (!certificate_file_check(self->options->certificate_path, self->question, self->program,
                                &result, &error)) {
        return conclusion_error(error);
    }
    if (result.objection == NULL) {
        json_t *conclusion = case_if_proved(self);
        g_autofree char *text =
            g_strconcat(result.account, json_get_string(conclusion, "text"), NULL);
        json_object_set_new(conclusion, "text", json_text(text));
        return conclusion;
    }
    g_autofree char *reason = g_strconcat("certificate rejected: ", result.objection, NULL);
    return conclusion_unknown(reason, "The certificate does not prove this program. Give the files "
                                      "and options that facet verify had.\n");
}

/* A search may take hours, so a file that cannot be written is refused before it. */
static bool check_outputs(const Case *self, GError **error) {
    const Options *options = self->options;
    g_autoptr(GPtrArray) taken = g_ptr_array_new_null_terminated(1, NULL, true);
    g_ptr_array_extend(taken, options->operands, NULL, NULL);
    g_ptr_array_extend(taken, self->task->files, NULL, NULL);
    g_ptr_array_extend(taken, options->properties, NULL, NULL);
    const char *paths[] = {options->json_path, options->witness_path, options->certificate_path};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i] == NULL) {
            continue;
        }
        if (!file_check_output(paths[i], (char **)taken->pdata, error)) {
            return false;
        }
        g_ptr_array_add(taken, (char *)paths[i]);
    }
    return true;
}

static bool check_witness(const Case *self, GError **error) {
    const char *path = self->task->files->pdata[0];
    if (self->options->witness_path == NULL || path_has_suffix(path, ".c") ||
        path_has_suffix(path, ".i")) {
        return true;
    }
    g_set_error(error, USAGE_ERROR, 0, "%s: --witness is for C programs only", path);
    return false;
}

/* Bad input is refused at once, even if only a later question would show it. */
static bool check_later_questions(const Case *self, GError **error) {
    bool is_good = true;
    for (unsigned i = 1; is_good && self->question == 0 && self->questions[i] != NULL; i++) {
        g_autoptr(Task) task = request_task(self->options, error);
        g_autoptr(Program) program = NULL;
        if (task != NULL) {
            task_narrow(task, i);
            program = translate(task, error);
        }
        is_good = program != NULL;
    }
    return is_good;
}

static Program *read_question(Case *self, CommandKind command, GError **error) {
    self->task = request_task(self->options, error);
    if (self->task == NULL) {
        return NULL;
    }
    self->questions = task_questions(self->task);
    task_narrow(self->task, self->question);
    return check_witness(self, error) &&
                   (command != COMMAND_VERIFY || check_outputs(self, error)) &&
                   check_later_questions(self, error)
               ? translate(self->task, error)
               : NULL;
}

json_t *case_open(Case *self, CommandKind command, const Options *options, unsigned question) {
    g_autoptr(GError) error = NULL;
    *self = (Case){.options = options, .question = question};
    self->program = read_question(self, command, &error);
    if (self->program == NULL) {
        return conclusion_error(error);
    }
    if (options->dumps_program) {
        return dump(self->program);
    }
    if (command == COMMAND_CHECK) {
        return check(self);
    }
    if (!program_needs_proof(self->program)) {
        return case_if_proved(self);
    }
    g_autoptr(Space) space = space_new((char **)options->strategies->pdata, &error);
    if (space == NULL) {
        return conclusion_error(error);
    }
    self->strategies = space_propose(space, self->program);
    return self->strategies->len > 0
               ? NULL
               : conclusion_unknown("unsupported: no engine that may run takes this task",
                                    "See facet strategies for what each engine decides.\n");
}

void case_clear(Case *self) {
    g_clear_pointer(&self->questions, g_strfreev);
    g_clear_pointer(&self->task, task_free);
    g_clear_pointer(&self->program, program_free);
    g_clear_pointer(&self->strategies, g_array_unref);
}

json_t *case_if_proved(const Case *self) {
    const char *unsupported = self->task->unsupported;
    if (unsupported != NULL) {
        return conclusion_unknown(unsupported, "facet cannot decide this property.\n");
    }
    Position weak = self->program->weak_order;
    if (weak.line != 0 && !self->task->assumes_sequential_consistency) {
        g_autofree char *reason =
            g_strdup_printf("unsupported: %s:%u: a memory order weaker than seq_cst; "
                            "--memory-model sc assumes sequential consistency",
                            weak.file, weak.line);
        return conclusion_unknown(reason, "The program is correct if all its atomics are "
                                          "sequentially consistent, but not all of them are.\n");
    }
    g_autofree char *text = explain_proof(self->task, self->program);
    json_t *conclusion = conclusion_true(text);
    if (self->options->certificate_path != NULL) {
        g_autofree char *digest = program_digest(self->program);
        json_object_set_new(conclusion, "digest", json_string(digest));
    }
    return conclusion;
}

json_t *case_judge(const Case *self, const json_t *encoded) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = json_to_blob(encoded);
    g_autoptr(Schedule) schedule = schedule_decode(bytes, &error);
    if (schedule == NULL) {
        return json_pack("{so}", "rejection", json_text(error->message));
    }
    if (schedule->recurrent == NULL && self->program->rewriting.text == NULL) {
        schedule_shorten(self->program, schedule);
    }
    Replay run = replay(self->program, schedule, NULL, NULL);
    if (run.status != REPLAY_VIOLATION) {
        return json_pack("{so}", "rejection", json_text(run.reason));
    }
    const char *path = self->options->witness_path;
    if (path != NULL && !witness_write(path, self->task, self->program, schedule, &error)) {
        return conclusion_error(error);
    }
    g_autofree char *text = explain_counterexample(self->program, schedule);
    return conclusion_false(run.violated, text);
}
