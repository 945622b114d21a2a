package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Options work together, within the Tez counters that {@link Servers} allows. */
public class OptionPairsIT extends HiveTest {
  enum Feature {
    HISTORY,
    SEQUENCE,
    SNAPSHOT,
    SCOPE,
    DELETES,
    ERASED_KEYS,
    PARTITIONS,
    BUCKETS,
    LONG_KEY,
    OWN_COLUMN,
    NO_HASH,
    OPEN_END,
    CASTS,
    NO_MAP_JOINS,
    WRITTEN_PLAN
  }

  /**
   * Each feature is in four of six sets, and no two in the same four. So each pair is together and
   * apart.
   */
  static Stream<Set<Feature>> pairs() {
    List<Integer> memberships =
        IntStream.range(0, 64).filter(bits -> Integer.bitCount(bits) == 4).boxed().toList();
    List<Feature> features = List.of(Feature.values());
    return IntStream.range(0, 6)
        .mapToObj(
            set ->
                features.stream()
                    .filter(feature -> (memberships.get(features.indexOf(feature)) >> set & 1) == 1)
                    .collect(Collectors.toCollection(() -> EnumSet.noneOf(Feature.class))));
  }

  @Test
  @Tag("core")
  void allAtOnce() throws Exception {
    together(EnumSet.complementOf(EnumSet.of(Feature.WRITTEN_PLAN, Feature.NO_HASH)));
  }

  /** A key of one column gets bloom filters, which have counters of their own. */
  @Test
  @Tag("exhaustive")
  void allWithBloomFilters() throws Exception {
    together(
        EnumSet.complementOf(
            EnumSet.of(
                Feature.WRITTEN_PLAN,
                Feature.NO_HASH,
                Feature.LONG_KEY,
                Feature.SCOPE,
                Feature.SNAPSHOT)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  @Tag("exhaustive")
  void together(Set<Feature> on) throws Exception {
    boolean history = on.contains(Feature.HISTORY);
    boolean snapshot = on.contains(Feature.SNAPSHOT) || on.contains(Feature.SCOPE);
    boolean deletes = on.contains(Feature.DELETES);
    createTarget(
        "id INT, a INT, b STRING, name STRING"
            + (on.contains(Feature.OWN_COLUMN) ? ", note STRING DEFAULT 'new'" : "")
            + (on.contains(Feature.NO_HASH) ? "" : ", row_hash BIGINT")
            + (history ? ", valid_from BIGINT, valid_to BIGINT" : "")
            + (on.contains(Feature.PARTITIONS) ? "" : ", region STRING"),
        (on.contains(Feature.PARTITIONS) ? "PARTITIONED BY (region STRING)" : "")
            + (on.contains(Feature.BUCKETS) ? " CLUSTERED BY (id) INTO 2 BUCKETS" : ""));
    options.putAll(parse("scd=" + (history ? 2 : 1), "new_columns=ignore", "snapshot=" + snapshot));
    Map.of(
            Feature.SEQUENCE,
            "sequence=seq",
            Feature.SCOPE,
            "scope=region = 'e'",
            Feature.DELETES,
            "delete_when=op = 'D'",
            Feature.LONG_KEY,
            "key=id, a, b",
            Feature.OWN_COLUMN,
            "ignore=note",
            Feature.NO_HASH,
            "hash=none",
            Feature.OPEN_END,
            history ? "open_end=999" : "open_end=")
        .forEach(
            (feature, option) -> options.putAll(on.contains(feature) ? parse(option) : Map.of()));
    options.put("max_delete", snapshot ? "1" : "");
    sql("SET hive.auto.convert.join=" + !on.contains(Feature.NO_MAP_JOINS));
    String columns =
        "id "
            + (on.contains(Feature.CASTS) ? "STRING" : "INT")
            + ", name STRING, seq BIGINT, op STRING, a INT, b STRING, region STRING";
    Path rows = stage(columns);
    Merging merging = on.contains(Feature.WRITTEN_PLAN) ? writtenPlan() : this::merge;

    // Enough keys that the next batch is small beside them.
    load(rows, IntStream.range(1, 400).mapToObj(id -> id + "|a|2|U").toList());
    merging.run("as_of=1");
    if (on.contains(Feature.ERASED_KEYS)) {
      load(rows, List.of("3|a|1|U"));
      assertThat(run("erase.hql").get(0)).startsWith("1|1|");
    }
    // With a sequence, key 5's start moves, so that the write has all three clauses.
    load(rows, List.of("1|b|4|U", "2|a|4|D", "3|b|4|U", "0|a|4|U", "5|a|1|U"));
    merging.run("as_of=5");

    List<String> expected = new ArrayList<>(List.of("0|a", "1|b", "5|a"));
    expected.addAll(deletes ? List.of() : List.of("2|a"));
    expected.addAll(on.contains(Feature.ERASED_KEYS) ? List.of() : List.of("3|b"));
    expected.addAll(snapshot ? List.of() : List.of("4|a"));
    assertThat(
            sql(
                "SELECT id, name FROM tgt WHERE id < 6"
                    + (history ? " AND coalesce(valid_to, 999) = 999" : "")))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static void load(Path file, List<String> rows) throws IOException {
    write(file, rows.stream().map(row -> row + "|7|k|e").toArray(String[]::new));
  }
}
