/* The engine for graph-rewriting systems. */
#pragma once

#include "portfolio/engine.h"

extern const Engine graphs_engine;
