package org.hivemerge.core.plan;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/**
 * Plans for the tables db.tgt and db.src, whose columns are written as "id int; city string
 * PARTITION".
 */
final class Plans {
  private Plans() {}

  static MergePlan plan(String target, String source, String moreOptions, TableSchema... others) {
    return plan(target, source, moreOptions, Map.of(), Map.of(), others);
  }

  /** A setting is locked if there is another with "locked." before its name. */
  static MergePlan plan(
      String target,
      String source,
      String moreOptions,
      Map<String, Long> bytes,
      Map<String, String> settings,
      TableSchema... others) {
    Map<String, String> options = new HashMap<>();
    for (String option :
        ("target=tgt source=src key=id scd=2 " + moreOptions).trim().split(" ", -1)) {
      options.put("merge." + option.split("=", 2)[0], option.split("=", 2)[1]);
    }
    List<TableSchema> tables = new ArrayList<>(List.of(others));
    tables.add(table("tgt", TableSchema.Kind.FULL_ACID, target, Map.of()));
    tables.add(table("src", TableSchema.Kind.OTHER_TABLE, source, Map.of()));
    Catalog catalog =
        new Catalog() {
          @Override
          public String currentDatabase() {
            return "db";
          }

          @Override
          public boolean checksConstraintsTooEarly(TableName name) {
            return false;
          }

          @Override
          public Map<String, String> defaults(TableName name) {
            return Map.of();
          }

          @Override
          public String setting(String name) {
            return settings.get(name);
          }

          @Override
          public boolean isLocked(String setting) {
            return settings.containsKey("locked." + setting);
          }

          @Override
          public boolean optimizesMerge() {
            return true;
          }

          @Override
          public boolean isExternalOrc(TableName name) {
            return false;
          }

          @Override
          public List<Mask> masks(TableName name) {
            return List.of();
          }

          @Override
          public List<List<String>> partitions(TableName name) {
            return Stream.of(settings.getOrDefault("partitions", "").split(",", -1))
                .map(partition -> List.of(partition.split("/", -1)))
                .toList();
          }

          @Override
          public boolean holdsName(TableName name) {
            return name.table().length() <= 128;
          }

          @Override
          public boolean hasFunction(String name) {
            return true;
          }

          @Override
          public long bytes(TableName name, long limit) {
            return bytes.getOrDefault(name.table(), 0L);
          }

          @Override
          public Set<String> columnsOf(String predicate) {
            return Set.of(predicate.replaceAll("\\W.*", ""));
          }

          @Override
          public TableSchema find(TableName name) {
            return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElse(null);
          }
        };
    return new MergePlan(
        new MergeOptions(new GivenOptions(options, "db", name -> Map.of()), Instant.EPOCH),
        catalog,
        new WorkTables("db", 1));
  }

  static TableSchema table(
      String name, TableSchema.Kind kind, String definitions, Map<String, String> properties) {
    List<Column> columns = new ArrayList<>();
    for (String definition : definitions.split("; ", -1)) {
      String[] words = definition.split(" ", -1);
      Column.Layout layout =
          words.length > 2 ? Column.Layout.valueOf(words[2]) : Column.Layout.PLAIN;
      columns.add(new Column(words[0], ColumnType.parse(words[1]), layout));
    }
    return new TableSchema(new TableName("db", name), kind, columns, properties, 0);
  }

  /** Adds a row of the summary table. */
  static Findings add(
      Findings findings,
      String finding,
      long keys,
      long sourceRows,
      String hashSum,
      String... examples) {
    Findings.Total total = findings.total(finding);
    total.keys += keys;
    total.events += keys;
    total.sourceRows += sourceRows;
    total.hashSum = hashSum == null ? BigDecimal.ZERO : new BigDecimal(hashSum);
    total.examples.addAll(List.of(examples));
    return findings;
  }
}
