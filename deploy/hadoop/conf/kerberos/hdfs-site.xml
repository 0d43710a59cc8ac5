<?xml version="1.0" encoding="UTF-8"?>
<!-- Added by the kerberos option. -->
<configuration>
  <!-- The daemons and the client principal share the short name hyrax, which
       makes the client the superuser. -->
  <property><name>dfs.namenode.kerberos.principal</name><value>hyrax/localhost@HYRAX.TEST</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>@dir@/data/hyrax.keytab</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>hyrax/localhost@HYRAX.TEST</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>@dir@/data/hyrax.keytab</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <property><name>dfs.data.transfer.protection</name><value>privacy</value></property>

  <!-- A real cluster sets dfs.http.policy to HTTPS_ONLY instead. This one has no
       certificates, and its web pages and WebHDFS ask for no ticket. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>
</configuration>
