#include "portfolio/engine.h"

#include "portfolio/explore/explore.h"

const Engine *const engines[] = {
    &explore_engine,
    NULL,
};
