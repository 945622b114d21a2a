package org.hivemerge.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
