package org.hivemerge.it.spark.merges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Test;

/** The manual's first example, in the language that it is written in. */
class PySparkIT extends HiveTest {
  @Test
  void theManualsMergePrintsItsCountsAndItsTable() throws Exception {
    String page = Files.readString(Servers.HOME.resolve("docs/guides/spark-merge.md"));
    Matcher example = Pattern.compile("(?s)```python\n(.*?)```.*?```text\n(.*?)```").matcher(page);
    assertThat(example.find()).isTrue();
    Path folder = Files.createTempDirectory(hive.folder(), "pyspark");
    Path program =
        Files.writeString(
            folder.resolve("example.py"),
            """
            from pyspark.sql import SparkSession
            spark = (SparkSession.builder.master("local[1]")
                .config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1")
                .config("spark.jars", "%s")
                .config("spark.sql.catalog.acid", "org.hivemerge.spark.AcidCatalog")
                .config("spark.sql.catalog.acid.uri", "%s").getOrCreate())
            %s"""
                .formatted(
                    Servers.HOME.resolve("spark/target/hive-merge-spark.jar").toUri(),
                    hive.metastoreUri(),
                    example.group(1)));
    String python = Path.of(System.getenv("PYSPARK_PREFIX"), "bin/python").toString();
    Path log = folder.resolve("spark.log");
    ProcessBuilder builder =
        new ProcessBuilder(python, program.toString())
            .directory(folder.toFile())
            .redirectError(log.toFile());
    builder.environment().putAll(Map.of("PYSPARK_PYTHON", python, "SPARK_LOCAL_IP", "127.0.0.1"));

    String printed = new String(builder.start().getInputStream().readAllBytes(), UTF_8);

    assertThat(printed.strip()).as(Files.readString(log)).isEqualTo(example.group(2).strip());
    assertThat(sql("SELECT row_hash = row_hash(id, city) FROM dw.customer"))
        .containsExactly("true", "true", "true");
    sql("DROP DATABASE dw CASCADE");
  }
}
