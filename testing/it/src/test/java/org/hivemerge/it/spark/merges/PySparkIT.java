package org.hivemerge.it.spark.merges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The wheel and the jar, installed outside the checkout, in the releases of PySpark that users
 * install.
 */
class PySparkIT extends HiveTest {
  private static final Path PYSPARK3 = Path.of(System.getenv("PYSPARK_PREFIX"));
  private static final Path PYSPARK4 = Path.of(System.getenv("PYSPARK4_PREFIX"));
  private static final String VERSION = System.getProperty("project.version");

  private static final String SERVERS = "org.apache.spark.sql.hive.thriftserver.";

  @TempDir static Path installed;
  @TempDir Path work;

  @BeforeAll
  static void install() throws Exception {
    String pip = PYSPARK4.resolve("bin/python") + " -m pip --quiet";
    run(
        installed,
        PYSPARK4,
        "bash",
        "-ec",
        """
        cp -r "$1/python" source
        %s wheel --no-build-isolation --no-index ./source
        %<s install --no-index --target site hive_merge-$2-py3-none-any.whl
        test -e site/hive_merge/py.typed
        install -D "$1/pom.xml" maven/org/hivemerge/hive-merge-parent/$2/hive-merge-parent-$2.pom
        install -D "$1/spark/pom.xml" maven/org/hivemerge/hive-merge-spark/$2/hive-merge-spark-$2.pom
        install -D "$1/spark/target/hive-merge-spark.jar" maven/org/hivemerge/hive-merge-spark/$2/hive-merge-spark-$2.jar
        """
            .formatted(pip),
        "install",
        Servers.HOME.toString(),
        VERSION);
    // Maven's own repository has the list of JUnit's versions, which the parent names.
    Files.writeString(
        installed.resolve("ivy.xml"),
        """
        <ivysettings><settings defaultResolver="local"/><resolvers><chain name="local">
          <ibiblio name="ours" m2compatible="true" root="%s"/>
          <ibiblio name="maven" m2compatible="true" root="%s"/>
        </chain></resolvers></ivysettings>"""
            .formatted(
                installed.resolve("maven").toUri(),
                Path.of(System.getProperty("localRepository")).toUri()));
  }

  @Test
  void theReadmeAndTheManualPrintWhatTheySay() throws Exception {
    StringBuilder program =
        new StringBuilder(
            "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n");
    StringBuilder printed = new StringBuilder();
    for (String page : List.of("README.md", "docs/guides/spark-merge.md")) {
      Matcher example =
          Pattern.compile("(?s)```python\n(.*?)```.*?```text\n(.*?)```")
              .matcher(Files.readString(Servers.HOME.resolve(page)));
      assertThat(example.find()).isTrue();
      program
          .append(
              "spark.sql('CREATE DATABASE IF NOT EXISTS acid.dw')\nspark.sql('DROP TABLE IF EXISTS acid.dw.customer')\n")
          .append(example.group(1));
      printed.append(example.group(2));
    }

    String output = submit(Files.writeString(work.resolve("example.py"), program).toString());

    assertThat(output.lines().filter(line -> !line.isBlank()))
        .containsSequence(printed.toString().lines().toList());
    assertThat(sql("SELECT row_hash = row_hash(id, city) FROM dw.customer"))
        .containsExactly("true", "true", "true");
    try (Stream<Path> fetched = Files.list(work.resolve("ivy/jars"))) {
      assertThat(fetched).singleElement().asString().contains("hive-merge-spark");
    }
    sql("DROP DATABASE dw CASCADE");
  }

  @Test
  void everyJobRunsInPySpark3() throws Exception {
    assertThat(submit(everyJob(), database, work.toString())).contains("done\n");
    assertHiveReadsTheResult();
  }

  @Test
  void everyJobRunsThroughSparkConnect() throws Exception {
    int port = EmbeddedHive.freePort();
    Process server =
        serve(
            PYSPARK4,
            "org.apache.spark.sql.connect.service.SparkConnectServer",
            "spark.connect.grpc.binding.address=127.0.0.1",
            "spark.connect.grpc.binding.port=" + port);
    try {
      // The client keeps trying until the server listens.
      assertThat(
              run(
                  work,
                  PYSPARK4,
                  "env",
                  "SPARK_REMOTE=sc://127.0.0.1:" + port,
                  PYSPARK4.resolve("bin/python").toString(),
                  everyJob(),
                  database,
                  work.toString()))
          .endsWith("done\n");
    } finally {
      stop(server);
    }
    assertHiveReadsTheResult();
  }

