/* Membranes for control states: what other threads can still do while one thread stands still. */
#pragma once

#include "portfolio/refine/model/control.h"
#include "portfolio/refine/proof/commutation.h"

typedef struct {
    Actions *actions;
    const Order *order;
    Commutation *commutation;
    Relation relation;
    const bool *is_watched; /* by step */
    bool watches_deadlock;
} OutlookSetting;

typedef struct Outlooks Outlooks;

Outlooks *outlooks_new(OutlookSetting setting);
void outlooks_free(Outlooks *outlooks);

/* Forgets all answers, for when the relation has changed. */
void outlooks_forget(Outlooks *outlooks);

/* See membrane_find and membrane_is_asleep. */
ThreadSet outlooks_membrane(Outlooks *outlooks, const Control *control);
bool outlooks_are_asleep(Outlooks *outlooks, const Control *control, ThreadSet asleep);
