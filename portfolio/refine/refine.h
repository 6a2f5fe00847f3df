/* The refinement engine: trace abstraction over a reduction that is built on demand.
 *
 *     propose/      which strategies fit a program
 *     model/        threads in slots, their actions, and control states
 *     proof/        predicates, Hoare triples and commuting pairs
 *     search/       the product of the reduction and the proof
 *     predicates/   what an infeasible trace teaches
 *     loop/         rounds of searching and learning, counterexamples and sharing
 *     certificate/  writing and showing a finished proof
 *     checker/      checking one, apart from all the above but model/ */
#pragma once

#include "portfolio/engine.h"

extern const Engine refine_engine;
