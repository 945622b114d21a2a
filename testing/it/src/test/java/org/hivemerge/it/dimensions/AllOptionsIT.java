package org.hivemerge.it.dimensions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The options for dimensions and feeds work together, within the Tez counters that a server allows.
 */
@Tag("exhaustive")
public class AllOptionsIT extends HiveTest {
  @ParameterizedTest
  @CsvSource({
    "sequence=pos dated_by=ts patch=*,        false, true",
    "sequence=pos dated_by=ts patch=*,        true,  false",
    "sequence=ts truncate_when=ts<0 min_rows=5, false, true",
    "sequence=ts truncate_when=ts<0 min_rows=5, true, false",
    "snapshot=true late=restate max_delete=1, false, false",
    "sequence=ts snapshot=true max_delete=1,  false, false",
    "snapshot_by=ts max_delete=1 scope=id<6,  false, false",
    "snapshot_by=ts max_delete=1 patch=phone, true,  true"
  })
  void together(String feed, boolean isWritten, boolean joinsInMaps) throws Exception {
    createTarget(
        "sk BIGINT, id INT, name STRING, phone STRING, tier INT, note STRING DEFAULT 'new', row_hash BIGINT, valid_from INT, valid_to INT, live CHAR(1), loaded STRING",
        "PARTITIONED BY (region STRING) CLUSTERED BY (id) INTO 2 BUCKETS");
    options.putAll(parse(feed.split(" ")));
    options.putAll(
        parse(
            "version_id=sk",
            "overwrite=phone",
            "overwrite_all=tier",
            "ignore=note",
            "inclusive_end=1",
            "open_end=999",
            "first_from=0",
            "current=live",
            "current_values=Y,N",
            "written_at=loaded",
            "trim=true",
            "blank_is_null=true",
            "max_rejected=0.5",
            "delete_when=op = 'D'",
            "new_columns=ignore"));
    sql("SET hive.auto.convert.join=" + joinsInMaps);
    Path rows =
        stage(
            "id STRING, name STRING, phone STRING, tier STRING, ts INT, pos INT, op STRING, region STRING");
    Merging merging = isWritten ? writtenPlan() : this::merge;
    boolean isStack = feed.contains("snapshot_by");

    write(
        rows, IntStream.range(1, 400).mapToObj(id -> id + "|a|1|1|2|2|U|e").toArray(String[]::new));
    merging.run(isStack ? "as_of=" : "as_of=2");
    write(rows, "3|a|1|1|2|2|U|e");
    run("erase.hql");
    write(
        rows,
        "1| b |2|2|4|4|U|w",
        "2|a|1|1|4|4| D|e",
        "3|b|1|1|4|4|U|e",
        "4|a|2|1|4|4|U|e",
        "5|b|1|x|4|4|U|e");

    assertThat(merging.run(isStack ? "as_of=" : "as_of=4"))
        .startsWith("5|0|0|2|0|")
        .endsWith("|1|1");
    assertThat(
            sql(
                "SELECT sk, id, name, phone, tier, note, valid_from, valid_to, live, region FROM tgt WHERE id < 6"))
        .containsExactlyInAnyOrder(
            "1|1|a|1|2|new|0|3|N|e",
            "400|1|b|2|2|new|4|999|Y|w",
            "2|2|a|1|1|new|0|3|N|e",
            "4|4|a|2|1|new|0|999|Y|e",
            "5|5|a|1|1|new|0|999|Y|e");
  }
}
