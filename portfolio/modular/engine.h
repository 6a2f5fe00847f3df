/* engine=modular: proofs for any number of threads, one thread at a time. It never says FALSE. */
#pragma once

#include "portfolio/engine.h"

extern const Engine modular_engine;
