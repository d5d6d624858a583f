<#if build == "cmake">
${(buildOrder?map(u -> u.file) + ["${vars.prefix}_dispatch.cu"])?join(";")}
</#if>
