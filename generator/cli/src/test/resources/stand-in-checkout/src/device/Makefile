# As in NCCL: the directories are the generators' targets, and objects depend on a directory and a
# dependency file, not on their own source.
MAKEFLAGS += -r
.SECONDARY:
include ../../makefiles/common.mk

BUILDDIR ?= $(abspath ../../build)
OBJDIR := $(BUILDDIR)/obj/device
SAY = @:
COMPILE = mkdir -p $(@D) && $(NVCC) $(NVCUFLAGS) $2 -o $1
COMPILE_SYM = mkdir -p $(@D) && $(NVCC) $3 -dw $2 -o $1

all: $(OBJDIR)/manifest

$(OBJDIR)/gensrc: generate.py
	sh generate.py $@ "$(ONLY_FUNCS)"

$(OBJDIR)/gensrc/symmetric: $(OBJDIR)/gensrc symmetric/generate.py
	sh symmetric/generate.py $@

$(OBJDIR)/gensrc/rules.mk: $(OBJDIR)/gensrc ;
$(OBJDIR)/gensrc/symmetric/rules.mk: $(OBJDIR)/gensrc/symmetric ;
-include $(OBJDIR)/gensrc/rules.mk $(OBJDIR)/gensrc/symmetric/rules.mk

LIB_OBJS = $(OBJDIR)/common.cu.o $(LIB_OBJS_GEN) $(LIB_OBJS_SYM_GEN)

$(OBJDIR)/%.o: % $(OBJDIR)/%.d
	$(call COMPILE,$@,$<)

$(OBJDIR)/%.d: %
	@echo Dependencies $<
	mkdir -p $(@D) && echo "$(@:.d=.o) $@: common.h" >$@

$(OBJDIR)/genobj/%.o: $(OBJDIR)/gensrc $(OBJDIR)/genobj/%.d
	$(call COMPILE,$@,$(OBJDIR)/gensrc/$*)

$(OBJDIR)/genobj/symmetric/%.o: $(OBJDIR)/gensrc/symmetric $(OBJDIR)/genobj/symmetric/%.d
	$(call COMPILE,$@,$(OBJDIR)/gensrc/symmetric/$*)

$(OBJDIR)/genobj/%.d: $(OBJDIR)/gensrc/%
	mkdir -p $(@D) && echo "$(@:.d=.o) $@: common.h" >$@

$(OBJDIR)/manifest: $(LIB_OBJS)
	echo $^ >$@

-include $(wildcard $(OBJDIR)/*.d $(OBJDIR)/genobj/*.d $(OBJDIR)/genobj/symmetric/*.d)

.PHONY: clean
clean:
	rm -rf $(OBJDIR)
