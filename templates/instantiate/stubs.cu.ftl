<#import "../common.ftl" as c>
<#import "parts.ftl" as parts>
<#import "text.ftl" as t>
<#function stub one k>
  <#if !one.name??>
    ${k._fail("'${k._label}' is left out, and only a function can have a stub, so code that uses '${one.text}' would not link",
        "select it, list its member functions as its 'declaration', or write 'outputs: {stubs: remove}' if nothing uses it")}
  </#if>
  <#return "template <>\n${one.text} {\n  " + one.global?then(c.stopOnce(k), "${vars.prefix}_fail(${parts.quoted(k._message)});") + "\n}">
</#function>
<#if (stubs?has_content || (parts.anyGlobal() && rows?filter(k -> !k._exists)?has_content)) && instances.stubs?has_content>
${t.notice}<#rt>
// Stands in for what is not built, so that code which calls it directly still links.
<#if instances.stubs?filter(stub -> stub.declarations?filter(one -> !one.global)?has_content)?has_content>
<@parts.fail/>
</#if>
#pragma GCC diagnostic ignored "-Wunused-parameter"
<@c.enableAssert/>
<@parts.includes instances.stubs/>
<#-- After these, a stub for a built kernel's function under another spelling doesn't compile. -->
<#list groups(instances.stubs + instances.built, "header")?filter(same -> same[0].row._outcome != "runs") as same>
<@parts.each same?filter(one -> one.row._outcome == "runs")?sequence parts.extern/>
</#list>
<@parts.each instances.stubs stub/>
</#if>
