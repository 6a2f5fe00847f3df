#include "portfolio/engine.h"

const Engine *const engines[] = {
    NULL,
};
