BUILDDIR ?= $(abspath ../build)
INCTARGETS := $(BUILDDIR)/nccl.h
LIBOBJ := $(BUILDDIR)/host.o
DEVMANIFEST := $(BUILDDIR)/obj/device/manifest

build: lib

lib: $(BUILDDIR)/library

$(BUILDDIR)/library: $(LIBOBJ) $(DEVMANIFEST)
	xargs cat <$(DEVMANIFEST) >$@

$(DEVMANIFEST): always $(INCTARGETS)
	$(MAKE) -C device

$(LIBOBJ): $(INCTARGETS)

$(INCTARGETS) $(LIBOBJ):
	mkdir -p $(@D) && touch $@

.PHONY: always
