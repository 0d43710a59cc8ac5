<?xml version="1.0" encoding="UTF-8"?>
<!-- Added by the kerberos option. -->
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
</configuration>
