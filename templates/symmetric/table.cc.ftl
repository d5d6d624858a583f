<#import "../common.ftl" as c>
<#import "stubs.ftl" as stub>
<#assign slots = kernels?filter(k -> !k._has("profile"))>
<#assign symbols = slots?map(k -> k.symbol)>
<#assign lookup = vars.prefix + switches.lookupByIndex?then("GetKernelIndex", "GetKernelPtr")>
<#-- The address of a null constant is not null, so only a kernel that always exists may take "&". -->
<#function found k>
  <#if switches.lookupByIndex>
    <#return symbols?seq_index_of(k.symbol)>
  </#if>
  <#return "(void*)" + (k.type?? || k._optional)?then("", "&") + k.symbol>
</#function>
<#function otherwise what arguments>
  <#local warning = 'WARN("${lookup}: unknown ${what}", ${arguments}); '>
  <#return "default: " + switches.lookupWarns?then(warning, "") + "return " + switches.lookupByIndex?then("-1;", "nullptr;")>
</#function>
<#macro pointers name list>
${vars.listType} ${name}[] = {
  <#list list as k>
(void*)${k.symbol},
  </#list>
nullptr};

</#macro>
#include "${vars.include}"
#include "device.h"
<#if switches.lookupWarns>
#include "debug.h"
</#if>
<#if stub.standAlone>
  <@stub.declareArgumentType/>
</#if>

<#list kernels as k>
  <#if k._guarded>
#if ${c.hostTest(k)}
  __global__ void ${k.symbol}(${stub.argumentType(k)} const);
#else
  constexpr void* ${k.symbol} = nullptr;
#endif
  <#else>
__global__ void ${k.symbol}(${stub.argumentType(k)} const);
  </#if>
</#list>

extern int const ${vars.prefix}KernelCount = ${slots?size};
<@pointers vars.prefix + "KernelList" slots/>
<#if switches.profileList>
  <@pointers vars.prefix + "KernelListProfile" kernels?filter(k -> k._has("profile"))/>
</#if>
<#if switches.requirementsTable>
int ${vars.prefix}KernelRequirements[] = {
  <#list slots as k>
${c.requirement(k._cuda, k?index, k.symbol)}
  </#list>
};

</#if>
<#if switches.lookupByIndex>
int ${vars.prefix}KernelMaxDynamicSmem[${slots?size}];

</#if>
${switches.lookupByIndex?then("int", "void*")} ${lookup}(${vars.prefix}KernelId id, int red, ncclDataType_t ty) {
  switch (id) {
  ${otherwise("kernel id %d", "(int)id")}
<#list groups(slots, "id") as sameId>
  case ${vars.prefix}KernelId_${sameId[0].id}:
  <#-- A typed kernel keeps its switches even when it is alone, or other types would get it. -->
  <#if sameId?size == 1 && !sameId[0].type??>
    return ${found(sameId[0])};
  <#else>
    switch ((ncclDevRedOp_t)red) {
    ${otherwise("red op %d for id %d", "red, (int)id")}
    <#list groups(sameId, "red") as sameRed>
    case ${sameRed[0].red.enum}:
      switch (ty) {
      ${otherwise("type %d for id %d red %d", "(int)ty, (int)id, red")}
      <#list sameRed as k>
      case ${k.type.enum}: return ${found(k)};
      </#list>
      }
    </#list>
    }
  </#if>
</#list>
  }
}
<#if steered>
  <#include "steering.ftl">
</#if>
