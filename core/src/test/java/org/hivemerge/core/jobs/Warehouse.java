package org.hivemerge.core.jobs;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.hivemerge.core.acid.FullAcid;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/**
 * The database db, with the tables tgt and src and a merge's options. Columns are written as "id
 * int; city string PARTITION".
 */
public class Warehouse implements Catalog {
  public final Map<String, TableSchema> tables = new HashMap<>();
  public final Map<String, String> variables = new HashMap<>();
  public final List<List<String>> partitions = new ArrayList<>();

  public final Map<String, String> defaults = new HashMap<>();
  public Trust trust = Trust.FULL;

  public Warehouse(String target, String source, String options) {
    add("tgt", TableSchema.Kind.WRITABLE, target, Map.of());
    add("src", TableSchema.Kind.OTHER_TABLE, source, Map.of());
    set("target=tgt source=src key=id scd=2 " + options);
  }

  public final void add(
      String name, TableSchema.Kind kind, String definitions, Map<String, String> properties) {
    List<Column> columns = new ArrayList<>();
    for (String definition : definitions.split("; ", -1)) {
      String[] words = definition.split(" ", -1);
      Column.Layout layout =
          words.length > 2 ? Column.Layout.valueOf(words[2]) : Column.Layout.PLAIN;
      columns.add(new Column(words[0], ColumnType.parse(words[1]), layout));
    }
    tables.put(name, new TableSchema(new TableName("db", name), kind, columns, properties, 0));
  }

  /** Takes options such as "scd=1 key=name". */
  public final void set(String options) {
    for (String option : options.trim().split(" +", -1)) {
      variables.put("merge." + option.split("=", 2)[0], option.split("=", 2)[1]);
    }
  }

  public GivenOptions given() {
    return new GivenOptions(variables, "db", name -> Map.of());
  }

  public MergeOptions options() {
    return new MergeOptions(given(), Instant.EPOCH);
  }

  public Merge merge() {
    return new Merge(options(), this, trust);
  }

  @Override
  public TableSchema find(TableName name) {
    return tables.get(name.table());
  }

  @Override
  public TableSchema peek(TableName name) {
    return find(name);
  }

  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    return tables.values().stream().anyMatch(test);
  }

  /** The tests' predicates start with their only column. */
  @Override
  public Set<String> columnsOf(String predicate) {
    return Set.of(predicate.replaceAll("\\W.*", ""));
  }

  @Override
  public List<Mask> masks(TableName name) {
    return List.of();
  }

  @Override
  public List<List<String>> partitions(TableName name) {
    return partitions;
  }

  @Override
  public Map<String, String> defaults(TableName name) {
    return defaults;
  }

  @Override
  public StoredTimes storedTimes() {
    return StoredTimes.ORC;
  }

  @Override
  public String notWritable() {
    return FullAcid.IS_NOT;
  }

  @Override
  public String nullPartition() {
    return "__HIVE_DEFAULT_PARTITION__";
  }

  @Override
  public boolean holdsName(TableName name) {
    return true;
  }
}
