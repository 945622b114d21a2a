package org.hivemerge.it.lake;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.memory.Warnings;

/** A test that chooses its table's format itself. */
abstract class LakeTest extends HiveTest {
  static final String EVENTS = ID_NAME + ", seq INT";
  static final String VERSIONS = ID_NAME + ", row_hash BIGINT, valid_from INT, valid_to INT";

  LakeEngine lake;

  @Override
  protected void connect() {}

  void use(Format format) {
    lake = new LakeEngine(format, database);
    engine = lake;
    // So that a test can look for a text in the files.
    lake.spark.conf().set("spark.sql.parquet.compression.codec", "uncompressed");
    lake.spark.conf().set("spark.sql.iceberg.compression-codec", "uncompressed");
  }

  void create(String table, String columns, String layout) throws SQLException {
    sql(
        "CREATE TABLE %s (%s) USING %s %s TBLPROPERTIES (%s)"
            .formatted(table, columns, lake.format.provider(), layout, lake.format.properties));
  }

  List<String> call(String job, String arguments) throws SQLException {
    return Warnings.around(
            () ->
                lake.statements
                    .query("CALL hive_merge." + job + "(" + arguments + ")")
                    .collectAsList())
        .rows();
  }

  /** Deletes the files of all earlier versions. */
  void expire(String table) throws SQLException {
    sql("SET spark.databricks.delta.retentionDurationCheck.enabled=false");
    sql("SET spark.sql.sources.parallelPartitionDiscovery.parallelism=2");
    sql(
        lake.format.isDelta()
            ? "VACUUM " + table + " RETAIN 0 HOURS"
            : "CALL ice.system.expire_snapshots('%s.%s', TIMESTAMP '%s')"
                .formatted(database, table, Instant.now()));
  }

  List<Path> filesWith(String text) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : lake.filesOf("tgt")) {
      if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
        found.add(file);
      }
    }
    return found;
  }
}
