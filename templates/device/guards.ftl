<#import "../common.ftl" as c>

<#-- The condition under which a device function exists. -->
<#function test k>
  <#local arch = c.ncclArchTest(k)>
  <#return c.hostTest(k) + " && " + k._sms?has_content?then("(${arch})", arch)>
</#function>

<#function number index>
  <#return "/*" + index?c?left_pad(4) + "*/">
</#function>

<#macro guarded k>
  <#if k._guarded>
#if ${test(k)}
  </#if>
  <#nested>
  <#if k._guarded>
#endif
  </#if>
</#macro>
