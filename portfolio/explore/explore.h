/* engine=explore: runs the program, at random for bugs and exhaustively for a proof. */
#pragma once

#include "portfolio/engine.h"

extern const Engine explore_engine;
