<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.hivemerge</groupId>
    <artifactId>hive-merge-in-hive</artifactId>
    <version>0.1.0</version>
    <relativePath>../in-hive</relativePath>
  </parent>

  <artifactId>hive-merge-storage-handler</artifactId>
  <description>The handler that shows the ledger as a table.</description>

  <dependencies>
    <dependency>
      <groupId>org.hivemerge</groupId>
      <artifactId>hive-merge-ledger</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
