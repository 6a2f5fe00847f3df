/* Strategies that fit a program: which loops to pair, in what ratio, and which relation to use. */
#pragma once

#include "portfolio/engine.h"

/* The engine's `propose`. */
void refine_propose(const Program *program, GPtrArray *specs);
