#include "factor.h"

__global__ void scale(int* value) { *value *= FACTOR; }
