// The interpreter's transport on a GPU, and the body of every kernel.
#pragma once

#include <nvshmem.h>
#include <nvshmemx.h>

#include "ring_interpreter.h"

namespace ring::detail {

// A process's first fault.
struct Report {
  Fault fault;
  int peer;
};

struct KernelArguments {
  Launch launch;
  uint64_t timeout_ns;
  unsigned* failed;  // on the device: stops the other blocks, and the launches already queued
  Report* report;    // on the host
};

using KernelFunction = void (*)(KernelArguments);

// Generated. Null for a kernel that wasn't built.
KernelFunction device_kernel(int slot);

class NvshmemTransport {
 public:
  __device__ explicit NvshmemTransport(const KernelArguments& arguments) : arguments_(arguments) {}

  __device__ unsigned block() const { return blockIdx.x; }
  __device__ unsigned thread() const { return threadIdx.x; }
  __device__ unsigned threads() const { return blockDim.x; }
  __device__ bool all(bool ok) const { return __syncthreads_and(ok); }

  // Signals set a word and never add to it, since not every link between GPUs has atomics.
  __device__ void put_signal(void* to, const void* from, size_t bytes, uint64_t* word,
                             uint64_t value, int pe) const {
    nvshmemx_putmem_signal_block(to, from, bytes, word, value, NVSHMEM_SIGNAL_SET, pe);
  }

  __device__ void signal(uint64_t* word, uint64_t value, int pe) const {
    nvshmem_fence();
    nvshmemx_signal_op(word, value, NVSHMEM_SIGNAL_SET, pe);
  }

  __device__ void clear(uint64_t* word) const {
    *static_cast<volatile uint64_t*>(word) = 0;
    __threadfence_system();
  }

  // NVSHMEM's own waits have no time-out.
  __device__ uint64_t wait(uint64_t* word, uint64_t least) const {
    const uint64_t start = now();
    while (!nvshmem_uint64_test(word, NVSHMEM_CMP_GE, least)) {
      if (failed() || int64_t(now() - start) > int64_t(arguments_.timeout_ns)) return 0;
    }
    __threadfence_system();
    return nvshmem_signal_fetch(word);
  }

  __device__ bool failed() const {
    return *static_cast<volatile unsigned*>(arguments_.failed) != 0;
  }

  __device__ void fail(Fault fault, int peer) const {
    if (atomicExch(arguments_.failed, 1) != 0) return;
    volatile Report* report = arguments_.report;
    report->peer = peer;
    __threadfence_system();
    report->fault = fault;
  }

 private:
  __device__ static uint64_t now() {
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  }

  const KernelArguments& arguments_;
};

// Not inlined: kernels that differ only in their table share one copy.
template <Reduction op, class T>
__device__ __noinline__ void run_kernel(const KernelArguments& arguments) {
  NvshmemTransport transport(arguments);
  if (transport.all(!transport.failed()))
    Interpreter<NvshmemTransport, op, T>(transport, arguments.launch).run();
}

// The body of a kernel whose guard rules out this GPU.
__device__ inline void refuse_kernel(const KernelArguments& arguments) {
  NvshmemTransport(arguments).fail(Fault::unsupported_gpu, 0);
}

}  // namespace ring::detail
