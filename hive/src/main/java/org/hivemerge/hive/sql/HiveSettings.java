package org.hivemerge.hive.sql;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;

/** The settings that a merge asks for. docs/reference/servers.md says what a locked one costs. */
public final class HiveSettings {
  private static final String SEMIJOIN = "hive.tez.dynamic.semijoin.reduction";
  private static final String BUCKET_MAP_JOIN = "hive.convert.join.bucket.mapjoin.tez";
  private static final String NATIVE_SHUFFLE = "hive.vectorized.execution.reducesink.new.enabled";
  private static final String PUSHDOWN = "hive.optimize.ppd";
  private static final String MULTICOLUMN = SEMIJOIN + ".multicolumn";

  /**
   * A JVM keeps the ORC filter of a statement, with the range of keys of its first run. A later run
   * of the same statement then skips the files outside that range, and misses their keys.
   */
  public static final String FILTER_CACHE = "hive.io.sarg.cache.max.weight.mb";

  /**
   * Lets ORC skip files by a statement's predicates, which it does wrongly for some text. Hive
   * builds bloom filters only with it, so it goes off just where a predicate could hold a user's
   * text.
   */
  public static final String ORC_FILTER = "hive.optimize.index.filter";

  /**
   * Has tasks write their files in place. Hive 4.0 then fails if a task deletes from a file with a
   * lower number than an earlier one (HIVE-28790).
   */
  public static final String DIRECT_INSERT = "hive.acid.direct.insert.enabled";

  public static final String COLUMN_STATISTICS = "hive.stats.column.autogather";
  public static final String VECTORIZATION = "hive.vectorized.execution.enabled";
  public static final String SWALLOWS_ERRORS =
      "hive.vectorized.adaptor.suppress.evaluate.exceptions";

  /** Hive restricts none of these by default, and none holds a secret. */
  private static final Pattern CHANGEABLE =
      Pattern.compile(
          "(hive\\.(tez\\.(dynamic|bigtable)|vectorized|optimize|(auto\\.)?convert|mapjoin|merge)|tez\\.grouping)\\.[a-z.-]+"
              + "|hive\\.(support\\.quoted\\.identifiers|cbo\\.enable|locks\\.max\\.partitions"
              + "|io\\.sarg\\.cache\\.max\\.weight\\.mb|exec\\.dynamic\\.partition\\.mode"
              + "|stats\\.column\\.autogather|fetch\\.task\\.conversion"
              + "|acid\\.direct\\.insert\\.enabled"
              + "|disable\\.unsafe\\.external\\.table\\.operations)"
              + "|orc\\.(compress|dictionary\\.key\\.threshold)");

  private final HiveServer server;
  private final boolean nestedColumns;
  private final boolean earlyConstraints;
  private final Set<String> unsafe = new TreeSet<>();
  private final boolean filtersByKey;

  /** Takes the columns that the statements carry. */
  private HiveSettings(
      TableSchema table,
      Key key,
      List<Column> carried,
      boolean earlyConstraints,
      HiveServer server) {
    this.server = server;
    reading(table);
    // Hive 4 can label such a row with a stale value in place of its bucket's number.
    if (table.isBucketed() && !table.partitionColumns().isEmpty()) {
      requireOff(NATIVE_SHUFFLE, table + " has partitions and buckets");
    }
    this.earlyConstraints = earlyConstraints;
    filtersByKey = suitsBloomFilter(key.columns()) && !cachesFilters(server);
    nestedColumns = carried.stream().anyMatch(column -> column.type().kind() == Kind.OTHER);
  }

  public static HiveSettings ofMerge(Target target, HiveServer server) {
    return new HiveSettings(
        target.table(),
        target.key(),
        target.values(),
        server.checksConstraintsTooEarly(target.table().name()),
        server);
  }

  public static HiveSettings ofRewrite(TableSchema table, Key key, HiveServer server) {
    return new HiveSettings(table, key, key.columns(), false, server);
  }

  /** Tells whether a setting is of a kind that some script changes. */
  public static boolean isChangeable(String setting) {
    return CHANGEABLE.matcher(setting).matches();
  }

  /** Tells whether locked settings let Hive build a filter that could miss a row of this key. */
  public static boolean risksBloomFilter(List<Column> key, HiveServer server) {
    return forcesStaleFilters(server) || (!suitsBloomFilter(key) && isLockedOn(SEMIJOIN, server));
  }

  /** Tells whether a guard's error would count as NULL, whatever a merge asks for. */
  public static boolean disablesGuards(HiveServer server) {
    return isLockedOn(SWALLOWS_ERRORS, server) && isLockedOn(VECTORIZATION, server);
  }

  /** Tells whether neither the cache of filters nor the filters themselves can be switched off. */
  public static boolean forcesStaleFilters(HiveServer server) {
    return cachesFilters(server) && isLockedOn(SEMIJOIN, server);
  }

  /** Tells whether a filter of one column out of a join's several is safe. */
  public static boolean allowsFilterByHash(HiveServer server) {
    return !isLockedOn(MULTICOLUMN, server) && !cachesFilters(server);
  }

  /**
   * Hive 4's filter over several columns can drop a row that matches, and so can that of some
   * types. A filter for each column would cost nine of a job's 120 counters.
   */
  public static boolean suitsBloomFilter(List<Column> key) {
    ColumnType type = key.get(0).type();
    return key.size() == 1
        && (type.kind() == Kind.INTEGER
            || type.kind() == Kind.DATE
            || type.equals(ColumnType.STRING));
  }

