LIB_OBJS_SYM_GEN = $(patsubst %,$(OBJDIR)/genobj/symmetric/%.o,sym_part0.cu dropped.cu symmetric_kernels.cc)

$(OBJDIR)/genobj/symmetric/sym_part0.cu.o: $(OBJDIR)/gensrc/symmetric/sym_part0.cu
	@$(SAY) "Compiling" $<
	@mkdir -p $(@D)
	$(NVCC) $(NVCUFLAGS_SYM) $(NVCC_GENCODE) -c -MMD -MP -MF $@.dep -MT $@ $< -o $@

$(OBJDIR)/genobj/symmetric/dropped.cu.o: $(OBJDIR)/gensrc/symmetric/dropped.cu
	@$(SAY) "Compiling" $<
	@mkdir -p $(@D)
	$(NVCC) $(NVCUFLAGS_SYM) $(NVCC_GENCODE) -c -MMD -MP -MF $@.dep -MT $@ $< -o $@

$(OBJDIR)/genobj/symmetric/symmetric_kernels.cc.o: $(OBJDIR)/gensrc/symmetric/symmetric_kernels.cc
	@$(SAY) "Compiling" $<
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c -MMD -MP -MF $@.dep -MT $@ $< -o $@

-include $(wildcard $(LIB_OBJS_SYM_GEN:%=%.dep))
