<#import "../common.ftl" as c>
<#list stubs>
// These kernels are not in this build. Each keeps its slot, and stops with a message.
  <#if c.compact()>
#ifndef __CUDA_ARCH__
    <@c.includeAsHost vars.include/>
#endif
  </#if>
#include "${vars.include}"
  <@c.enableAssert/>
  <#items as k>
#if ${c.hostTest(k)}
__global__ void ${k.symbol}(${vars.argsType} const) {
  ${c.stopOnce(k)}
}
#endif
  </#items>
</#list>
