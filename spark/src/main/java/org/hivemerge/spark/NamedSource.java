package org.hivemerge.spark;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.values.SparkNames;
import org.jspecify.annotations.Nullable;

/** Finds the table or view that the argument source names. */
final class NamedSource {

  private final SparkSession spark;
  private final String text;
  private final List<String> parts;

  NamedSource(SparkSession spark, String text) {
    this.spark = spark;
    this.text = GivenOptions.unquoted(text);
    parts = Names.parts(Option.SOURCE, this.text);
  }

  /** The Python package hands a DataFrame over as a view, whose name means nothing. */
  boolean isHandedOver() {
    return text.matches("hive_merge_rows_\\p{XDigit}{32}");
  }

  /**
   * The name of a table that Spark would read through the metastore and its files, or does not
   * know.
   */
  Optional<TableName> inHiveAlone() {
    TableName name = name();
    boolean isOfHive =
        NamedTable.isOurs(catalog())
            || (catalog().equals(NamedTable.SESSION_CATALOG)
                && (!spark.sessionState().catalog().databaseExists(name.database())
                    || !existsInSpark(name)
                    || isTransactionalInSpark(name)));
    return !isTemporaryView() && isOfHive ? Optional.of(name) : Optional.empty();
  }

  Source find(@Nullable NamedTable transactionalTarget, Map<String, String> connection) {
    String table = parts.get(parts.size() - 1);
    if (isTemporaryView()) {
      return Source.named(
          isHandedOver() ? TableName.UNNAMED : new TableName("", table), tableOfSpark(parts));
    }
    String catalog = catalog();
    TableName name = name();
    boolean isOurs = NamedTable.isOurs(catalog);
    if (!isOurs && !catalog.equals(NamedTable.SESSION_CATALOG)) {
      return Source.named(
          new TableName(catalog + "." + name.database(), table), tableOfSpark(parts));
    }
    NamedTable near = transactionalTarget;
    if (isOurs && (parts.size() == 3 || near == null)) {
      near = new NamedTable(Option.SOURCE.label(), catalog + "." + name, Collections.emptyMap());
    } else if (near == null && isTransactionalInSpark(name)) {
      near = new NamedTable(Option.SOURCE.label(), name.toString(), connection);
    }
    // Spark's own catalog would read such a table's files without regard to its transactions.
    if (near != null && parts.size() <= 3 && near.isTransactional(name)) {
      return Source.named(name, near.rowsOf(name));
    }
    return Source.named(
        near == null ? new TableName(catalog + "." + name.database(), table) : name,
        tableOfSpark(
            parts.size() > 2
                ? parts
                : Arrays.asList(NamedTable.SESSION_CATALOG, name.database(), table)));
  }

  private boolean isTemporaryView() {
    return parts.size() <= 2
        && spark
            .sessionState()
            .catalog()
            .isTempView(
                new TableIdentifier(
                    parts.get(parts.size() - 1),
                    scala.Option.apply(parts.size() == 2 ? parts.get(0) : null)));
  }

  private String catalog() {
    return parts.size() > 2 ? parts.get(0) : spark.catalog().currentCatalog();
  }

  private TableName name() {
    int last = parts.size() - 1;
    return new TableName(
        last == 0
            ? spark.catalog().currentDatabase()
            : String.join(".", parts.subList(last > 1 ? 1 : 0, last)),
        parts.get(last));
  }

  private boolean existsInSpark(TableName name) {
    return spark
        .sessionState()
        .catalog()
        .tableExists(new TableIdentifier(name.table(), scala.Option.apply(name.database())));
  }

  /** A target that is not transactional may have no metastore that this jar could ask. */
  private boolean isTransactionalInSpark(TableName name) {
    TableIdentifier table = new TableIdentifier(name.table(), scala.Option.apply(name.database()));
    SessionCatalog tables = spark.sessionState().catalog();
    return existsInSpark(name)
        && tables
            .getTempViewOrPermanentTableMetadata(table)
            .properties()
            .get("transactional")
            .exists("true"::equalsIgnoreCase);
  }

  private Dataset<Row> tableOfSpark(List<String> name) {
    try {
      return spark.table(name.stream().map(SparkNames::quoted).collect(Collectors.joining(".")));
    } catch (Exception e) {
      if (!(e instanceof AnalysisException)) {
        throw e;
      }
      throw Option.SOURCE.refuse(
          "is "
              + Messages.quote(text)
              + ", but Spark cannot read it: "
              + ((AnalysisException) e).message().split("\n", 2)[0]);
    }
  }
}
