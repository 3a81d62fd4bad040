// Every compiler has the device side of the CUDA runtime built in. The real header also brings in these.
#pragma once
#include <limits.h>
#include <math.h>
#include <stddef.h>

typedef unsigned int uint;
typedef unsigned short ushort;
