/* Carries out the agenda (portfolio/agenda.h): tells each of a run's workers which search to run
 * next, and takes in what the searches say. */
#pragma once

#include "coordinator/run_state.h"

/* `prepared` is the body of a MESSAGE_PREPARED; NULL if that is malformed. All members are idle. */
Dealer *dealer_new(Run *run, const json_t *prepared);
void dealer_free(Dealer *dealer);

void dealer_add_member(Dealer *dealer, Member *member);

/* Its searches are dealt again. */
void dealer_lose_member(Dealer *dealer, Member *member);

/* Gives the idle members work, as far as there is any. False if all searches have ended. */
bool dealer_deal(Dealer *dealer);

void dealer_hear(Dealer *dealer, Member *member, const Message *message);

unsigned dealer_open_count(const Dealer *dealer);
