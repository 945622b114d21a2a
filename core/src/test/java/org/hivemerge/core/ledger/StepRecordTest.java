package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.schema.TableName;
import org.junit.jupiter.api.Test;

class StepRecordTest {
  @Property(seed = "1")
  void survivesAsTextThatHiveLeavesAlone(
      @ForAll String run, @ForAll String step, @ForAll long rows) {
    StepRecord record = StepRecord.blank(run + "${x}&", step).with(StepField.SOURCE_ROWS, rows);

    assertThat(record.toString()).matches("[\\w%&=+.*-]*");
    assertThat(StepRecord.parse(record.toString())).isEqualTo(record);
  }

  @Test
  void writesItsTablesAndThoseOfItsDatabase() {
    StepRecord record = StepRecord.EMPTY.with(StepField.TARGET, "a.t,b");

    assertThat(
            Stream.of("a.t", "a.u", "b.u")
                .map(name -> new TableName(name.substring(0, 1), name.substring(2)))
                .map(record::writes))
        .containsExactly(true, false, true);
  }
}
