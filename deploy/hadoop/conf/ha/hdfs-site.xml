<?xml version="1.0" encoding="UTF-8"?>
<!-- Added by the ha option: two NameNodes that share a directory of edits. -->
<configuration>
  <property><name>dfs.nameservices</name><value>hyrax</value></property>
  <property><name>dfs.ha.namenodes.hyrax</name><value>namenode1,namenode2</value></property>
  <property><name>dfs.namenode.rpc-address.hyrax.namenode1</name><value>127.0.0.1:@namenode1.rpc@</value></property>
  <property><name>dfs.namenode.http-address.hyrax.namenode1</name><value>127.0.0.1:@namenode1.http@</value></property>
  <property><name>dfs.namenode.rpc-address.hyrax.namenode2</name><value>127.0.0.1:@namenode2.rpc@</value></property>
  <property><name>dfs.namenode.http-address.hyrax.namenode2</name><value>127.0.0.1:@namenode2.http@</value></property>
  <property><name>dfs.namenode.shared.edits.dir</name><value>file://@dir@/data/edits</value></property>
  <property><name>dfs.client.failover.proxy.provider.hyrax</name><value>org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider</value></property>
  <property><name>dfs.ha.tail-edits.period</name><value>1s</value></property>
</configuration>
