Sluice is under the Apache License 2.0 (see LICENSE). The libraries in lib/ are the work of others, under the
licences below. Each is its makers' jar, unchanged and with any notices that they put in it, and can be replaced.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.name!library.artifactId} (${library.groupId}:${library.artifactId}:${library.version})
<#if library.url??>
  Home and source: ${library.url}
</#if>
<#list library.licenses as licence>
  Licence: ${licence.name}<#if licence.url??>, ${licence.url}</#if>
</#list>
</#list>
