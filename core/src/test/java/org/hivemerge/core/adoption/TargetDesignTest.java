package org.hivemerge.core.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.core.jobs.Warehouse;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.TableSchema;
import org.junit.jupiter.api.Test;

class TargetDesignTest {
  private static final TableSchema SOURCE =
      new Warehouse(
              "id int",
              "id int; op string; name string; date date; length int; meta struct<name:string>; lsn int; region string",
              "")
          .tables.get("src");

  @Test
  void aMarkerIsAWholeColumnThatThePredicateNames() {
    TargetDesign design =
        design(
            "length (`OP`) = 1 -- or name\n AND op IN ('it\\'s name', \"name\")"
                + " AND CAST(meta.name AS date) > DATE '2026-01-01'",
            Map.of());

    assertThat(design.deleteMarkers(List.of())).containsExactly("op");
  }

  @Test
  void aColumnWithAnotherUseIsNoMarker() {
    TargetDesign design =
        design(
            "concat(id, op, name, lsn, region, length) = 'x'",
            Map.of(
                "merge.sequence", "lsn",
                "merge.ignore", "name",
                "merge.snapshot", "true",
                "merge.scope", "region = 'e'"));

    assertThat(design.deleteMarkers(List.of(" `Length`"))).containsExactly("op");
    assertThatThrownBy(() -> design.deleteMarkers(List.of("lenght")))
        .hasMessageContainingAll("MERGE_BAD_OPTION", "length");
  }

  @Test
  void aNewTableHasAFittingColumnForEachConvention() {
    String options =
        "version_id=sk written_at=at written_by=batch time_format=yyyyMMdd current=cur current_values=";

    assertThat(columns(options + "Y,N", null))
        .isEqualTo(
            "id INT, day DATE, lsn BIGINT, sk BIGINT, row_hash BIGINT, valid_from STRING, valid_to STRING, cur STRING, at TIMESTAMP, batch STRING");
    assertThat(columns(options + "1,0", "BIGINT")).contains("valid_to BIGINT, cur INT");
    assertThatThrownBy(() -> columns(options + "1,0", "DATE"))
        .hasMessageContaining("MERGE_BAD_OPTION: merge.time_format");
  }

  @Test
  void theBoundariesSuitWhatDatesTheRows() {
    assertThat(columns("sequence=lsn", null)).endsWith("valid_to BIGINT");
    assertThat(columns("sequence=day", null)).endsWith("valid_to TIMESTAMP");
    assertThat(columns("sequence=lsn dated_by=day", null)).endsWith("valid_to DATE");
    assertThat(columns("snapshot_by=day", null)).endsWith("valid_to DATE");
    assertThat(columns("snapshot_by=lsn", null)).endsWith("valid_to BIGINT");
    assertThat(columns("inclusive_end=day", null)).endsWith("valid_to DATE");
    assertThat(columns("inclusive_end=1", null)).endsWith("valid_to BIGINT");
  }

  @Test
  void aColumnThatOnlyDatesTheRowsIsLeftOutUnlessItIsWanted() {
    assertThat(dated("snapshot_by=day").rowDates(List.of())).containsExactly("day");
    assertThat(dated("sequence=lsn dated_by=day").rowDates(List.of())).containsExactly("day");
    assertThat(dated("snapshot_by=day").rowDates(List.of("Day"))).isEmpty();
    assertThat(dated("sequence=lsn,day dated_by=day").rowDates(List.of())).isEmpty();
    assertThatThrownBy(() -> dated("snapshot_by=dya")).hasMessageContaining("merge.snapshot_by");
  }

  private static String columns(String options, String timeType) {
    return dated(options).newTable(List.of(), List.of(), timeType).columns().stream()
        .map(column -> column + " " + column.type())
        .collect(Collectors.joining(", "));
  }

  private static TargetDesign dated(String options) {
    Warehouse warehouse = new Warehouse("id int", "id int; day date; lsn bigint", options);
    return new TargetDesign(warehouse.options(), warehouse.tables.get("src"));
  }

  private static TargetDesign design(String deleteWhen, Map<String, String> more) {
    Map<String, String> variables = new HashMap<>(more);
    variables.putAll(
        Map.of(
            "merge.target", "tgt",
            "merge.source", "src",
            "merge.key", "id",
            "merge.scd", "1",
            "merge.delete_when", deleteWhen));
    return new TargetDesign(
        new MergeOptions(new GivenOptions(variables, "db", table -> Map.of()), Instant.EPOCH),
        SOURCE);
  }
}
