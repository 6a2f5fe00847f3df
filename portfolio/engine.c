#include "portfolio/engine.h"

#include "portfolio/explore/explore.h"
#include "portfolio/modular/engine.h"
#include "portfolio/refine/refine.h"

const Engine *const engines[] = {
    &modular_engine,
    &explore_engine,
    &refine_engine,
    NULL,
};
