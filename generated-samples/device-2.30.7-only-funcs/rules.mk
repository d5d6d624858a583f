LIB_OBJS_GEN = $(patsubst %,$(OBJDIR)/genobj/%.o,all_reduce_sum_bf16.cu host_table.cc device_table.cu)

$(OBJDIR)/genobj/all_reduce_sum_bf16.cu.o: $(OBJDIR)/gensrc $(OBJDIR)/genobj/all_reduce.cu.d
	$(call COMPILE,$@,$(OBJDIR)/gensrc/all_reduce_sum_bf16.cu)

