<#-- A stub ignores its argument. So it can take a type of ours, and spare its file seconds of NCCL's headers. -->
<#import "../common.ftl" as c>
<#assign standAlone = c.compact() && stubs?has_content && !c.guardsNeedHeaders(stubs)>

<#function argumentType k>
  <#return (standAlone && k._dropped)?then("KernelgenIgnoredArgs", vars.argsType)>
</#function>

<#macro declareArgumentType>
struct alignas(16) KernelgenIgnoredArgs { char bytes[4096]; };
</#macro>
