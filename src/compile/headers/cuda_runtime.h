// Every compiler has the device side of the CUDA runtime built in. The real header also brings in these.
#pragma once
#include <limits.h>

#include <cstdlib>
