#pragma once
#include "reduce_kernel.h"

struct ncclSymkDevWorkArgs4K { ncclDevKernelArgs4K args; };
