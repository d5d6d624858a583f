# NCCL's src/Makefile, with a goal for each step of src.mk. KERNELGEN_DONE names the last step done.
include ../.kernelgen/common.mk
kernelgen_host := $(KERNELGEN_STATE)/host

ifneq ($(KERNELGEN_DONE),)
# The headers are in place, and two steps that run side by side must not both copy them.
override INCTARGETS :=
ifeq ($(MAKECMDGOALS),kernelgen-list)
override DEPFILES :=
else ifneq ($(wildcard $(kernelgen_host)/merged),)
# The units take the place of their members, and NCCL's own rule compiles them.
kernelgen_units := $(sort $(notdir $(wildcard $(kernelgen_host)/kernelgen_host_*.cc)))
kernelgen_merged := $(shell cat $(kernelgen_host)/merged)
kernelgen_listed := $(shell cat $(kernelgen_host)-objects 2>/dev/null)
override LIBOBJ = $(kernelgen_units:%.cc=$(OBJDIR)/%.o) $(filter-out $(kernelgen_merged:%.cc=$(OBJDIR)/%.o),$(kernelgen_listed))
vpath kernelgen_host_%.cc $(kernelgen_host)
endif
endif

include Makefile
include $(KERNELGEN_HOME)/steer.mk

ifneq ($(kernelgen_units),)
$(call kernelgen_require_lists,$(kernelgen_units:%.cc=$(OBJDIR)/%.d),%.d,%.o)
$(kernelgen_units:%.cc=$(OBJDIR)/%.o): private override CXX := sh $(KERNELGEN_HOME)/unit.sh $(CXX)
endif

.PHONY: kernelgen-headers kernelgen-device kernelgen-host kernelgen-list
kernelgen-headers: $(INCTARGETS)
	@:

# Deletes the libraries if the list of their members has changed. An archive would keep the members
# that have gone, and a library may be newer than an object that has come back.
kernelgen_libraries = $(addprefix $(LIBDIR)/,$(LIBTARGET) $(STATICLIBTARGET))
kernelgen_members = members=$$($2 | sed 's|$(BUILDDIR)/||g'); [ "$$members" = "$$(cat $(KERNELGEN_STATE)/$1 2>/dev/null)" ] || \
  { rm -f $(kernelgen_libraries) && echo "$$members" >$(KERNELGEN_STATE)/$1; }

kernelgen-device: $(DEVMANIFEST)
	@$(call kernelgen_members,device-members,cat $<)

# The longest compiles start first: the largest units, the steered sources, the other units, and the rest by size.
kernelgen_by_size = $(patsubst %.cc,$(OBJDIR)/%.o,$(shell ls -S $(wildcard $(LIBOBJ:$(OBJDIR)/%.o=%.cc))))
kernelgen_unit_objects = $(kernelgen_units:%.cc=$(OBJDIR)/%.o)
kernelgen_host_order = $(if $(kernelgen_units),$(filter $(LIBOBJ),\
  $(wordlist 1,5,$(kernelgen_unit_objects)) $(kernelgen_steered) $(kernelgen_unit_objects) $(kernelgen_by_size)))

kernelgen-host: $(kernelgen_host_order) $(LIBOBJ) $(filter-out $(DEVMANIFEST),$(DEVMANIFESTS)) \
  $(if $(filter build binary install,$(KERNELGEN_GOALS)),$(BINOBJ) $(PARAMBINOBJ))
	@$(call kernelgen_members,host-members,echo $(LIBOBJ))
	@$(kernelgen_mark_steered)

# For host.sh's dry run: each object with its own prerequisites, after one that has nothing of its own.
ifeq ($(MAKECMDGOALS),kernelgen-list)
kernelgen-list: $(OBJDIR)/kernelgen_probe.o $(LIBOBJ)
	echo kernelgen-objects $^
kernelgen_probe.cc: ;
.SECONDEXPANSION:
$(OBJDIR)/kernelgen_probe.o $(LIBOBJ): $$(info kernelgen-needs $$@ $$^ $$|)
endif
