<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.hivemerge</groupId>
    <artifactId>hive-merge-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>hive-merge-runtime-spark3</artifactId>
  <packaging>pom</packaging>
  <description>Lists the jars of Spark SQL 3.5 with Hive support in target/classpath.txt.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.12</artifactId>
      <version>${spark3.version}</version>
    </dependency>
    <!-- As in Spark's own download. Maven would choose an older one, with which Spark reads no JSON. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.15.2</version>
    </dependency>
    <!-- Likewise. With the older one, Spark logs nothing. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>classpath</id>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Fetches Iceberg and Delta, which only the Sparks of some tests, benchmarks and demos get. -->
      <id>spark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>copy-extensions</id>
                <phase>package</phase>
                <goals><goal>copy</goal></goals>
                <configuration>
                  <outputDirectory>${project.build.directory}</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.iceberg</groupId>
                      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
                      <version>${iceberg.version}</version>
                      <destFileName>iceberg.jar</destFileName>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-spark_2.12</artifactId>
                      <version>${delta.version}</version>
                      <destFileName>delta.jar</destFileName>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-storage</artifactId>
                      <version>${delta.version}</version>
                      <destFileName>delta-storage.jar</destFileName>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
