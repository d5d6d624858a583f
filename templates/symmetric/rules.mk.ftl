<#import "../common.ftl" as c>
<#assign compiled = buildOrder?filter(u -> u.kernels?has_content)>
<#assign stubs = kernels?filter(k -> k.dropped)?has_content?then(["dropped.cu"], [])>
<#macro objects files>
LIB_OBJS_SYM_GEN = $(patsubst %,$(OBJDIR)/genobj/symmetric/%.o,${(files + stubs + [vars.table])?join(" ")})

</#macro>
<#macro rule file scanned gencode>
$(OBJDIR)/genobj/symmetric/${file}.o: $(OBJDIR)/gensrc/symmetric $(OBJDIR)/genobj/symmetric/${scanned}.d
	$(call COMPILE_SYM,$@,$(OBJDIR)/gensrc/symmetric/${file},$(${gencode}))

</#macro>
<#-- A variable such as NVCC_GENCODE_LDMC_FP8 is empty under a toolkit that compiles its kernels out. -->
<#function targets u>
  <#if u.targets?has_content>
    <#return u.targets?join(" ")>
  </#if>
  <#return (u.sample.gencode == "NVCC_GENCODE")?then("$(NVCC_GENCODE)", "$(or $(${u.sample.gencode}),$(NVCC_GENCODE))")>
</#function>
<#if packed>
  <@objects compiled?map(u -> u.file)/>
  <#list compiled as u>
    <@c.packedRule "symmetric/" u.file "$(NVCC) $(NVCUFLAGS_SYM) ${targets(u)} -c"/>
  </#list>
  <#list stubs as file>
    <@c.packedRule "symmetric/" file "$(NVCC) $(NVCUFLAGS_SYM) $(NVCC_GENCODE) -c"/>
  </#list>
  <@c.packedRule "symmetric/" vars.table "$(CXX) $(CXXFLAGS) -c"/>
-include $(wildcard $(LIB_OBJS_SYM_GEN:%=%.dep))
<#else>
  <#-- Each file of profile kernels follows the order of the file that it is named after. -->
  <#assign plain = compiled?filter(u -> !u.sample.has("profile"))>
  <#assign twins = compiled?filter(u -> u.sample.has("profile"))>
  <#assign paired = groups((plain + twins)?map(u -> u.sample), "stem")>
  <@objects plain?map(u -> u.file) + paired?map(pair -> pair?filter(k -> k.has("profile"))?map(k -> k.file)?join(" "))?filter(file -> file != "")/>
  <#list paired as pair>
    <#list pair as k>
      <@rule k.file k.depfile k.gencode/>
    </#list>
  </#list>
  <#list stubs as file>
    <@rule file file "NVCC_GENCODE"/>
  </#list>
</#if>
