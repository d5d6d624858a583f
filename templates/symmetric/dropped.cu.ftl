<#import "../common.ftl" as c>
<#import "stubs.ftl" as stub>
<#list stubs>
// These kernels are not in this build. Each keeps its slot, and stops with a message.
  <#if stub.standAlone>
    <@stub.declareArgumentType/>
  <#else>
#include "${vars.include}"
  </#if>
  <@c.enableAssert/>
  <#items as k>
#if ${c.hostTest(k)}
__global__ void ${k.symbol}(${stub.argumentType(k)} const) {
  ${c.stopOnce(k)}
}
#endif
  </#items>
</#list>
