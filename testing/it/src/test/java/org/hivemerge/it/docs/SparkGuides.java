package org.hivemerge.it.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Shell;
import org.hivemerge.it.spark.rig.SparkEngine;
import org.junit.jupiter.api.Named;

/** The manual's pages that show an example in Spark too. */
public final class SparkGuides {
  private SparkGuides() {}

  public static Stream<Named<Guide>> all() throws IOException {
    return Page.all().stream()
        .flatMap(page -> page.pieces().stream())
        .filter(page -> page.text().contains("<!-- in spark -->"))
        .map(page -> Named.of(page.name(), test -> follow(page, test)));
  }

  /** One piece of such a page. The test's engine must be Spark, and its databases dw and stg. */
  public interface Guide {
    void followIn(HiveTest test) throws Exception;
  }

  private static void follow(Page page, HiveTest test) throws Exception {
    SparkEngine engine = (SparkEngine) test.engine;
    Shell shell = new Shell(test.hive);
    Path apps = Files.createTempDirectory(test.hive.folder(), "apps");
    Files.copy(shell.folder().resolve("hive-merge.jar"), apps.resolve("hive-merge.jar"));
    new PageRunner(test.hive, test.session, shell, apps)
        .runInSpark(
            page,
            new PageRunner.Spark() {
              @Override
              public List<List<String>> run(String statements) throws SQLException {
                List<List<String>> last = List.of();
                for (String statement : Pattern.compile(";\n").splitAsStream(statements).toList()) {
                  last = engine.spark().run(statement);
                }
                return last;
              }

              @Override
              public void share(String table) throws Exception {
                engine.handOver(table);
                run(
                    "DROP TABLE IF EXISTS %s;\nCREATE TABLE %<s USING parquet AS SELECT * FROM source_rows"
                        .formatted(table));
              }
            });
  }
}
