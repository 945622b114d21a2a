package org.hivemerge.core.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/** The tables of the database db, and the server that has them. */
final class Warehouse implements Catalog {
  final Map<String, TableSchema> tables = new HashMap<>();
  final Map<String, String> settings = new HashMap<>();
  final Set<String> locked = new HashSet<>();
  final Map<String, String> defaults = new HashMap<>();
  final Map<String, Long> bytes = new HashMap<>();
  final Map<String, String> variables = new HashMap<>();
  boolean isHive4 = true;
  boolean hasConstraints;
  boolean hasExternalSource;

  Warehouse(String target, String source) {
    add("tgt", TableSchema.Kind.FULL_ACID, target, Map.of());
    add("src", TableSchema.Kind.OTHER_TABLE, source, Map.of());
    options("target=tgt source=src key=id scd=2");
  }

  Warehouse add(
      String name, TableSchema.Kind kind, String columns, Map<String, String> properties) {
    tables.put(name, Plans.table(name, kind, columns, properties));
    return this;
  }

  Warehouse options(String options) {
    for (String option : options.trim().split(" +", -1)) {
      if (!option.isEmpty()) {
        variables.put("merge." + option.split("=", 2)[0], option.split("=", 2)[1]);
      }
    }
    return this;
  }

  Warehouse lock(String setting, String value) {
    settings.put(setting, value);
    locked.add(setting);
    return this;
  }

  GivenOptions given() {
    return new GivenOptions(variables, "db", name -> Map.of());
  }

  MergeOptions options() {
    return new MergeOptions(given(), Instant.EPOCH);
  }

  @Override
  public String currentDatabase() {
    return "db";
  }

  @Override
  public TableSchema find(TableName name) {
    return tables.get(name.table());
  }

  @Override
  public boolean checksConstraintsTooEarly(TableName name) {
    return hasConstraints && !isHive4;
  }

  @Override
  public Set<String> columnsOf(String predicate) {
    return Set.of(predicate.replaceAll("\\W.*", ""));
  }

  @Override
  public Map<String, String> defaults(TableName name) {
    return defaults;
  }

  @Override
  public String setting(String name) {
    return settings.get(name);
  }

  @Override
  public boolean isLocked(String setting) {
    return locked.contains(setting);
  }

  @Override
  public boolean optimizesMerge() {
    return isHive4;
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
  public boolean isExternalOrc(TableName name) {
    return hasExternalSource;
  }

  @Override
  public List<Mask> masks(TableName name) {
    return List.of();
  }

  @Override
  public List<List<String>> partitions(TableName name) {
    return new ArrayList<>();
  }

  @Override
  public boolean holdsName(TableName name) {
    return true;
  }
}
