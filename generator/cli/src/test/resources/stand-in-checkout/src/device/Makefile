# As in NCCL: the directories are the generators' targets, and objects depend on a directory and a
# dependency file, not on their own source.
MAKEFLAGS += -r
.SECONDARY:
include ../../makefiles/common.mk

BUILDDIR ?= $(abspath ../../build)
OBJDIR := $(BUILDDIR)/obj/device
GEN := $(OBJDIR)/gensrc
SAY = @:
COMPILE = mkdir -p $(@D) && $(NVCC) $(NVCUFLAGS) $2 -o $1
COMPILE_SYM = mkdir -p $(@D) && $(NVCC) $3 -dw $2 -o $1

all: $(OBJDIR)/manifest

$(GEN): generate.py
	sh generate.py $@ "$(ONLY_FUNCS)"

$(GEN)/symmetric: $(GEN) symmetric/generate.py
	sh symmetric/generate.py $@

$(GEN)/rules.mk: $(GEN) ;
$(GEN)/symmetric/rules.mk: $(GEN)/symmetric ;
-include $(GEN)/rules.mk $(GEN)/symmetric/rules.mk

LIB_OBJS = $(OBJDIR)/common.cu.o $(LIB_OBJS_GEN) $(LIB_OBJS_SYM_GEN)

$(OBJDIR)/common.cu.o: common.cu common.h
	$(call COMPILE,$@,$<)

$(OBJDIR)/genobj/%.o: $(GEN) $(OBJDIR)/genobj/%.d
	$(call COMPILE,$@,$(GEN)/$*)

$(OBJDIR)/genobj/symmetric/%.o: $(GEN)/symmetric $(OBJDIR)/genobj/symmetric/%.d
	$(call COMPILE,$@,$(GEN)/symmetric/$*)

$(OBJDIR)/genobj/%.d: $(GEN)/%
	mkdir -p $(@D) && echo "$(@:.d=.o) $@: common.h" >$@

$(OBJDIR)/manifest: $(LIB_OBJS)
	echo $^ >$@

-include $(wildcard $(OBJDIR)/genobj/*.d $(OBJDIR)/genobj/symmetric/*.d)

.PHONY: clean
clean:
	rm -rf $(OBJDIR)
