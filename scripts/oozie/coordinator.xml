<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs workflow.xml once a day, and hands all of the job's properties on to it. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5"
    name="merge-${source}-into-${target}-in-${database}"
    frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="${timezone}">
  <parameters>
    <property><name>hiveMerge</name></property>
    <property><name>start</name></property>
    <property><name>end</name></property>
    <property><name>timezone</name><value>UTC</value></property>
    <!-- The workflow's own, so that a missing one is refused now and not on the first day. -->
    <property><name>resourceManager</name></property>
    <property><name>nameNode</name></property>
    <property><name>jdbcUrl</name></property>
    <property><name>database</name></property>
    <property><name>jar</name></property>
    <property><name>target</name></property>
    <property><name>source</name></property>
    <property><name>key</name></property>
    <property><name>scd</name></property>
  </parameters>

  <controls>
    <concurrency>1</concurrency>
    <execution>FIFO</execution>
  </controls>

  <action>
    <workflow>
      <app-path>${hiveMerge}/oozie</app-path>
      <configuration>
        <property>
          <name>as_of</name>
          <value>${coord:nominalTime()}</value>
        </property>
        <property>
          <!-- A rerun of a day gets a new workflow id, so the default token would change. -->
          <name>run</name>
          <value>${coord:name()}@${coord:nominalTime()}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
