<#-- The end of host_table.cc in a steered build: what steer.h needs to know about this selection. -->
<#import "../../common.ftl" as c>
<#import "../guards.ftl" as g>
<#import "hooks.ftl" as hooks>
<#if hooks.names?has_content>
<#assign lacking = kernels?filter(k -> k._outcome == "refused" || k._outcome == "redirected")>
<#assign typed = kernels?filter(k -> k._outcome == "runs")?map(k -> "<${k._selector}>")?join("")>

#include <atomic>

#pragma GCC visibility push(hidden)
namespace kernelgen {

extern const char* const description[] = {
"kernelgen build: version ${version?j_string}, NCCL ${release?j_string}, missing ${missing}<#list presets as preset>, preset ${preset}</#list>",
<#list only as selector>
"kernelgen build: only ${selector?j_string}",
</#list>
<#list except as selector>
"kernelgen build: except ${selector?j_string}",
</#list>
<#if filter?has_content>
"kernelgen build: narrowed by ${filter}",
</#if>
nullptr};

<#if steered>
extern const bool callIsServed[] = {
<#list functions as f>
${g.number(f.id)} ${(f.kernel._outcome != "refused")?c},
</#list>
};

// Whether every function of the same collective, reduction and type is a shared one.
extern const bool callIsShared[] = {
<#list functions as f>
${g.number(f.id)} ${(f.kernel._outcome == "shared" && !typed?contains("<${f.kernel._selector}>"))?c},
</#list>
};

// The oldest GPU on which stock NCCL may pick a function that this build lacks.
extern const int firstGpuThatMissesACall = ${c.firstGpu(lacking)};
extern const bool nvlsIsBuilt = ${(!lacking?filter(k -> k._outcome == "redirected")?has_content)?c};

std::atomic<bool> functionWasLogged[${functions?size}];

</#if>
<@hooks.proof ";"/>
namespace hook {
<#list hooks.names as name>
struct ${name};
</#list>
}
static const bool steered __attribute__((unused)) = (
<#list hooks.names as name>
  compileTheHostCodeWithSteerH<hook::${name}>(),
</#list>
  true);

} // namespace kernelgen
#pragma GCC visibility pop
</#if>
