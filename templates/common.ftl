<#-- Pieces that the built-in templates share. -->

<#-- The part of a guard that host code can evaluate. -->
<#function hostTest k>
  <#return (["CUDART_VERSION >= " + k._cuda] + k._guards?map(guard -> "(" + guard + ")")?sequence)?join(" && ")>
</#function>

<#-- The part that depends on the architecture. -->
<#function archTest k>
  <#local macros = k._sms?map(sm -> smTest(sm))>
  <#return "__CUDA_ARCH__ >= ${k._arch}" + upperBound(k) + macros?has_content?then(" && (${macros?join(' || ')})", "")>
</#function>

<#function upperBound k>
  <#return (k._lastArch??)?then(" && __CUDA_ARCH__ <= ${k._lastArch}", "")>
</#function>

<#-- Before CUDA 12.9, only a feature macro tells a target such as 90a from 90. -->
<#function smTest sm>
  <#if !sm.family && !sm.specific>
    <#return "__CUDA_ARCH__ == ${sm.arch}">
  </#if>
  <#local macro = sm.family?then("__CUDA_ARCH_FAMILY_SPECIFIC__", "__CUDA_ARCH_SPECIFIC__")>
  <#return "${macro} == ${sm.arch} || defined(__CUDA_ARCH_FEAT_SM${sm.arch / 10}_ALL)">
</#function>

<#-- The architecture's part of a guard, in NCCL's macros. -->
<#function ncclArchTest k>
  <#if !k._sms?has_content>
    <#return "__CUDA_ARCH__ >= " + k._arch + upperBound(k)>
  </#if>
  <#return "0 || " + k._sms?map(sm -> ncclMacro(sm) + "==" + sm.arch + upperBound(k))?join(" || ")>
</#function>

<#function ncclMacro sm>
  <#return "NCCL_CUDA_ARCH" + sm.family?then("_FAMILY_SPECIFIC", sm.specific?then("_SPECIFIC", ""))>
</#function>

<#-- A failed assertion is the one way for a kernel to stop that also prints a message. -->
<#macro enableAssert>
#undef NDEBUG
#include <assert.h>
</#macro>

<#function stop k>
  <#return 'assert(!"' + (k._message!k.message)?j_string + '");'>
</#function>

<#function stopOnce k>
  <#return "if (blockIdx.x == 0 && threadIdx.x == 0) " + stop(k)>
</#function>

<#-- Whether to take the short cuts that make a packed unit compile faster. See docs/nccl.md. -->
<#function compact>
  <#if switches.compact && !["true", "yes", "on", "1"]?seq_contains(vars.compact?lower_case)>
    <#return fail("the variable 'compact' is '${vars.compact}'", "set it to on or off")>
  </#if>
  <#return packed && switches.compact>
</#function>

<#-- Whether a free-form guard of these kernels may read the library's macros. -->
<#function guardsNeedHeaders kernels>
  <#return kernels?filter(k -> k._guards?has_content)?has_content>
</#function>

<#-- A C++ condition on `gpu`, which holds where the host may pick one of these kernels and find no body. -->
<#function missingOnGpu kernels>
  <#local tests = kernels?map(k -> {"test": k._missingOn?map(gpuTest)?join(" || ")})?filter(k -> k.test?has_content)>
  <#return groups(tests, "test")?map(same -> same[0].test)?join(" || ", "false")>
</#function>

<#function gpuTest range>
  <#return (range.last??)?then("(gpu >= ${range.first} && gpu <= ${range.last!})", "gpu >= ${range.first}")>
</#function>

<#-- A row of one of NCCL's tables of CUDA versions. -->
<#function requirement cuda index symbol>
  <#return "  " + cuda?c?left_pad(7) + ", /*" + index?c?left_pad(4) + " " + symbol + "*/">
</#function>

<#-- A packed unit's rule. The compiler notes the headers as it goes, so there is no separate pass. -->
<#macro packedRule directory file compiler>
$(OBJDIR)/genobj/${directory}${file}.o: $(OBJDIR)/gensrc/${directory}${file}
	@$(SAY) "Compiling" $<
	@mkdir -p $(@D)
	${compiler} -MMD -MP -MF $@.dep -MT $@ $< -o $@

</#macro>
