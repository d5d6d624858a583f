// The host's table. The host code, which would define this function through steer.h, is not in this library.
#include "host_table.cc"

extern const char version[] = "NCCL version 2.30.7+cuda13.0";

namespace kernelgen {
template <class Hook> void compileTheHostCodeWithSteerH() {}
}
