<?xml version="1.0" encoding="UTF-8"?>
<!-- Added by the ha option: clients name the nameservice. -->
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://hyrax</value></property>
</configuration>
