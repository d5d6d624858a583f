#include "primitives.h"
COLLECTIVE(ncclFuncReduceScatter, runRing)
