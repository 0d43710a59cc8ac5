<?xml version="1.0" encoding="UTF-8"?>
<!-- One queue, which runs one job at a time. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.4</value></property>
</configuration>
