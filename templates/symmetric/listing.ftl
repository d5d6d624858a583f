<#-- The sources, as NCCL's CMakeLists.txt reads them from standard output. -->
<#if build == "cmake">
  <#assign stubs = kernels?filter(k -> k.dropped)?has_content?then(["dropped.cu"], [])>
${(buildOrder?map(u -> u.file) + stubs + vars.rulesListed???then(["rules.mk"], []) + [vars.table])?join(";")};
</#if>
