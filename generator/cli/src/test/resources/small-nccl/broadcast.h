#include "primitives.h"
COLLECTIVE(ncclFuncBroadcast, runRing)
