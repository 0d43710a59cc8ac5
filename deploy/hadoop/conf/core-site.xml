<?xml version="1.0" encoding="UTF-8"?>
<!-- The cluster script fills in the words between at signs. -->
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:@namenode1.rpc@</value></property>
  <property><name>hadoop.tmp.dir</name><value>@dir@/data</value></property>

  <!-- Puts the address from which the hub speaks for phones on /phone-rack. -->
  <property><name>net.topology.script.file.name</name><value>@dir@/conf/topology</value></property>

  <!-- A command gives up on a stopped daemon in seconds. -->
  <property><name>ipc.client.connect.max.retries</name><value>3</value></property>
</configuration>
