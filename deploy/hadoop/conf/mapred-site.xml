<?xml version="1.0" encoding="UTF-8"?>
<!-- MapReduce on YARN, in containers of 512 MB. -->
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>@dir@/conf,@dir@/jars/*</value></property>
  <property><name>mapreduce.shuffle.port</name><value>@nodemanager.shuffle@</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>2</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>512</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>512</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>512</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>32</value></property>

  <!-- Keeps a job's master off the network; see lib/Loopback.java. -->
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>-javaagent:@dir@/data/loopback.jar -Djava.net.preferIPv4Stack=true</value></property>

  <!-- With two task slots, a reducer that starts early only keeps a map waiting. -->
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1</value></property>

  <!-- Small jobs spend most of their time waiting for heartbeats. -->
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>200</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>500</value></property>

  <!-- There is no history server to ask about a finished job. For an empty value Hadoop
       would take its default, 0.0.0.0:10020, so this is one that expands to nothing. -->
  <property><name>mapreduce.jobhistory.address</name><value>${env.HYRAX_NO_HISTORY:-}</value></property>
</configuration>
