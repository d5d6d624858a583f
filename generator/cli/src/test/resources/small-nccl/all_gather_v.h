#include "primitives.h"
COLLECTIVE(ncclFuncAllGatherV, runRings)
