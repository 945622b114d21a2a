<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's own workflow. OwnScriptIT fills in the action's body from docs/guides/oozie.md. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="own-script">
  <start to="load"/>

  <action name="load">
    <hive2 xmlns="uri:oozie:hive2-action:1.0">
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <jdbc-url>${jdbcUrl}</jdbc-url>
      @OWN_SCRIPT@
    </hive2>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>The load failed.</message>
  </kill>

  <end name="end"/>
</workflow-app>
