package org.hivemerge.it.spark.pairs;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every ordered pair of writers of which at least one is Spark's. The first holds its locks until
 * the second waits or is done, and the table must then be that of some serial order.
 */
abstract class WriterPairs extends BothEnginesTest {
  private final boolean isPartitioned;
  private HiveSession other;

  WriterPairs(boolean isPartitioned) {
    this.isPartitioned = isPartitioned;
  }

  @BeforeEach
  void createTables() throws Exception {
    spark3.run(
        "CREATE TABLE changes AS SELECT * FROM VALUES " + Writer.CHANGES + " AS s (id, name, p)");
    options.putAll(parse("source=changes", "scd=1", "hash=none"));
    other = newSession();
    other.run("SET hive.exec.dynamic.partition.mode=nonstrict");
    other.run("SET hive.stats.autogather=false");
    if (!IS_HIVE3) {
      other.run("SET hive.txn.xlock.mergeinsert=true");
    }
    for (SparkClient spark : List.of(spark3, spark4)) {
      prepare(spark);
    }
  }

  @AfterEach
  void closeOther() throws Exception {
    other.close();
  }

  @ParameterizedTest
  @EnumSource
  void hiveWaitsForSpark(Writer first) throws Exception {
    sparkThen(first, true);
  }

  @ParameterizedTest
  @EnumSource
  void sparkWaitsForSpark(Writer first) throws Exception {
    sparkThen(first, false);
  }

  /**
   * Without that setting of Hive 4's, Hive's MERGE that only inserts neither waits nor is waited
   * for.
   */
  static List<Writer> ofHive() {
    return Stream.of(Writer.values())
        .filter(writer -> !IS_HIVE3 || writer != Writer.INSERT_MISSING)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("ofHive")
  void sparkWaitsForHive(Writer first) throws Exception {
    List<String> faults = new ArrayList<>();
    for (Writer second : Writer.values()) {
      reset();
      Paused<Boolean> held =
          new Paused<>(other, Fault.Point.STARTED, first.sql.split(" ", 2)[0], () -> inHive(first));
      Future<Boolean> behind = startBehind(() -> inSpark(spark3, second));
      judge(first, held.resume(), second, Paused.result(behind), faults);
    }
    assertThat(faults).isEmpty();
  }

  private void sparkThen(Writer first, boolean isHive) throws Exception {
    List<String> faults = new ArrayList<>();
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark =
          prepare(
              newSpark(isHive ? SparkRelease.SPARK4 : SparkRelease.SPARK3, "uri=" + proxy.uri()));
      for (Writer second : isHive ? ofHive() : List.of(Writer.values())) {
        reset();
        List<Future<Boolean>> behind = new ArrayList<>();
        proxy.arm(
            "get_table_req",
            "lock",
            Mishap.NONE,
            () -> behind.add(startBehind(() -> isHive ? inHive(second) : inSpark(spark4, second))));
        boolean hasWritten = inSpark(spark, first);
        judge(first, hasWritten, second, Paused.result(behind.get(0)), faults);
      }
    }
    assertThat(faults).isEmpty();
  }

  private Future<Boolean> startBehind(Callable<Boolean> second) throws Exception {
    Future<Boolean> started = Paused.inBackground(second);
    Paused.await(() -> started.isDone() || aLockWaits());
    return started;
  }

  private void judge(
      Writer first, boolean firstWrote, Writer second, boolean secondWrote, List<String> faults)
      throws Exception {
    List<Writer> order = new ArrayList<>();
    if (firstWrote) {
      order.add(first);
    }
    if (secondWrote) {
      order.add(second);
    }
    List<String> inTurn = Writer.rowsAfter(order, isPartitioned);
    Collections.reverse(order);
    List<String> reversed = Writer.rowsAfter(order, isPartitioned);
    List<String> inHive = target("id, name").stream().sorted().toList();
    List<String> inSpark = sql(spark3, "SELECT id, name FROM tgt").stream().sorted().toList();
    if (order.isEmpty()
        || !inHive.equals(inSpark)
        || !(inHive.equals(inTurn) || inHive.equals(reversed))) {
      faults.add(
          "%s, %s: %s wrote, Hive reads %s, Spark %s"
              .formatted(first, second, order, inHive, inSpark));
    }
  }

  private void reset() throws Exception {
    spark3.run("DROP TABLE IF EXISTS tgt");
    spark3.run(
        "CREATE TABLE tgt (id INT, name STRING, p INT)"
            + (isPartitioned ? " PARTITIONED BY (p)" : ""));
    spark3.run("INSERT INTO tgt VALUES " + Writer.FIRST_ROWS);
  }

  private static SparkClient prepare(SparkClient spark) throws SQLException {
    spark.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");
    return spark;
  }

  private boolean inHive(Writer writer) throws Exception {
    return writes(IS_HIVE3, () -> writer == Writer.JOB ? merge(other) : other.run(writer.sql));
  }

  private boolean inSpark(SparkClient spark, Writer writer) throws Exception {
    return writes(
        false,
        () ->
            writer == Writer.JOB
                ? mergeQuery(spark, "SELECT * FROM changes")
                : spark.run(writer.sql.replace("INSERT VALUES", "INSERT (id, name, p) VALUES")));
  }

  /**
   * A statement may fail for a conflict, and must then have changed nothing. So does a query of
   * Hive 3's that has waited for a table's first overwrite.
   */
  private static boolean writes(boolean isInHive3, Callable<?> statement) throws Exception {
    try {
      statement.call();
      return true;
    } catch (SQLException e) {
      assertThat(e.getMessage())
          .containsPattern(
              "MERGE_CONFLICT|write conflict" + (isInHive3 ? "|Not enough history" : ""));
      return false;
    }
  }
}