  static Stream<Path> releases() {
    return Stream.of(PYSPARK3, PYSPARK4);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aCallRunsOnceInTheSqlShell(Path pyspark) throws Exception {
    String[] shell = {
      "--class",
      SERVERS + "SparkSQLCLIDriver",
      "spark-internal",
      "-e",
      String.join(";\n", firstLoad())
    };

    assertThat(run(work, pyspark, command(pyspark, List.of(), shell)))
        .contains("\n2\t0\t2\t0\t0\t0\t0\t0\n");
    assertThat(sql("SELECT id FROM customer")).containsExactlyInAnyOrder("1", "2");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theDriverThatComesWithSparkServesTheOptionUrl(Path pyspark) throws Exception {
    createTarget("id BIGINT, row_hash BIGINT");
    Path program =
        Files.writeString(
            work.resolve("url.py"),
            """
        from hive_merge import MergeTable
        from pyspark.sql import SparkSession
        spark = SparkSession.builder.getOrCreate()
        table = MergeTable(spark, "%s.tgt", url="%s", jar="%s", staging="%s")
        print("inserted", table.merge(spark.range(2), key="id", scd=1).inserted)
        """
                .formatted(database, hive.url(), Servers.JAR.toUri(), work));

    assertThat(run(work, pyspark, command(pyspark, List.of(), program.toString())))
        .contains("inserted 2");
    assertThat(target("id")).containsExactlyInAnyOrder("0", "1");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aCallRunsOnceInAThriftServer(Path pyspark) throws Exception {
    int port = EmbeddedHive.freePort();
    Process server =
        serve(
            pyspark,
            SERVERS + "HiveThriftServer2",
            "spark.hadoop.hive.server2.thrift.bind.host=127.0.0.1",
            "spark.hadoop.hive.server2.thrift.port=" + port);
    try {
      Paused.await(() -> listens(port));
      try (HiveSession client = hive.connect("jdbc:hive2://127.0.0.1:" + port, "ann")) {
        List<List<String>> counts = List.of();
        for (String statement : firstLoad()) {
          counts = client.run(statement);
        }

        assertThat(counts).containsExactly(List.of("2", "0", "2", "0", "0", "0", "0", "0"));
        assertThatThrownBy(() -> client.run("CALL hive_merge.merge(key => 'id')"))
            .hasMessageContaining("MERGE_BAD_OPTION: merge.target is not set");
      }
    } finally {
      stop(server);
    }
  }

  private List<String> firstLoad() {
    String target = "target => 'acid." + database + ".customer'";
    return List.of(
        "CREATE TEMPORARY VIEW updates (id, city) AS VALUES (1, 'Oslo'), (2, 'Lima')",
        "CALL hive_merge.init("
            + target
            + ", source => 'updates', key => 'id', scd => 2, apply => true)",
        "CALL hive_merge.merge(" + target + ", as_of => '2026-01-01')");
  }

  private Process serve(Path pyspark, String main, String... settings) throws IOException {
    return process(
            work, pyspark, command(pyspark, List.of(settings), "--class", main, "spark-internal"))
        .redirectErrorStream(true)
        .redirectOutput(work.resolve("server.log").toFile())
        .start();
  }

  private static void stop(Process server) throws InterruptedException {
    server.descendants().forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly().waitFor();
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private void assertHiveReadsTheResult() throws Exception {
    assertThat(sql("SELECT `the id`, city, row_hash = row_hash(`the id`, city) FROM customer"))
        .containsExactlyInAnyOrder("1|Rome|true", "7|Pune|true");
  }

  private static String everyJob() {
    return installed.resolve("source/tests/every_job.py").toString();
  }

  private String submit(String... program) throws Exception {
    return run(work, PYSPARK3, command(PYSPARK3, List.of(), program));
  }

  private String[] command(Path pyspark, List<String> settings, String... program) {
    List<String> command =
        new ArrayList<>(
            List.of(
                pyspark.resolve("bin/spark-submit").toString(),
                "--master",
                "local[2]",
                "--packages",
                "org.hivemerge:hive-merge-spark:" + VERSION,
                "--driver-java-options",
                "-XX:TieredStopAtLevel=1"));
    Stream.concat(
            settings.stream(),
            Stream.of(
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.sql.shuffle.partitions=2",
                "spark.jars.ivy=" + work.resolve("ivy"),
                "spark.jars.ivySettings=" + installed.resolve("ivy.xml"),
                "spark.sql.extensions=org.hivemerge.spark.HiveMergeExtensions",
                "spark.sql.catalog.acid=org.hivemerge.spark.AcidCatalog",
                "spark.sql.catalog.acid.uri=" + hive.metastoreUri()))
        .forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.addAll(List.of(program));
    return command.toArray(String[]::new);
  }

  private static String run(Path folder, Path pyspark, String... command) throws Exception {
    Path log = Files.createTempFile(folder, "errors", ".log");
    Process process = process(folder, pyspark, command).redirectError(log.toFile()).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as(
            printed
                + Files.readAllLines(log).stream()
                    .filter(line -> !line.contains(" INFO "))
                    .collect(Collectors.joining("\n")))
        .isZero();
    return printed;
  }

  private static ProcessBuilder process(Path folder, Path pyspark, String... command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "PYSPARK_PYTHON",
                pyspark.resolve("bin/python").toString(),
                "SPARK_HOME",
                pyspark.resolve("lib/python3.11/site-packages/pyspark").toString(),
                "PYTHONPATH",
                installed.resolve("site").toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
    return builder;
  }
}
