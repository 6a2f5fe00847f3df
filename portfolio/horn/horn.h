/* The engine for programs with any number of threads; docs/horn.md describes it. */
#pragma once

#include "portfolio/engine.h"

extern const Engine horn_engine;
