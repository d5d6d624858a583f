#include "primitives.h"
COLLECTIVE(ncclFuncAllGather, runRing)
