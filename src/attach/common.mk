# What each level of an attached Make build needs before NCCL's own Makefile.
KERNELGEN_HOME := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

# Make expands a command-line variable in order to export it. Sub-makes get it as typed anyway.
ifeq ($(origin ONLY_FUNCS),command line)
unexport ONLY_FUNCS
endif

kernelgen_unfit := \# $$ % : ; = * ? [ ] ( ) ' " ` & | < > { } $(subst x,,\x)
kernelgen_paths := $(CURDIR)/$(BUILDDIR).
ifneq ($(word 2,$(kernelgen_paths))$(strip $(foreach c,$(kernelgen_unfit),$(findstring $c,$(kernelgen_paths)))),)
$(error kernelgen: Make can't carry a space or any of $(kernelgen_unfit) in a path; move the checkout ($(CURDIR)) or change BUILDDIR ($(BUILDDIR)))
endif

kernelgen_objects := $(abspath $(or $(BUILDDIR),$(KERNELGEN_HOME)/../build))/obj/device
KERNELGEN_STATE := $(kernelgen_objects)/kernelgen

kernelgen_overlays := $(addprefix $(KERNELGEN_HOME)/../src/,GNUmakefile device/GNUmakefile)
ifneq ($(wildcard $(kernelgen_overlays)),$(kernelgen_overlays))
$(error kernelgen: src/GNUmakefile or src/device/GNUmakefile is gone, so this build would be half stock; run 'kernelgen attach' or 'kernelgen detach' on the checkout)
endif

# What remember.sh kept of the last build. A clean starts afresh.
kernelgen_last = $(if $(filter clean %.clean,$(MAKECMDGOALS)),,$(wildcard $(KERNELGEN_STATE)/last-$1))
kernelgen_value = $(shell cat $(KERNELGEN_STATE)/last-$1)

# As in a stock build, installing or packaging takes what was built, with no need to repeat how.
ifneq ($(filter install src.install pkg.%,$(MAKECMDGOALS)),)
kernelgen_recalled := $(foreach name,$(filter-out gencode NVCC_GENCODE,$(patsubst last-%,%,$(notdir $(call kernelgen_last,*)))),\
  $(if $(filter undefined default,$(origin $(name))),$(name)))
$(foreach name,$(kernelgen_recalled),$(eval export $(name) := $$(call kernelgen_value,$(name))))
export KERNELGEN_RECALLED := $(sort $(KERNELGEN_RECALLED) $(kernelgen_recalled))
endif

# The architectures are the build's own, or else those of the last build, or else attach's --arch.
# An --arch that was given since the last build wins over that.
ifeq ($(origin NVCC_GENCODE),undefined)
kernelgen_gencode := $(shell cat $(KERNELGEN_HOME)/gencode)
ifneq ($(and $(call kernelgen_last,NVCC_GENCODE),$(call kernelgen_last,gencode)),)
ifeq ($(kernelgen_gencode)$(shell cat $(KERNELGEN_HOME)/arch-id),$(call kernelgen_value,gencode))
kernelgen_gencode := $(call kernelgen_value,NVCC_GENCODE)
endif
endif
ifneq ($(kernelgen_gencode),)
export NVCC_GENCODE := $(kernelgen_gencode)
endif
endif

# Only a compiler's list says which files an object was made from, so an object that has lost its list
# is made out of date. $1 has the lists, and $2 and $3 are the patterns of a list and of its object.
kernelgen_unlisted = $(filter-out $(wildcard $1),$1)
kernelgen_require_lists = $(if $(kernelgen_unlisted),$(shell mkdir -p $(sort $(dir $1)) && \
  touch -c -t 200001010000 $(patsubst $2,$3,$(kernelgen_unlisted)) && touch $(kernelgen_unlisted)))
