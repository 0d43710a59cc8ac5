<?xml version="1.0" encoding="UTF-8"?>
<!-- Each DataNode gets its ports and its directory on its command line. -->
<configuration>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:@namenode1.http@</value></property>
  <property><name>dfs.datanode.hostname</name><value>127.0.0.1</value></property>
  <property><name>dfs.replication</name><value>2</value></property>

  <!-- Any cluster with a phone rack needs these. The default policy insists on a
       second rack for the second replica, and the phone rack takes none. Idle
       phones also drag the average load down, until every server looks too busy. -->
  <property><name>dfs.block.replicator.classname</name><value>org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicyRackFaultTolerant</value></property>
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>

  <!-- Blocks on absent phones must not hold a restarted NameNode in safe mode.
       It waits for a DataNode instead, and then a moment for the others. -->
  <property><name>dfs.namenode.safemode.threshold-pct</name><value>0</value></property>
  <property><name>dfs.namenode.safemode.min.datanodes</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>2000</value></property>

  <!-- Loopback addresses other than 127.0.0.1 have no name. -->
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>

  <!-- For a small cluster on which faults are tried out. A silent DataNode is
       dead after 15 seconds: two rechecks and ten heartbeats. -->
  <property><name>dfs.heartbeat.interval</name><value>1s</value></property>
  <property><name>dfs.namenode.heartbeat.recheck-interval</name><value>2500</value></property>
  <property><name>dfs.namenode.redundancy.interval.seconds</name><value>1s</value></property>
  <property><name>dfs.namenode.reconstruction.pending.timeout-sec</name><value>30</value></property>
  <property><name>dfs.namenode.replication.work.multiplier.per.iteration</name><value>16</value></property>
</configuration>
