package org.hivemerge.core.jobs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.hivemerge.core.error.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options for dimensions and feeds that contradict each other or the tables. */
class DimensionRefusalsTest {
  private static final String TARGET =
      "id int; city string; n int; sk int; flag char(1); row_hash bigint; valid_from date; valid_to date";
  private static final String SOURCE = "id int; city string; n int; at_time date";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scd=1 overwrite=city                                | merge.overwrite has no effect
          overwrite=id                                        | merge.key names too
          overwrite=city overwrite_all=city                   | merge.overwrite_all names too
          overwrite=cty                                       | The nearest name is city
          overwrite=valid_to                                  | another option uses
          version_id=n                                        | must be BIGINT
          written_at=n                                        | must be TIMESTAMP, DATE or STRING
          inclusive_end=week                                  | must be day or second
          inclusive_end=second                                | valid_to is DATE
          inclusive_end=1                                     | valid_to is DATE
          time_format=YYYY-MM-DD                              | in just that letter case
          time_format=yyyyMMdd                                | cannot hold such a text
          current=flag ignore=sk                              | set merge.current_values
          current=flag ignore=sk current_values=yes,no        | flag is CHAR(1)
          current=flag ignore=sk current_values=Y             | two different values
          current_values=Y,N                                  | unless merge.current is set
          first_from=1                                        | merge.first_from is '1'
          first_from=1900-01-01 valid_from=none               | merge.valid_from is none
          patch=id                                            | merge.key names too
          patch=at_time sequence=at_time                      | no row may omit
          patch=n omitted=x                                   | cannot hold the text of merge.omitted
          omitted=x                                           | unless merge.patch is set
          dated_by=at_time                                    | merge.sequence is set
          dated_by=at_time sequence=n snapshot=true           | the deletes of a merge.snapshot lack
          dated_by=n sequence=at_time                         | merge.dated_by names n
          snapshot_by=at_time sequence=n                      | both date the source's rows
          snapshot_by=at_time snapshot=false                  | merge.snapshot is false
          snapshot_by=at_time as_of=2026-01-01                | merge.as_of has no effect
          max_rejected=2.5                                    | a share from 0 to 1
          """)
  void areRefusedByName(String options, String words) {
    Warehouse warehouse =
        new Warehouse(TARGET, SOURCE, "new_columns=ignore ignore=sk,flag " + options);

    assertThatThrownBy(warehouse::merge).isInstanceOf(Refusal.class).hasMessageContaining(words);
  }
}
