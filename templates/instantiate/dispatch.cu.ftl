<#import "../common.ftl" as c>
<#import "../generic/search.ftl" as search>
<#import "axes.ftl" as a>
<#import "parts.ftl" as parts>
<#import "text.ftl" as t>
<#assign p = vars.prefix own = "kernelgen_" + p table = dispatchByValue places = instances.placeByIndex>
<#assign built = kernels?filter(k -> k._outcome == "runs")?sequence>
<#function gpuTest k>
  <#return "on_" + k._gpus?replace(r"\W+", "_", "r")>
</#function>
<#function miss status selector message>
  <#return "{${p}_Status::${status}, ${parts.quoted(selector)}, ${parts.quoted(message)}, nullptr, nullptr, nullptr"
      + a.rounded?map(axis -> ", LLONG_MIN")?join("") + "},">
</#function>
<#function hit row k>
  <#local place = places[k._index] lists = "::" + t.qualified(k, own)>
  <#return "{${p}_Status::${(row._outcome == 'runs')?then('built', 'fallback')}, ${parts.quoted(row._selector)}, "
      + (k._gpus??)?then('"${k._gpus}", ${gpuTest(k)}', '"", nullptr')
      + ", &${lists}_functions${place.list}[${place.position}], &${p}_Tag<${lists}_type${place.list}>::id"
      + a.rounded?map(axis -> ", " + k[axis]!"LLONG_MIN")?join("") + "},">
</#function>
${t.notice}<#rt>
#include "${p}_dispatch.h"

#include <algorithm>
#include <climits>
#include <initializer_list>
#include <mutex>
#include <set>
<@parts.fail/>

<#list groups(built?filter(k -> k._needsArch && !k._gencode?has_content)?map(k -> {"test": c.archTest(k), "selector": k._selector})?sequence, "test") as same>
#if defined(__CUDA_ARCH__) && !(${same[0].test})
#error "kernelgen: '${same[0].selector}' doesn't meet its 'requires' on an architecture of this build; give kernelgen the build's architectures (--arch)"
#endif
</#list>
<@parts.includes instances.built/>
<@parts.each instances.built parts.extern/>
<#list instances.byType as same>
  <#assign k = same[0].row type = "${own}_type${same?index}">

${t.opening(k)}<#rt>
  <#if k._optional>
#if ${c.hostTest(k)}
  </#if>
using ${type} = ${same[0].type};
static ${type}* const ${own}_functions${same?index}[] = {
  <#list same as one>
    &${one.name},
  </#list>
};

// Two kernels that name one function, as through a type alias, would define one of these twice.
template <class Function, Function*>
struct ${own}_needs_distinct_functions;
  <#list same as one>
template <> struct ${own}_needs_distinct_functions<${type}, &${one.name} > {};
  </#list>
  <#if k._optional>
#endif
  </#if>
${t.closing(k)}<#rt>
</#list>

namespace {
namespace ${own} {

struct Row {
  ${p}_Status status;
  const char* selector;
  const char* text;  // The message of a miss, or else the GPUs that the kernel runs on.
  bool (*runs_on)(int sm);
  const void* address;
  const char* tag;
<#list a.rounded as axis>
  long long ${axis}_value;  // LLONG_MIN where the kernel serves any.
</#list>
};

<#list groups(built, "_gpus")?filter(same -> same[0]._gpus??) as same>
inline bool ${gpuTest(same[0])}(int sm) {
  return ${same[0]._gpus.ranges?map(range -> (range.last??)?then("(sm >= ${range.first} && sm <= ${range.last})", "sm >= ${range.first}"))?join(" || ", "sm < 0")};
}

</#list>
const Row rows[] = {
    ${miss("no_kernel", "", "")}
<#list table.rows as row>
  <#if !row._server??>
    ${miss((row._reason == "absent")?then("no_kernel", "not_built"), row._selector, (row._runs!row)._message)}
  <#elseif row._server._optional>
#if ${c.hostTest(row._server)}
    ${hit(row, row._server)}
#else
    ${miss("not_built", row._selector, "kernelgen: '${row._selector}' was compiled out; it needs ${c.hostTest(row._server)}")}
#endif
  <#else>
    ${hit(row, row._server)}
  </#if>
</#list>
};

<@search.tree table/>

std::string describe(${a.parameters}) {
  std::string text;
<#list a.all as axis>
  text += "${axis?is_first?then("", " ")}${axis}=";
  <#if axis.type == "enum">
  switch (${axis}_value) {
    <#list axis.values as value>
    case ${value.literal}: text += "${value}"; break;
    </#list>
    default: text += std::to_string(static_cast<int>(${axis}_value));
  }
  <#else>
  text += ${(axis.type == "flag")?then('${axis}_value ? "true" : "false"', "std::to_string(${axis}_value)")};
  </#if>
</#list>
  return text;
}

// 0 where there is no GPU.
int current_sm() {
  int device = 0, major = 0, minor = 0;
  if (cudaGetDevice(&device) != cudaSuccess ||
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) != cudaSuccess ||
      cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) != cudaSuccess) {
    return 0;
  }
  return 10 * major + minor;
}

}  // namespace ${own}
}  // namespace

${p}_Choice ${p}_find(${a.parameters}, int sm) {
  const int index = ${search.call(table)};
  const ${own}::Row& row = ${own}::rows[index];
  ${p}_Choice choice{};
  choice.status = row.status;
  choice.selector = row.selector;
<#list a.rounded as axis>
  choice.${axis}_value = row.${axis}_value == LLONG_MIN ? ${axis}_value : row.${axis}_value;
</#list>
  if (row.runs_on != nullptr && sm == 0) {
    sm = ${own}::current_sm();
  }
  if (index == 0) {
    choice.message = "kernelgen: the catalog has no kernel for '" + ${own}::describe(${a.arguments}) + "'";
  } else if (row.address == nullptr) {
    choice.message = row.text;
  } else if (row.runs_on != nullptr && (sm == 0 || !row.runs_on(sm))) {
    choice.status = ${p}_Status::wrong_gpu;
    choice.message = std::string("kernelgen: '") + row.selector + "' is built for " + row.text + ", and " +
                     (sm == 0 ? "there is no GPU" : "this GPU is sm_" + std::to_string(sm));
  } else {
    choice.address = row.address;
    choice.tag = row.tag;
  }
  return choice;
}

bool ${p}_built(${a.parameters}) {
  return ${own}::rows[${search.call(table)}].status == ${p}_Status::built;
}

const void* ${p}_Choice::checked(const char* wanted) const {
  if (address == nullptr) {
    ${p}_fail(message.c_str());
  } else if (tag != wanted) {
    ${p}_fail((std::string("kernelgen: the function of '") + selector + "' has another type; name it, as in ${p}_get<void(Params&)>").c_str());
  } else if (status == ${p}_Status::fallback) {
    static std::mutex turn;
    static std::set<const char*> told;
    std::lock_guard<std::mutex> lock(turn);
    if (told.insert(selector).second) {
      std::fprintf(stderr, "kernelgen: '%s' is not in this build, so it runs on a general kernel; add it to the selection to make it fast\n", selector);
    }
  }
  return address;
}
