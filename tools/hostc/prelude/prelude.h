// Included before every source. Each file of this folder is served as <gpushim-prelude/NAME>.
#pragma once

#include "primitives.h"
