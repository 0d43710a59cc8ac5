<?xml version="1.0" encoding="UTF-8"?>
<!-- One ResourceManager and one NodeManager, sized for a laptop. -->
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.address</name><value>127.0.0.1:@resourcemanager.rpc@</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>127.0.0.1:@resourcemanager.scheduler@</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>127.0.0.1:@resourcemanager.tracker@</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>127.0.0.1:@resourcemanager.admin@</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>127.0.0.1:@resourcemanager.http@</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.address</name><value>127.0.0.1:@nodemanager.rpc@</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>127.0.0.1:@nodemanager.localizer@</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>127.0.0.1:@nodemanager.http@</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>@dir@/logs/containers</value></property>
  <property><name>yarn.application.classpath</name><value>@dir@/conf,@dir@/jars/*</value></property>

  <!-- Room for a job's master and two tasks. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>1536</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>128</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>1536</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.pmem-check-enabled</name><value>false</value></property>

  <!-- A laptop's disk is often more than 90% full. -->
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>

  <!-- Small jobs spend most of their time waiting for heartbeats. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>200</value></property>

  <!-- A command gives up on a stopped ResourceManager in seconds. -->
  <property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>10000</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>

  <!-- A NodeManager waits for it without end. -->
  <property><name>yarn.nodemanager.resourcemanager.connect.max-wait.ms</name><value>-1</value></property>
</configuration>
