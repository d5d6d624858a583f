<#import "../common.ftl" as c>
<#macro kernel k pad>
${pad}__global__ void ${k.symbol}(${vars.argsType} NCCL_GRID_CONSTANT const ${vars.argsName}) {
  <#if switches.gridDependencySync>
${pad}  #if CUDART_VERSION >= 12030 && __CUDA_ARCH__ >= 900
${pad}    cudaGridDependencySynchronize();
${pad}  #endif
  </#if>
  <#if k._has("profile")>
${pad}  ${vars.prefix}ProfilerStart(${vars.argsAddress});
  </#if>
  <#local run = "${vars.prefix}Run_${k.id}${k.templateArgs}(${vars.argsAddress});">
  <#if k._guarded>
${pad}  #if ${c.ncclArchTest(k)}
${pad}    ${run}
    <#if k._withoutBody == "stops">
${pad}  #else
${pad}    ${c.stopOnce(k)}
    </#if>
${pad}  #endif
  <#else>
${pad}  ${run}
  </#if>
  <#if k._has("profile")>
${pad}  ${vars.prefix}ProfilerStop(${vars.argsAddress});
  </#if>
${pad}}
</#macro>
#include "${vars.include}"
#include "symmetric/kernel.cuh"
<#list groups([unit.sample] + unit.kernels, "header") as same>
#include "symmetric/${same[0].header}.cuh"
</#list>
<#if unit.kernels?filter(k -> k._withoutBody == "stops")?has_content>
  <@c.enableAssert/>
</#if>
<#list unit.kernels as k>
  <#if k._guarded>
#if ${c.hostTest(k)}
    <@kernel k "  "/>
#endif
  <#else>
    <@kernel k ""/>
  </#if>
</#list>
