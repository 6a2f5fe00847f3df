#include "portfolio/engine.h"

#include "portfolio/explore/explore.h"

const Engine *const engines[] = {
    &explore_engine,
#include "portfolio/modular/engine.h"

const Engine *const engines[] = {
    &modular_engine,
    NULL,
};
