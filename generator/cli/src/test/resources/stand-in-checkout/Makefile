# A stand-in for an NCCL checkout: the same directories, variables and dependency structure,
# with scripts and a compiler that do next to nothing.
BUILDDIR ?= $(CURDIR)/build

default: src.build

src.%:
	$(MAKE) -C src $* BUILDDIR=$(BUILDDIR)
