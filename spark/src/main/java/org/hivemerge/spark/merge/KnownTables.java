package org.hivemerge.spark.merge;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.metastore.Metastore;
import org.hivemerge.spark.metastore.PartitionName;
import org.hivemerge.spark.settings.Settings;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * The tables of one merge. The driver asks the metastore once for each, and its answers go with the
 * tasks, which then make the same {@link Merge}.
 */
final class KnownTables implements Catalog, Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern FIRST_NAME =
      Pattern.compile("`([^`]*\\.[^`]*)`.*|([^.]*).*", Pattern.DOTALL);

  /** Spark reads these functions without parentheses as columns, until it finds none. */
  private static final String BARE_FUNCTIONS = "current_(date|timestamp|user)";

  private final transient @Nullable Settings settings;
  private final HashMap<TableName, @Nullable TableSchema> schemas = new HashMap<>();
  private final HashMap<String, TreeSet<String>> predicates = new HashMap<>();

  KnownTables(Settings settings) {
    this.settings = settings;
  }

  /** For the source, which is in no metastore. */
  void add(TableSchema table) {
    schemas.put(table.name(), table);
  }

  @Override
  public @Nullable TableSchema find(TableName name) {
    if (!schemas.containsKey(name)) {
      schemas.put(name, metastore().tables().schemaOf(name).orElse(null));
    }
    return schemas.get(name);
  }

  /** Empty if there is no such table. */
  Map<String, String> properties(TableName name) {
    TableSchema table = find(name);
    return table == null ? Collections.emptyMap() : table.properties();
  }

  /** All that a scan or a write needs of a table, as it is now. */
  HiveTable describe(TableName name) {
    return metastore()
        .tables()
        .find(name)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.MERGE_CONFLICT,
                    name + " was dropped during the merge, and nothing was written."));
  }

  @Override
  public Set<String> columnsOf(String predicate) {
    return predicates.computeIfAbsent(predicate, KnownTables::parse);
  }

  /** Spark goes by file rights alone. */
  @Override
  public List<Mask> masks(TableName name) {
    return Collections.emptyList();
  }

  @Override
  public List<List<String>> partitions(TableName name) {
    return metastore().partitions().names(describe(name)).stream()
        .map(PartitionName::values)
        .collect(Collectors.toList());
  }

  @Override
  public String nullPartition() {
    return PartitionName.DEFAULT;
  }

  @Override
  public boolean holdsName(TableName name) {
    return name.table().length() <= Lease.LONGEST_LOCK_NAME;
  }

  private Metastore metastore() {
    return Objects.requireNonNull(settings, "Only the driver asks the metastore").metastore();
  }

  private static TreeSet<String> parse(String predicate) {
    ParserInterface parser = SparkSession.active().sessionState().sqlParser();
    Expression tree;
    try {
      // The first alone would take an alias, and the second alone "a) OR (b".
      parser.parseExpression(predicate);
      tree = parser.parseExpression("(" + predicate + ")");
    } catch (ParseException e) {
      throw new IllegalArgumentException("Spark cannot parse it", e);
    }
    TreeSet<String> columns = new TreeSet<>();
    tree.foreach(
        node -> {
          if (node instanceof PlanExpression || node instanceof WindowExpression) {
            throw new IllegalArgumentException("a subquery or a window belongs in the DataFrame");
          }
          Matcher name =
              FIRST_NAME.matcher(
                  node instanceof UnresolvedAttribute
                      ? ((UnresolvedAttribute) node).name().toLowerCase(Locale.ROOT)
                      : "");
          if (node instanceof UnresolvedAttribute && name.matches()) {
            columns.add(name.group(name.group(1) == null ? 2 : 1));
          }
          return BoxedUnit.UNIT;
        });
    columns.removeIf(name -> name.matches(BARE_FUNCTIONS));
    return columns;
  }
}
