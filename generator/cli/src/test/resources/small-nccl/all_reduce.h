#include "primitives.h"
COLLECTIVE(ncclFuncAllReduce, runRing)
