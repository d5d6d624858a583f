#include "primitives.h"
COLLECTIVE(ncclFuncReduce, runRing)
