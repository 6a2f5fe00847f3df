/* The engine for termination, thread-termination and LTL. docs/liveness.md says why it is sound. */
#pragma once

#include "portfolio/engine.h"

extern const Engine termination_engine;
