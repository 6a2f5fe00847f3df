/* The engine for systems whose functions commute; docs/bisim.md describes it. */
#pragma once

#include "portfolio/engine.h"

extern const Engine bisim_engine;
