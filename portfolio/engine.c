#include "portfolio/engine.h"

/* A row names an Engine that some file below portfolio/ defines. */
#define ENGINES(ROW)                                                                               \
    ROW(modular_engine)                                                                            \
    ROW(explore_engine)                                                                            \
    ROW(refine_engine)                                                                             \
    ROW(horn_engine)                                                                               \
    ROW(bisim_engine)                                                                              \
    ROW(termination_engine)                                                                        \
    ROW(graphs_engine)

#define DECLARATION(name) extern const Engine name;
#define ADDRESS(name) &(name),

ENGINES(DECLARATION)

const Engine *const engines[] = {ENGINES(ADDRESS) NULL};
