<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.hivemerge</groupId>
  <artifactId>hive-merge-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Hive Merge</name>
  <description>Merges a staging table into a Hive ACID table as SCD type 1 or 2.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>ledger</module>
    <module>hive</module>
    <module>storage-handler</module>
    <module>hooks</module>
    <module>udf</module>
    <module>bundle</module>
    <module>spark</module>
    <module>cli/runtimes/hive4</module>
    <module>cli/runtimes/spark3</module>
    <module>cli/sandbox</module>
    <module>cli</module>
    <module>archive</module>
    <module>testing/benchmarks</module>
    <module>testing/architecture</module>
    <module>testing/it</module>
    <module>testing/memory</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- Code that runs inside Hive is checked against the Java 8 API. Tools and tests may use 17. -->
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
    <hive3.version>3.1.3</hive3.version>
    <hive4.version>4.0.1</hive4.version>
    <spark3.version>3.5.10</spark3.version>
    <spark4.version>4.3.0</spark4.version>
    <iceberg.version>1.10.1</iceberg.version>
    <newest.iceberg.version>1.12.0</newest.iceberg.version>
    <delta.version>3.3.2</delta.version>
    <tez4.version>0.10.4</tez4.version>
    <hadoop.version>3.3.6</hadoop.version>

    <!-- Code that runs inside Hive compiles against Hive 3 and these, so that no newer API slips in. -->
    <oldest.hadoop.version>3.1.0</oldest.hadoop.version>
    <oldest.orc.version>1.5.8</oldest.orc.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.4</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.0</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <createDependencyReducedPom>false</createDependencyReducedPom>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
          <executions>
            <execution>
              <!-- A module with a launcher gives this a phase. -->
              <id>copy-libraries</id>
              <phase>none</phase>
              <goals><goal>copy-dependencies</goal></goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputDirectory>${project.build.directory}/lib</outputDirectory>
                <stripVersion>true</stripVersion>
                <overWriteReleases>true</overWriteReleases>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>2.46.1</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>1.28.0</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- Runs the tests in testing/it on Hive 3.1.3. JAVA8_HOME names the JDK that the server runs on. -->
      <id>hive3</id>
      <modules>
        <module>cli/runtimes/hive3</module>
      </modules>
    </profile>

    <profile>
      <!-- Adds the tests on a real Oozie 5.2.1. They run against Hive 3.1.3, so use it with hive3. -->
      <id>oozie</id>
      <modules>
        <module>testing/runtimes/oozie</module>
        <module>testing/it-oozie</module>
      </modules>
    </profile>

    <profile>
      <!-- Adds the tests of the functions on newer Hives and on Spark. Hive 4.2 runs on JAVA21_HOME. -->
      <id>engines</id>
      <modules>
        <module>testing/runtimes/hive41</module>
        <module>testing/runtimes/hive42</module>
        <module>cli/runtimes/spark4</module>
        <module>testing/it-engines</module>
      </modules>
      <properties>
        <hive41.version>4.1.0</hive41.version>
        <hive42.version>4.2.0</hive42.version>
      </properties>
    </profile>

    <profile>
      <!-- Runs the tests of the Spark jar in testing/it, on Spark 3.5 and 4, in place of the others. -->
      <id>spark</id>
      <modules>
        <module>cli/runtimes/spark4</module>
      </modules>
    </profile>

    <profile>
      <!-- Adds the tests on Iceberg's and Delta's tables. -->
      <id>peers</id>
      <modules>
        <module>testing/runtimes/peers</module>
      </modules>
    </profile>
    <profile>
      <id>lake</id>
      <modules>
        <module>testing/it-lake</module>
      </modules>
    </profile>

    <profile>
      <!-- Adds the tests on a one-node cluster with Kerberos. They need root and PostgreSQL. -->
      <id>cluster</id>
      <modules>
        <module>testing/runtimes/cluster</module>
        <module>testing/runtimes/debezium</module>
        <module>testing/runtimes/yarn</module>
        <module>cli/runtimes/spark4</module>
        <module>testing/it-cluster</module>
      </modules>
    </profile>

    <profile>
      <!-- Error Prone on all code; -Xlint and NullAway on the source alone. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.13.2</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <!-- The exceptions concern Hive's own jars: their manifests and missing annotation classes. -->
                    <arg>-Xlint:all,-path,-classfile,-processing</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.hivemerge</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=org.hivemerge</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
