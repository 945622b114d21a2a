<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.hivemerge</groupId>
    <artifactId>hive-merge-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hive-merge-it</artifactId>
  <description>Tests of the built jar and the shipped scripts on real servers.</description>

  <properties>
    <hive.release>HIVE4</hive.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.hivemerge</groupId>
      <artifactId>hive-merge-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Only for the build order: the jar reaches the server through ADD JAR alone. -->
    <dependency>
      <groupId>org.hivemerge</groupId>
      <artifactId>hive-merge-bundle</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <failIfNoTests>true</failIfNoTests>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <environmentVariables>
            <!-- The servers inherit this. Time zone faults hide on a server that runs in UTC. -->
            <TZ>America/New_York</TZ>
          </environmentVariables>
          <systemPropertyVariables>
            <project.home>${project.basedir}/..</project.home>
            <hive.release>${hive.release}</hive.release>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>hive3</id>
      <properties>
        <hive.release>HIVE3</hive.release>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.hivemerge</groupId>
          <artifactId>hive-merge-runtime-hive3</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
