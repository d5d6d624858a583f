# Compiles the host files that choose kernels with steer.h. The list is empty if the build isn't steered.
kernelgen_steered := $(patsubst %.cc,$(OBJDIR)/%.o,$(shell cat $(KERNELGEN_HOME)/steered.txt))
ifneq ($(kernelgen_steered),)
$(kernelgen_steered): private override CXXFLAGS += -include $(KERNELGEN_HOME)/steer.h
$(kernelgen_steered): $(KERNELGEN_HOME)/steer.h
endif

# A stock build must not link these objects, so their dependency files lead it to fallback.mk.
kernelgen_mark_steered = for file in $(kernelgen_steered:.o=.d); do [ ! -f $$file ] || grep -q 'kernelgen\.d' $$file || \
  echo '-include $$(OBJDIR)/device/kernelgen.d' >>$$file; done
