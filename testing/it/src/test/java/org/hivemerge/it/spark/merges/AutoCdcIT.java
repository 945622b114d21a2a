package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.hivemerge.it.Happening;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Spark's own AUTO CDC is an oracle that shares no code with Hive Merge. */
class AutoCdcIT extends BothEnginesTest {
  private static final String AUTO_CDC =
      """
      String database = spark.catalog().currentDatabase();
      var rows = (org.apache.spark.sql.classic.Dataset<Row>) spark.table("source_rows");
      var processor = new $.Scd2BatchProcessor(
          new $.ChangeArgs(
              scala.jdk.javaapi.CollectionConverters.asScala(java.util.List.of(new $.UnqualifiedColumnName("id"))).toSeq(),
              col("seq"), $.ScdType.Type2$.MODULE$, scala.Option.apply(expr("op = 'D'")),
              scala.Option.apply(new $.ColumnSelection.ExcludeColumns(scala.jdk.javaapi.CollectionConverters.asScala(
                  java.util.Arrays.stream(new String[] {"op", "seq", "lsn"}).map($.UnqualifiedColumnName::new).toList()).toSeq())),
              scala.Option.empty()),
          org.apache.spark.sql.types.DataTypes.IntegerType);
      long batch = Long.parseLong(spark.conf().get("test.batch"));
      if (batch == 0) {
        String columns = processor.preprocessMicrobatch(rows).schema().toNullable().toDDL();
        spark.sql("CREATE TABLE theirs (" + columns + ")");
        spark.sql("CREATE TABLE their_memory (" + columns + ", " + $.Scd2BatchProcessor$.MODULE$.deletedByBatchIdColName() + " BIGINT)");
      }
      java.util.function.Function<String, org.apache.spark.sql.catalyst.TableIdentifier> named =
          table -> new org.apache.spark.sql.catalyst.TableIdentifier(table, scala.Option.apply(database), scala.Option.apply("acid"));
      new $.Scd2ForeachBatchHandler(processor, named.apply("their_memory"), named.apply("theirs")).execute(rows, batch);
      """
          .replaceAll("(?<!\\w)\\$\\.", "org.apache.spark.sql.pipelines.autocdc.");

  @BeforeEach
  void createOurs() throws SQLException {
    createTarget(NUMBERED);
    options.putAll(parse("sequence=seq", "delete_when=op = 'D'", "new_columns=ignore"));
  }

  @Test
  void theSameRandomEventsGiveTheSameHistory() throws Exception {
    List<List<Happening>> batches = Happening.inBatches(300, 4, new Random(8));
    for (int i = 0; i < batches.size(); i++) {
      // AUTO CDC has no tie-break column.
      String events =
          Happening.query(batches.get(i).stream().filter(event -> event.lsn() == 0).toList());
      mergeQuery(spark4, events);

      assertThat(history()).isNotEmpty().containsExactlyInAnyOrderElementsOf(theirsAfter(i));
    }
  }

  @Test
  void aTieIsRefusedWhereAutoCdcKeepsOneEvent() throws Exception {
    assertFails(
        () ->
            mergeQuery(
                spark4,
                Happening.query(List.of(new Happening(1, 5, 0, "a"), new Happening(1, 5, 0, "b")))),
        "MERGE_SEQUENCE_TIE",
        "id = 1");

    assertThat(theirsAfter(0)).singleElement().isIn("1|a|5|NULL", "1|b|5|NULL");
  }

  private List<String> theirsAfter(int batch) throws SQLException {
    spark4.run("SET test.batch=" + batch);
    spark4.runJava(AUTO_CDC);
    return sql(spark4, "SELECT id, name, __start_at, __end_at FROM theirs");
  }
}
