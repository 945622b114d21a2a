package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.findings.Fault;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Summaries;
import org.hivemerge.core.schema.TableSchema.Kind;
import org.hivemerge.hive.scripts.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All SQL is that in test-data/golden-sql. With -Dgolden.update, the tests write those files. */
class GoldenSqlTest {
  private static final Path FOLDER = Path.of("../test-data/golden-sql");
  private static final String SOURCE = "id int; name string; changed date; city string";
  private static final String TYPE_1 = "id int; name string; changed date; row_hash bigint";
  private static final String TYPE_2 = TYPE_1 + "; valid_from date; valid_to date";
  private static final String CITY = "; city string PARTITION";

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          type1-increment,        scd=1
          type1-snapshot,         scd=1 snapshot=true
          type1-events-increment, scd=1 sequence=changed
          type1-events-snapshot,  scd=1 sequence=changed snapshot=true
          type2-increment,        scd=2
          type2-snapshot,         scd=2 snapshot=true
          type2-events-increment, scd=2 sequence=changed
          type2-events-snapshot,  scd=2 sequence=changed snapshot=true
          """)
  void eachMode(String name, String options) throws IOException {
    boolean type1 = options.contains("scd=1");
    onBothHives(
        name,
        () -> {
          HiveWarehouse warehouse =
              new HiveWarehouse((type1 ? TYPE_1 : TYPE_2) + CITY, SOURCE, options);
          return options.contains("sequence") ? withEvents(warehouse, type1) : warehouse;
        },
        Transcript::merge);
  }

  @Test
  void castsDeletesAScopeAndErasedKeys() throws IOException {
    onBothHives(
        "casts-deletes-scope-erased",
        () ->
            withErasedKeys(
                new HiveWarehouse(
                    TYPE_2 + CITY,
                    "id string; name int; changed string; city string; op string",
                    "delete_when=op='D' snapshot=true scope=name>'m' show_keys=false")),
        Transcript::merge);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dimension | overwrite=name overwrite_all=city first_from=1900-01-01 trim=true max_rejected=0.5 new_columns=ignore
          patches   | sequence=lsn dated_by=changed patch=* omitted=same
          extracts  | snapshot_by=changed new_columns=ignore
          truncated | sequence=changed,lsn truncate_when=lsn<0
          restated  | snapshot=true late=restate new_columns=ignore
          """)
  void aDimensionTable(String name, String options) throws IOException {
    onBothHives(
        name,
        () ->
            new HiveWarehouse(
                "sk bigint; id int; name string; city string; row_hash bigint; valid_from string; valid_to string; live char(1); loaded timestamp",
                SOURCE + "; lsn bigint",
                "version_id=sk time_format=yyyy-MM-dd inclusive_end=day open_end=9999-12-31 current=live current_values=Y,N written_at=loaded "
                    + options),
        Transcript::merge);
  }

  @Test
  void aTableWithItsOwnConventions() throws IOException {
    onBothHives(
        "conventions",
        () -> {
          HiveWarehouse warehouse =
              new HiveWarehouse(
                  "id string; n int; sk bigint; note string; tags array<int>; ends bigint; live boolean PARTITION",
                  "id string; n int; tags array<int>; extra int",
                  "key=id,n hash=none valid_from=none valid_to=ends current=live open_end=999 as_of=5 ignore=sk,note new_columns=add");
          warehouse.defaults.putAll(Map.of("sk", "SURROGATE_KEY()", "note", "'new'"));
          warehouse.hasConstraints = true;
          return warehouse;
        },
        Transcript::merge);
  }

  @Test
  void aLargeBatchWithAKeyOfTwoColumns() throws IOException {
    onBothHives(
        "large-batch-long-key",
        () -> {
          HiveWarehouse warehouse =
              new HiveWarehouse(TYPE_2 + "; city string BUCKET", SOURCE, "key=id,name");
          warehouse.bytes.putAll(Map.of("src", 10L << 20, "tgt", 20L << 20));
          warehouse.hasExternalSource = true;
          return warehouse;
        },
        Transcript::merge);
  }

  @Test
  void aFirstBatchOfEventsOnAServerWithLockedSettings() throws IOException {
    onBothHives(
        "first-events-locked-settings",
        () ->
            new HiveWarehouse(
                    TYPE_2 + CITY,
                    SOURCE,
                    "sequence=changed open_end=9999-12-31 snapshot=true scope=name>'m'")
                .lock("hive.io.sarg.cache.max.weight.mb", "10")
                .lock("hive.tez.dynamic.semijoin.reduction", "true")
                .lock("hive.optimize.index.filter", "true"),
        Transcript::merge);
  }

  @Test
  void fixedPartitions() throws IOException {
    HiveWarehouse warehouse =
        new HiveWarehouse(
            TYPE_1 + "; note string" + CITY, SOURCE, "scd=1 ignore=note fixed_partitions=true");
    warehouse.listedPartitions = Set.of("oslo", "lima");
    assertGolden("fixed-partitions", new Transcript(warehouse).merge());
  }

  @Test
  void tinyTables() throws IOException {
    HiveWarehouse warehouse =
        withEvents(
            new HiveWarehouse(TYPE_2 + "; note string" + CITY, SOURCE, "ignore=note"), false);
    HiveWarehouse plain = new HiveWarehouse(TYPE_1 + CITY, SOURCE, "scd=1");
    assertGolden(
        "tiny-tables",
        Stream.of(plain, warehouse)
            .map(tiny -> new Transcript(tiny).tinyComparison())
            .collect(Collectors.joining()));
  }

  @Test
  void aTableThatWasEditedAndRenamed() throws IOException {
    HiveWarehouse warehouse = withEvents(new HiveWarehouse(TYPE_2 + CITY, SOURCE, ""), false);
    warehouse.trust = new Trust("", true, "db.src as merged at noon");
    warehouse.add(
        "tgt",
        Kind.WRITABLE,
        TYPE_2 + CITY,
        Map.of("hive_merge.side_tables", "erased=db.old__erased&erased_mark=0&created=0"));
    warehouse.add(
        "old__erased",
        Kind.WRITABLE,
        "digest string",
        Map.of("hive_merge.format", "1", "hive_merge.key", "`id` number"));
    assertGolden("edited-and-renamed", new Transcript(warehouse).merge());
  }

  @Test
  void anErasureByAPredicate() throws IOException {
    HiveWarehouse warehouse = withEvents(new HiveWarehouse(TYPE_2 + CITY, SOURCE, ""), false);
    warehouse.add(
        "tgt__rejected",
        Kind.WRITABLE,
        "source_row string",
        Map.of("hive_merge.format", "1", "hive_merge.key", "`id` number"));
    warehouse.variables.remove("merge.source");
    warehouse.variables.put("merge.where", "id IN (7, 8)");
    assertGolden("erase-where", new Transcript(warehouse).erasure());
  }

  @Test
  void writtenPlans() throws IOException {
    HiveWarehouse type1 =
        new HiveWarehouse(TYPE_1 + "; note string" + CITY, SOURCE, "scd=1 ignore=note");
    assertGolden("plan-type1", new Transcript(type1).writtenPlan());
    HiveWarehouse type2 =
        withEvents(new HiveWarehouse(TYPE_2 + CITY, SOURCE, "snapshot=true"), false);
    assertGolden("plan-type2-events", new Transcript(type2).writtenPlan());
  }

  @Test
  void theOtherScripts() throws IOException {
    Supplier<HiveWarehouse> used =
        () -> withErasedKeys(withEvents(new HiveWarehouse(TYPE_2 + CITY, SOURCE, ""), false));
    assertGolden("erase", new Transcript(used.get()).erasure());
    assertGolden("erase-first", new Transcript(new HiveWarehouse(TYPE_1, SOURCE, "")).erasure());
    assertGolden(
        "rehash",
        new Transcript(used.get()).of(Script.REHASH, Summaries.oneOfEach(StoredHash.WRONG_HASH)));
    assertGolden(
        "check",
        new Transcript(used.get())
            .of(Script.CHECK, Summaries.add(new Findings(), Fault.OVERLAP, 2, 0, 0, "7", "8")));
    assertGolden("history", new Transcript(used.get()).of(Script.HISTORY, new Findings()));
    HiveWarehouse feed =
        new HiveWarehouse(TYPE_2 + "; note string", SOURCE + "; op string", "delete_when=op='D'");
    assertGolden("init", new Transcript(feed).init());
  }

  @Test
  void lookingAndGoingBack() throws IOException {
    String options = "as_of=2026-02-01 open_end=9999-12-31";
    assertGolden(
        "review", new Transcript(new HiveWarehouse(TYPE_2 + CITY, SOURCE, options)).review());
    assertGolden(
        "rollback", new Transcript(new HiveWarehouse(TYPE_2 + CITY, SOURCE, options)).rollback());
    HiveWarehouse dimension =
        new HiveWarehouse(
            TYPE_2 + "; sk bigint; cur boolean PARTITION",
            SOURCE,
            options + " first_from=1900-01-01 version_id=sk current=cur");
    assertGolden(
        "rollback-dimension",
        new Transcript(withErasedKeys(withEvents(dimension, false))).rollback());
  }

  private static HiveWarehouse withEvents(HiveWarehouse warehouse, boolean type1) {
    warehouse.set("sequence=changed oldest_event=1969-01-01");
    warehouse.add(
        "tgt__events",
        Kind.WRITABLE,
        "key_digest string",
        Map.of(
            "hive_merge.format", "1",
            "hive_merge.key", "`id` number",
            "hive_merge.target_created", "0",
            "hive_merge.sequence", type1 ? "type 1 by time" : "type 2 in DATE by time"));
    return warehouse;
  }

  static HiveWarehouse withErasedKeys(HiveWarehouse warehouse) {
    warehouse.add(
        "tgt__erased",
        Kind.WRITABLE,
        "digest string",
        Map.of("hive_merge.format", "1", "hive_merge.key", "`id` number"));
    return warehouse;
  }

  private static void onBothHives(
      String name, Supplier<HiveWarehouse> tables, Function<Transcript, String> script)
      throws IOException {
    for (int hive : List.of(3, 4)) {
      HiveWarehouse warehouse = tables.get();
      warehouse.isHive4 = hive == 4;
      assertGolden(name + ".hive" + hive, script.apply(new Transcript(warehouse)));
    }
  }

  private static void assertGolden(String name, String sql) throws IOException {
    Path file = FOLDER.resolve(name + ".sql");
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(file, sql);
    }
    assertThat(file).hasContent(sql);
  }
}
