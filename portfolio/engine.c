#include "portfolio/engine.h"

#include "portfolio/bisim/bisim.h"
#include "portfolio/explore/explore.h"
#include "portfolio/graphs/graphs.h"
#include "portfolio/horn/horn.h"
#include "portfolio/modular/engine.h"
#include "portfolio/refine/refine.h"
#include "portfolio/termination/termination.h"

const Engine *const engines[] = {
    &modular_engine, &explore_engine,     &refine_engine, &horn_engine,
    &bisim_engine,   &termination_engine, &graphs_engine, NULL,
};
