# Written by kernelgen. NCCL's Makefiles read this among their dependency files. If they do so with no
# attachment, as after "git clean", it deletes what the attached builds made, so that nothing of them
# ends up in a stock library. NCCL's script would empty gensrc next, and 2.27's stops at a subdirectory.
ifndef KERNELGEN_STATE
kernelgen_device := $(dir $(lastword $(MAKEFILE_LIST)))
$(info kernelgen: the checkout is no longer attached, so this is a stock build)
$(shell cd $(kernelgen_device) || exit; \
  for file in $$(grep -rlE --include='*.d' 'kernelgen(\.d|/steer\.h)' ..); do rm -f $${file%d}o $$file; done; \
  rm -rf gensrc kernelgen ../kernelgen_host_[0-9]*.o.parts && \
  rm -f genobj/*.c[cu].[od] genobj/*.o.dep genobj/symmetric/*.c[cu].[od] genobj/symmetric/*.o.dep *.cu.[od] \
    ../kernelgen_host_[0-9]*.[od] ../kernelgen_host_[0-9]*.o.log ../kernelgen_host_[0-9]*.[od].tmp \
    manifest ../../lib/libnccl_static.a kernelgen.d)
endif
