<#-- The end of steer.h: the macros that turn NCCL's own calls into the hooks. -->
<#import "hooks.ftl" as hooks>
<#macro wrap name wrapper>
  <#if hooks.has(name)>
#define ${name}(...) \
  (kernelgen::compileTheHostCodeWithSteerH<kernelgen::hook::${name}>(), kernelgen::${wrapper}(__VA_ARGS__))
  </#if>
</#macro>
<#-- The body runs in place of the function, and calls it with nullptr as its first argument. -->
<#macro intercept name parameters>
  <#if hooks.has(name)>
template <class... Rest> static ncclResult_t ${name}(KernelgenHook, ${parameters}, Rest... rest) {
  kernelgen::compileTheHostCodeWithSteerH<kernelgen::hook::${name}>();
    <#nested name>
}
#define ${name}(...) ${name}(KernelgenHook(), __VA_ARGS__)

  </#if>
</#macro>
// Where NCCL defines a hooked function in the file that calls it, the macro meets the definition too. There
// "KernelgenHook()" declares one more parameter, a function pointer. In a call it is a value, and selects our overload.
struct KernelgenHook {};

<#list ["collTaskAppend", "p2pTaskAppend"] as append>
  <@intercept append "ncclComm* comm, ncclInfo* info"; name>
  return kernelgen::hasKernel(info) ? ${name}(nullptr, comm, info, rest...) : ncclInvalidUsage;
  </@intercept>
</#list>
<@intercept "ncclTuningComputeAllTunings" "ncclTuningInput_t* input"; name>
  NCCLCHECK(${name}(nullptr, input, rest...));
  kernelgen::strikeMissingKernels(input, rest...);
  return ncclSuccess;
</@intercept>
<@wrap "ncclNvlsInit" "startNvls"/>
<@wrap "ncclSymPickKernel" "pickSymmetricKernel"/>
<@wrap "ncclMakeSymmetricTaskList" "makeSymmetricTasks"/>

// NCCL's way out for a failed check leaves a non-blocking communicator in error for good. A refused
// call outside any group of the user's has harmed nothing, so it takes ncclEnqueueCheck's ordinary exit.
#define ArgsCheck(info) __extension__({ \
  kernelgen::compileTheHostCodeWithSteerH<kernelgen::hook::ArgsCheck>(); \
  ret = ArgsCheck(info); \
  if (ret == ncclSuccess && !kernelgen::admits(info)) { \
    ret = ncclInvalidUsage; \
    if (ncclGroupDepth == 1) goto exit; \
  } \
  ret; \
})
