#pragma once
#if CUDART_VERSION >= 13010
#include <cuda/std/ranges>
#endif
