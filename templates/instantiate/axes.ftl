<#-- The axes as the dispatcher's parameters. -->

<#function type axis>
  <#return axis.type?switch("number", "long long", "flag", "bool", "${vars.prefix}_${axis}")>
</#function>

<#assign all = dispatchByValue.parameters>
<#assign rounded = all?filter(axis -> axis.rounding??)?sequence>
<#assign parameters = all?map(axis -> "${type(axis)} ${axis}_value")?join(", ")>
<#assign arguments = all?map(axis -> "${axis}_value")?join(", ")>