  /** Switches off what makes Hive misread a table of this layout, or refuses the server. */
  public void reading(TableSchema table) {
    // Hive 4 reads the partition 7.50 as 0.07, and writes its deletes there.
    if (table.partitionColumns().stream()
        .anyMatch(column -> column.type().kind() == Kind.DECIMAL)) {
      requireOff(VECTORIZATION, table + " is partitioned by a DECIMAL");
    }
    // Such a join can look for a row in another bucket than its own, and miss it.
    if (table.isBucketed()) {
      requireOff(BUCKET_MAP_JOIN, table + " has buckets");
    }
  }

  /** The same for a table that is searched with a user's predicate. */
  public void searching(TableSchema table) {
    // Hive 3 prunes the partition 'N' of a CHAR(3) away for z = 'N'.
    if (!server.optimizesMerge()
        && table.partitionColumns().stream()
            .anyMatch(column -> column.type().isPadded() && column.type().size() > 1)) {
      requireOff(PUSHDOWN, table + " is partitioned by a CHAR");
    }
  }

  private void requireOff(String setting, String reason) {
    if (isLockedOn(setting, server)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          reason
              + ", so Hive can miss or misplace its rows unless "
              + setting
              + " is false. Ask an administrator to unlock that setting, or use Spark.");
    }
    unsafe.add(setting);
  }

  /**
   * Vectorized, Hive 3 can give a function's result the place of another value that is still in
   * use.
   */
  public void distrustVectors() {
    unsafe.add(VECTORIZATION);
  }

  /** For a write whose join has a plain column besides the key, and hides any that is not. */
  public Map<String, String> forJoinByHash() {
    Map<String, String> settings = forTarget();
    settings.remove(SEMIJOIN);
    askForBloomFilters(settings);
    return settings;
  }

  public Map<String, String> forTarget() {
    Map<String, String> settings = forAll();
    if (earlyConstraints) {
      settings.put(PUSHDOWN, "false");
    }
    return settings;
  }

  /** For statements that delete or update rows without adding any. */
  public Map<String, String> forRewrites() {
    Map<String, String> settings = forAll();
    settings.put("hive.exec.dynamic.partition.mode", "nonstrict");
    settings.put(ORC_FILTER, "false");
    // Hive 3's cannot carry a row's id through an inner join.
    settings.put("hive.vectorized.execution.mapjoin.native.enabled", "false");
    return settings;
  }

  public Map<String, String> forWorkTables() {
    Map<String, String> settings = forAll();
    // On wide rows these statistics cost more than the write, and the tables live for seconds.
    settings.put(COLUMN_STATISTICS, "false");
    // Vectorized, Hive 3's row_number() miscounts after a shuffle join.
    settings.put("hive.vectorized.execution.ptf.enabled", "false");
    return settings;
  }

  /** These rows are read once or twice, so a quick write is worth more than a small file. */
  public Map<String, String> forWideWorkTables() {
    Map<String, String> settings = forWorkTables();
    settings.put("orc.dictionary.key.threshold", "0");
    settings.put("orc.compress", "SNAPPY");
    return settings;
  }

  public Map<String, String> forCasts() {
    Map<String, String> settings = forWideWorkTables();
    // Vectorized casts have faults that plain ones lack, and the ORC writer takes single rows
    // anyway.
    settings.put(VECTORIZATION, "false");
    // A view has predicates of its own.
    settings.put(ORC_FILTER, "false");
    return settings;
  }

  static Map<String, String> forDefinitions() {
    Map<String, String> settings = new LinkedHashMap<>();
    // Scripts that select columns by pattern switch this off, and backticks then stop quoting.
    settings.put("hive.support.quoted.identifiers", "column");
    return settings;
  }

  private Map<String, String> forAll() {
    Map<String, String> settings = forDefinitions();
    // Without it, Hive 4 cannot compile any MERGE into a partitioned table.
    settings.put("hive.cbo.enable", "true");
    // Otherwise a guard's error would count as NULL.
    settings.put(SWALLOWS_ERRORS, "false");
    if (isLockedOn(SWALLOWS_ERRORS, server)) {
      settings.put(VECTORIZATION, "false");
    }
    settings.put(DIRECT_INSERT, "false");
    unsafe.forEach(setting -> settings.put(setting, "false"));
    // Hive 3's default, which Hive 4 gave up: a join that spills this way fails on some types.
    settings.put("hive.mapjoin.hybridgrace.hashtable", "false");
    // Hive 4's query for 10,000 locks on partitions overflows the stack of a Derby metastore.
    settings.put("hive.locks.max.partitions", Integer.toString(Findings.MOST_PARTITIONS));
    if (nestedColumns) {
      // Hive 3's vectorized joins fail on them.
      settings.put("hive.vectorized.complex.types.enabled", "false");
    }
    if (!server.filtersTimesExactly()) {
      settings.put(ORC_FILTER, "false");
    }
    settings.put(FILTER_CACHE, "0");
    if (filtersByKey) {
      askForBloomFilters(settings);
    } else {
      settings.put(SEMIJOIN, "false");
    }
    // No two edits join the same row, so Hive's check for that would only add a shuffle.
    settings.put("hive.merge.cardinality.check", "false");
    return settings;
  }

  /**
   * A bloom filter of the changed keys keeps the wide rows of other keys out of the shuffle. Hive's
   * own estimates rarely think it worth building.
   */
  private static void askForBloomFilters(Map<String, String> settings) {
    settings.put("hive.tez.bigtable.minsize.semijoin.reduction", "1");
    settings.put("hive.tez.dynamic.semijoin.reduction.threshold", "-1000000");
    settings.put(MULTICOLUMN, "false");
  }

  public static boolean isLockedOn(String setting, HiveServer server) {
    return Boolean.parseBoolean(server.setting(setting)) && server.isLocked(setting);
  }

  private static boolean cachesFilters(HiveServer server) {
    return server.number(FILTER_CACHE, 0) > 0 && server.isLocked(FILTER_CACHE);
  }
}
