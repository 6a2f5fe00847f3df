/* All that a thread, and the threads that it starts, can still do while some gates stay closed. */
#pragma once

#include "portfolio/explore/footprint.h"

typedef struct Futures Futures;

Futures *futures_new(const Footprints *footprints);
void futures_free(Futures *futures);

/* A table by location. If there are too many tables already, it is that for no closed gate. */
const Conduct *futures_behind(Futures *futures, GateSet closed);
