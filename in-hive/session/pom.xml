<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.hivemerge</groupId>
    <artifactId>hive-merge-in-hive</artifactId>
    <version>0.1.0</version>
    <relativePath>..</relativePath>
  </parent>

  <artifactId>hive-merge-session</artifactId>
  <description>What the functions and the hooks both ask of a Hive session: tables, rights, transactions and the run.</description>

  <dependencies>
    <dependency>
      <groupId>org.hivemerge</groupId>
      <artifactId>hive-merge-storage-handler</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
