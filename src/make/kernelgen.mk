# Generates kernels for any Make project, and includes their rules.mk. Set these first:
#   KERNELGEN          the command (default: kernelgen)
#   KERNELGEN_CATALOG  the catalog (default: catalog.yaml)
#   KERNELGEN_OUTPUT   the output directory (default: build/gensrc)
#   KERNELGEN_FLAGS    more options, quoted as for the shell
#   NVCC               the compiler, whose version is passed as --cuda (default: nvcc)
# For another catalog, set them again, with another output directory, and include this file again.
# It runs again when these, a catalog, a template or a selection change. Needs GNU Make 4.2.
KERNELGEN ?= kernelgen
KERNELGEN_CATALOG ?= catalog.yaml
KERNELGEN_OUTPUT ?= build/gensrc

ifneq ($(words $(KERNELGEN_CATALOG) $(KERNELGEN_OUTPUT)),2)
$(error kernelgen: Make can't carry a space in KERNELGEN_CATALOG or KERNELGEN_OUTPUT; use relative paths without one)
endif

ifneq ($(and $(filter clean,$(MAKECMDGOALS)),$(filter-out clean,$(MAKECMDGOALS))),)
$(error kernelgen: sources are generated before any goal runs, so run 'make clean' on its own)
endif

ifneq ($(filter $(abspath $(KERNELGEN_OUTPUT)),$(kernelgen_taken)),)
$(error kernelgen: kernelgen.mk was already included for $(KERNELGEN_OUTPUT); give each catalog its own KERNELGEN_OUTPUT)
endif
kernelgen_taken := $(kernelgen_taken) $(abspath $(KERNELGEN_OUTPUT))

ifneq ($(MAKECMDGOALS),clean)
kernelgen_goal := $(.DEFAULT_GOAL)
kernelgen_state := $(KERNELGEN_OUTPUT).kernelgen
kernelgen_cuda := $(if $(filter --cuda --cuda=%,$(KERNELGEN_FLAGS)),,$(shell \
  $(or $(NVCC),nvcc) --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/--cuda \1/p'))
kernelgen_command := $(strip $(KERNELGEN) generate $(KERNELGEN_OUTPUT) \
  --catalog $(KERNELGEN_CATALOG) --build make $(kernelgen_cuda) $(KERNELGEN_FLAGS))
kernelgen_inputs := $(file <$(kernelgen_state)/inputs)
kernelgen_outputs := $(addprefix $(KERNELGEN_OUTPUT)/,$(wordlist 4,999999,$(file <$(KERNELGEN_OUTPUT)/.kernelgen-manifest)))
kernelgen_files := $(kernelgen_state)/inputs $(KERNELGEN_OUTPUT)/.kernelgen-manifest \
  $(kernelgen_inputs) $(kernelgen_outputs) $(KERNELGEN_OUTPUT)/rules.mk

# Make reads everything again once it has remade an included file, so the rules are never stale.
include $(kernelgen_state)/stamp.mk
-include $(KERNELGEN_OUTPUT)/rules.mk

# The rules of generic and instantiate list their objects in PREFIX_OBJECTS, each with a .dep file.
kernelgen_rules := $(file <$(KERNELGEN_OUTPUT)/rules.mk)
kernelgen_objects := $(if $(findstring $$@.dep,$(kernelgen_rules)),$($(firstword $(filter %_OBJECTS,$(kernelgen_rules)))))

# A recipe runs after the last include, so each target keeps its own catalog's values.
kernelgen_include := -I$(dir $(KERNELGEN_CATALOG))
$(kernelgen_objects): kernelgen_include := $(kernelgen_include)
$(kernelgen_state)/stamp.mk: export KERNELGEN_COMMAND := $(kernelgen_command)

# The catalog's headers may lie beside it. An override would hide the project's own additions, so it is
# used only where Make ignores those anyway.
ifeq ($(filter command override,$(origin NVCCFLAGS)),)
$(kernelgen_objects): NVCCFLAGS += $(kernelgen_include)
else
$(kernelgen_objects): override NVCCFLAGS += $(kernelgen_include)
endif

# An object's list of headers can't be trusted once it is gone, or was written in another directory.
$(kernelgen_objects): $(kernelgen_state)/directory
$(foreach o,$(wildcard $(kernelgen_objects)),$(if $(wildcard $o.dep),,$o)): kernelgen-changed

.PHONY: kernelgen-changed
ifndef MAKE_RESTARTS
ifneq ($(file <$(kernelgen_state)/directory),$(CURDIR))
$(kernelgen_state)/directory $(kernelgen_state)/stamp.mk: kernelgen-changed
endif
ifneq ($(file <$(kernelgen_state)/command),$(kernelgen_command))
$(kernelgen_state)/stamp.mk: kernelgen-changed
else ifneq ($(words $(kernelgen_files)),$(words $(wildcard $(kernelgen_files))))
$(kernelgen_state)/stamp.mk: kernelgen-changed
endif
$(kernelgen_state)/stamp.mk: $(wildcard $(kernelgen_inputs))
endif

# The list of inputs has absolute paths too, so a copied or moved project generates again.
$(kernelgen_state)/directory:
	@mkdir -p $(@D) && rm -f $(@D)/command && pwd -P >$@

$(kernelgen_state)/stamp.mk: | $(kernelgen_state)/directory
	@rm -f $(@D)/command $(@D)/inputs
	$(KERNELGEN_COMMAND) --inputs $(@D)/inputs
	@printf '%s' "$$KERNELGEN_COMMAND" >$(@D)/command && touch $@

.DEFAULT_GOAL := $(kernelgen_goal)
endif
