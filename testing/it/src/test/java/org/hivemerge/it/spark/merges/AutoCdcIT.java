package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.hivemerge.benchmarks.spark.AutoCdc;
import org.hivemerge.it.Happening;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Spark's own AUTO CDC is an oracle that shares no code with Hive Merge. */
class AutoCdcIT extends BothEnginesTest {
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
    AutoCdc autoCdc =
        new AutoCdc(spark4, "source_rows", "seq", Optional.of("op = 'D'"), "op,seq,lsn");
    if (batch == 0) {
      autoCdc.createTarget("theirs");
      autoCdc.createMemory("their_memory");
    }
    autoCdc.merge("theirs", "their_memory", batch);
    return sql(spark4, "SELECT id, name, __start_at, __end_at FROM theirs");
  }
}
