package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a table without buckets, each task of a large write gives its file a number of its own. */
@Tag("exhaustive")
@EnabledIfSystemProperty(
    named = "hive.release",
    matches = "HIVE4",
    disabledReason = "Hive 3 has no direct insert")
class FileNumbersIT extends HiveTest {
  /** Hive 4.0.1 fails such a statement if it writes its files in place (HIVE-28790). */
  @ParameterizedTest
  @CsvSource({"merge.hql, 1, 40", "merge.hql, 2, 42", "erase.hql, 1, 38"})
  void aJobChangesAHighFileOfOneWriteAndALowFileOfTheNext(String script, int scd, int rowsLeft)
      throws Exception {
    createTarget(ID_NAME + (scd == 1 ? ", row_hash BIGINT" : HISTORY));
    stage(ID_NAME, IntStream.range(0, 40).mapToObj(id -> id + "|a").toArray(String[]::new));
    sql("SET mapreduce.job.reduces=4");
    for (String half : List.of("id < 20", "id >= 20")) {
      sql(
          "INSERT INTO tgt SELECT id, name, row_hash(id, name)%s FROM src WHERE %s DISTRIBUTE BY id"
              .formatted(scd == 1 ? "" : ", DATE '2026-01-01', CAST(NULL AS DATE)", half));
    }
    sql("SET mapreduce.job.reduces=-1");
    String high = idIn("id < 20", 3);
    String low = idIn("id >= 20", 1);
    stage(ID_NAME, high + "|b", low + "|b");

    run(script, "scd=" + scd);

    assertThat(target("count(*)")).containsExactly(Integer.toString(rowsLeft));
    assertThat(
            sql("SELECT id FROM tgt WHERE name = 'a'" + (scd == 1 ? "" : " AND valid_to IS NULL")))
        .hasSize(38)
        .doesNotContain(high, low);
  }

  private String idIn(String write, int file) throws SQLException {
    return sql("SELECT id FROM tgt WHERE %s AND shiftright(ROW__ID.bucketid, 16) %% 4096 = %d"
            .formatted(write, file))
        .get(0);
  }
}
