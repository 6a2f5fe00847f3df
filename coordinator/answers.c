#include "coordinator/answers.h"

#include <math.h>

#include "coordinator/conclusion.h"
#include "coordinator/options.h"

static const double FIRST_TURN_S = 2;
static const double TURN_GROWTH = 4;

static void clear_answer(gpointer answer) {
    json_decref(((Answer *)answer)->conclusion);
    json_decref(((Answer *)answer)->winner);
}

Answers answers_new(void) {
    GArray *all = g_array_new(false, true, sizeof(Answer));
    g_array_set_clear_func(all, clear_answer);
    return (Answers){g_array_set_size(all, 1), 0};
}

void answers_clear(Answers *answers) { g_array_unref(answers->all); }

void answers_name(Answers *answers, char *const *questions) {
    for (unsigned i = 0; questions[i] != NULL; i++) {
        g_array_set_size(answers->all, MAX(answers->all->len, i + 1));
        answer_at(answers, i)->question = g_intern_string(questions[i]);
    }
}

void answers_record(Answers *answers, json_t *conclusion, json_t *winner) {
    Answer *answer = answer_at(answers, answers->current);
    clear_answer(answer);
    answer->conclusion = conclusion;
    answer->winner = conclusion_status(conclusion) == EXIT_UNKNOWN ? NULL : json_incref(winner);
}

static bool settles_all(const json_t *conclusion) {
    return conclusion != NULL && (json_get_string(conclusion, "verdict") == NULL ||
                                  conclusion_status(conclusion) == EXIT_FALSE);
}

static unsigned open_count(const Answers *answers, unsigned max_turns) {
    unsigned count = 0;
    for (unsigned i = 0; i < answers->all->len; i++) {
        const Answer *answer = answer_at(answers, i);
        count += answer->conclusion == NULL && answer->turns <= max_turns;
    }
    return count;
}

bool answers_are_complete(const Answers *answers) {
    return open_count(answers, UINT_MAX) == 0 ||
           settles_all(answer_at(answers, answers->current)->conclusion);
}

void answers_advance(Answers *answers) {
    g_assert(!answers_are_complete(answers));
    answer_at(answers, answers->current)->turns++;
    do {
        answers->current = (answers->current + 1) % answers->all->len;
    } while (answer_at(answers, answers->current)->conclusion != NULL);
}

double answers_turn_s(const Answers *answers, double left_s) {
    unsigned turns = answer_at(answers, answers->current)->turns;
    return open_count(answers, UINT_MAX) <= 1
               ? INFINITY
               : fmin(FIRST_TURN_S * pow(TURN_GROWTH, turns), left_s / open_count(answers, turns));
}

const char *answer_verdict(const Answer *answer) {
    return json_get_text(answer->conclusion, "verdict", "not decided");
}

/* A line for each question, and then the texts of the answers that are like `verdict`. */
static char *text_for(const Answers *answers, const json_t *verdict) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < answers->all->len; i++) {
        const Answer *answer = answer_at(answers, i);
        g_string_append_printf(text, "%s: %s\n", answer->question, answer_verdict(answer));
    }
    for (unsigned i = 0; i < answers->all->len; i++) {
        const json_t *conclusion = answer_at(answers, i)->conclusion;
        const char *own = json_get_text(conclusion, "text", "");
        if (conclusion_status(conclusion) == conclusion_status(verdict) &&
            !g_str_has_suffix(text->str, own)) {
            g_string_append(text, own);
        }
    }
    return g_string_free(text, false);
}

json_t *answers_conclusion(const Answers *answers) {
    json_t *verdict = answer_at(answers, answers->current)->conclusion;
    if (answers->all->len == 1 || json_get_string(verdict, "verdict") == NULL) {
        return json_incref(verdict);
    }
    for (unsigned i = 0; i < answers->all->len && conclusion_status(verdict) == EXIT_TRUE; i++) {
        verdict = answer_at(answers, i)->conclusion;
        g_assert(verdict != NULL);
    }
    g_autofree char *text = text_for(answers, verdict);
    return json_pack("{sO so}", "verdict", json_object_get(verdict, "verdict"), "text",
                     json_text(text));
}
