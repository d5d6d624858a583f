<#import "../common.ftl" as c>
LIB_OBJS_GEN = $(patsubst %,$(OBJDIR)/genobj/%.o,${(compiled?map(u -> u.file) + ["host_table.cc", "device_table.cu"])?join(" ")})

<#if packed>
  <#list compiled?map(u -> u.file) + ["device_table.cu"] as file>
    <@c.packedRule "" file "$(NVCC) $(NVCUFLAGS) -rdc=true -c"/>
  </#list>
  <@c.packedRule "" "host_table.cc" "$(CXX) $(CXXFLAGS) -c"/>
-include $(wildcard $(LIB_OBJS_GEN:%=%.dep))
<#else>
  <#list compiled as u>
$(OBJDIR)/genobj/${u.file}.o: $(OBJDIR)/gensrc $(OBJDIR)/genobj/${u.sample.depfile!u.file}.d
	$(call COMPILE,$@,$(OBJDIR)/gensrc/${u.file})

  </#list>
</#if>
