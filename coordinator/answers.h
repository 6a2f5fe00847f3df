/* The answers to a task's questions (shared/frontend/questions.h), and whose turn it is.
 *
 * Questions are taken one at a time. So that a hard one hides no FALSE of another, each gets a turn
 * of limited length; if that was not enough, it starts again later, with a longer one. */
#pragma once

#include "shared/system/json.h"

typedef struct {
    const char *question; /* interned */
    json_t *conclusion;   /* NULL while it is open */
    json_t *winner;       /* NULL, or the search that decided */
    unsigned turns;       /* that it has used up */
} Answer;

typedef struct {
    GArray *all; /* Answer; just one, until the questions are known */
    unsigned current;
} Answers;

Answers answers_new(void);
void answers_clear(Answers *answers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answers, answers_clear)

static inline Answer *answer_at(const Answers *answers, unsigned index) {
    return &g_array_index(answers->all, Answer, index);
}

/* `questions` are their names, and end with NULL. */
void answers_name(Answers *answers, char *const *questions);

/* Closes the current question. Takes over `conclusion`; `winner` may be NULL. */
void answers_record(Answers *answers, json_t *conclusion, json_t *winner);

/* Whether no further answer could change the verdict. */
bool answers_are_complete(const Answers *answers);

/* Goes on to the next question that is open. */
void answers_advance(Answers *answers);

/* The seconds that the current question may take, with `left_s` for all; perhaps INFINITY. */
double answers_turn_s(const Answers *answers, double left_s);

/* FALSE or an error if the current answer is one, TRUE if all are, and else UNKNOWN. The current
 * question must be closed. */
json_t *answers_conclusion(const Answers *answers);

/* The question's last line, for one that may be open. */
const char *answer_verdict(const Answer *answer);
