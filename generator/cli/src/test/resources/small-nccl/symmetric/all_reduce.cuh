template <template <class> class Red, class T> __device__ void ncclSymkRun_AllReduce_AGxLL_R(const ncclDevKernelArgs4K* args) {
  args->ran->bytes = sizeof(T);
}
