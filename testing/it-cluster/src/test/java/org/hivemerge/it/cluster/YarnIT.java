package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.hivemerge.it.cluster.node.Folders;
import org.hivemerge.it.cluster.node.Jvms;
import org.hivemerge.it.cluster.node.Kerberos;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark 3.5 in YARN's cluster mode, where the driver has only delegation tokens. */
class YarnIT extends ClusterTest {
  private static final String RUNTIME = "testing/runtimes/yarn";

  @Test
  void aMergeSurvivesTheLossOfItsExecutor(@TempDir Path folder) throws Exception {
    alice.run("CREATE TABLE tgt (id BIGINT, n INT, dice DOUBLE" + HISTORY + ")" + ACID);
    String merge =
        "CALL hive_merge.merge(target => 'acid."
            + database
            + ".tgt', source => '%s', key => 'id', scd => 2, as_of => '%s', ledger => 'hdfs:///apps/yarn', run => '%1$s')";
    Path marks = Files.createDirectory(folder.resolve("marks"));

    submit(
        folder,
        marks.toString(),
        "CREATE TABLE files USING parquet LOCATION 'hdfs:///staging/files' AS SELECT id, 1 AS n, 0D AS dice FROM range(0, 1000, 1, 2)",
        merge.formatted("files", "2026-01-01"),
        // It gives other rows each time.
        "CREATE TEMPORARY VIEW query AS SELECT id, 2 AS n, double(java_method('java.lang.Math', 'random')) AS dice FROM range(500, 1500, 1, 2)",
        merge.formatted("query", "2026-01-02"));

    // The driver logs to a container's file.
    try (Stream<Path> files = Files.walk(Folders.LOGS.resolve("containers"))) {
      List<String> lines = new ArrayList<>();
      for (Path log : files.filter(file -> file.endsWith("stdout")).toList()) {
        lines.addAll(Files.readAllLines(log, StandardCharsets.ISO_8859_1));
      }
      assertThat(lines)
          .filteredOn(line -> line.contains(database + ".tgt begins again"))
          .isNotEmpty();
    }
    assertThat(marks.toFile().list()).containsExactlyInAnyOrder("2", "4");
    assertThat(
            alice.run(
                "SELECT n, valid_to, count(*), min(row_hash = row_hash(id, n, dice)) FROM tgt GROUP BY n, valid_to"))
        .containsExactlyInAnyOrder("1|NULL|500|true", "1|2026-01-02|500|true", "2|NULL|1000|true");
  }

  private void submit(Path folder, String... arguments) throws Exception {
    Path jars = Files.createDirectory(folder.resolve("jars"));
    for (String jar : Jvms.classpathOf(RUNTIME).split(":", -1)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    Path classes = folder.resolve("classes");
    Path application = folder.resolve("application.jar");
    tool(
        "javac",
        "-proc:none",
        "-cp",
        Jvms.classpathOf(RUNTIME),
        "-d",
        classes.toString(),
        Path.of(getClass().getResource("LosingMerge.java").toURI()).toString());
    tool("jar", "cf", application.toString(), "-C", classes.toString(), ".");
    List<String> command =
        new ArrayList<>(
            List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "yarn",
                "--deploy-mode",
                "cluster",
                "--queue",
                "spark",
                "--num-executors",
                "1",
                "--driver-memory",
                "640m",
                "--executor-memory",
                "640m",
                "--jars",
                Folders.RELEASE.resolve("hive-merge-spark.jar").toString(),
                "--class",
                "LosingMerge"));
    Stream.of(
            "spark.yarn.jars=local:" + jars + "/*",
            "spark.plugins=LosingMerge",
            "spark.yarn.maxAppAttempts=1",
            "spark.ui.enabled=false",
            "spark.sql.shuffle.partitions=2",
            "spark.sql.warehouse.dir=hdfs:///staging/spark",
            "spark.sql.catalog.acid=org.hivemerge.spark.AcidCatalog")
        .forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.add(application.toString());
    command.addAll(List.of(arguments));
    Jvms.on(
            RUNTIME,
            "spark-submit",
            Map.of(
                "KRB5CCNAME",
                Kerberos.ticketCache("carol").toString(),
                "HADOOP_CONF_DIR",
                Folders.CONF.toString()),
            command.toArray(String[]::new))
        .awaitSuccess();
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
