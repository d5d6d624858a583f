<#-- The end of host_table.cc in a steered build: what steer.h needs to know about this selection. -->
<#import "../guards.ftl" as g>
<#import "hooks.ftl" as hooks>
<#if hooks.names?has_content>
<#assign selected = functions?filter(f -> f.kernel?? && f.kernel._reason == "selected")?map(f -> "<${f.kernel._selector}>")?join("")>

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
extern const bool functionIsBuilt[] = {
<#list functions as f>
${g.number(f.id)} ${(f.kernel?? && f.kernel._outcome == "runs")?c},
</#list>
};

// Whether the selection keeps any function of the same collective, reduction and type.
extern const bool callIsSelected[] = {
<#list functions as f>
${g.number(f.id)} ${(f.kernel?? && selected?contains("<${f.kernel._selector}>"))?c},
</#list>
};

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
