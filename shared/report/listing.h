/* A story as a listing: source lines under the thread that runs them, with values beside them. */
#pragma once

#include "shared/report/story.h"

/* Repeated lines are folded, and the middle of what is still long is left out. */
void listing_append(GString *text, const Story *story);
