#include "primitives.h"
COLLECTIVE(ncclFuncSendRecv, runPairs)
