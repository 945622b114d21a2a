package org.hivemerge.hive.sql;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.jobs.Warehouse;
import org.hivemerge.core.schema.TableName;

/** A warehouse on a server, which is Hive 4 with default settings unless a test says otherwise. */
public final class HiveWarehouse extends Warehouse implements HiveServer {
  public static final WorkTables WORK = new WorkTables("db", 1);

  final Map<String, String> settings = new HashMap<>();
  final Set<String> locked = new HashSet<>();
  final Map<String, String> defaults = new HashMap<>();
  final Map<String, Long> bytes = new HashMap<>();
  Set<String> listedPartitions;
  boolean isHive4 = true;
  boolean hasConstraints;
  boolean hasExternalSource;

  public HiveWarehouse(String target, String source, String options) {
    super(target, source, options);
  }

  public HiveWarehouse lock(String setting, String value) {
    settings.put(setting, value);
    locked.add(setting);
    return this;
  }

  public MergePlan plan() {
    return new MergePlan(options(), this, trust, this, WORK, listedPartitions);
  }

  @Override
  public boolean checksConstraintsTooEarly(TableName name) {
    return hasConstraints && !isHive4;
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
  public boolean filtersTimesExactly() {
    return isHive4;
  }

  @Override
  public boolean printsDecimalsWhole() {
    return isHive4;
  }

  @Override
  public boolean hasFunction(String name) {
    return true;
  }

  @Override
  public String runToken() {
    return null;
  }

  @Override
  public long bytes(TableName name, long limit) {
    return bytes.getOrDefault(name.table(), 0L);
  }

  @Override
  public boolean isExternalOrc(TableName name) {
    return hasExternalSource;
  }
}
