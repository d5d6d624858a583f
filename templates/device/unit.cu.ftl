<#import "../common.ftl" as c>
<#import "compact.ftl" as compact>
<#import "guards.ftl" as g>
<#function arguments k>
  <#return "ncclFunc${k.coll}, ${k.red???then(k.red.cxx, 'FuncCopy')}, ${k.type???then(k.type.cxx, 'int8_t')}, "
      + "NCCL_ALGO_${k.algo!'RING'}, NCCL_PROTO_${k.proto!'SIMPLE'}">
</#function>
<#assign launchers = unit.functions?filter(f -> f.specialized)>
<#if c.compact()>
// The host's pass has its own part below, so that it need not read the device's headers.
#ifdef __CUDA_ARCH__
</#if>
#include "common.h"
<#if c.compact()>
  <@compact.hints unit.functions?map(f -> f.kernel)/>
</#if>
<#list groups([unit.sample] + unit.kernels, "header") as same>
#include "${same[0].header}.h"
</#list>
<#if unit.sample._withoutBody == "stops">
  <@c.enableAssert/>
</#if>
<#list launchers as f>
  <#assign k = f.kernel>
  <#assign launcher = "(${k.launcherSuffix}, ${arguments(k)}, ${f.id})">
  <#if k._guarded>
#if ${c.hostTest(k)}
  #if ${(k._sms?has_content || k._lastArch??)?then("!(${c.ncclArchTest(k)})", "__CUDA_ARCH__ < ${k._arch}")}
    <#if k._withoutBody == "stops">
    __global__ void ${k.launcher}(ncclDevKernelArgs4K NCCL_GRID_CONSTANT const args4K) {
      ${c.stopOnce(k)}
    }
    <#else>
    DEFINE_ncclDevKernel_nop${launcher}
    </#if>
  #else
    DEFINE_ncclDevKernel${launcher}
  #endif
#endif
  <#else>
DEFINE_ncclDevKernel${launcher}
  </#if>
</#list>
<#list unit.functions as f>
  <#assign k = f.kernel>
  <#if k._guarded>
#if ${g.test(k)}
  </#if>
DEFINE_ncclDevFunc(${k.suffix}, ${arguments(k)})
  <#if k._guarded>
#endif
  </#if>
</#list>
<#if c.compact()>
#else
  <#list launchers>
    <@c.includeAsHost "device.h"/>
    <#items as f>
#if ${c.hostTest(f.kernel)}
__global__ void ${f.kernel.launcher}(ncclDevKernelArgs4K const) {}
#endif
    </#items>
  </#list>
// The host's copy of the function table refers to each function, though it never calls one.
  <#list unit.functions as f>
__device__ void ${f.kernel.symbol}() {}
  </#list>
#endif
</#if>
