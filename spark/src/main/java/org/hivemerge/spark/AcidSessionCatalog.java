package org.hivemerge.spark;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.Api;
import org.hivemerge.spark.acid.table.Definitions;
import org.hivemerge.spark.acid.write.BucketFunction;

/** For spark_catalog: transactional tables work under their plain names, and others as before. */
@Api
public final class AcidSessionCatalog extends DelegatingCatalogExtension {
  private final AcidCatalog acid = new AcidCatalog();

  public AcidSessionCatalog() {}

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    acid.initialize(name, options);
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    Optional<Table> transactional = acid.loadIfTransactional(table);
    return transactional.isPresent() ? transactional.get() : super.loadTable(table);
  }

  @Override
  public Table loadTable(Identifier table, Set<TableWritePrivilege> writes)
      throws NoSuchTableException {
    return isTransactional(table) ? acid.loadTable(table, writes) : super.loadTable(table);
  }

  @Override
  public void invalidateTable(Identifier table) {
    acid.invalidateTable(table);
    super.invalidateTable(table);
  }

  @Override
  public Table loadTable(Identifier table, String version) throws NoSuchTableException {
    return isTransactional(table)
        ? acid.loadTable(table, version)
        : super.loadTable(table, version);
  }

  @Override
  public Table loadTable(Identifier table, long timestamp) throws NoSuchTableException {
    return isTransactional(table)
        ? acid.loadTable(table, timestamp)
        : super.loadTable(table, timestamp);
  }

  @Override
  public boolean tableExists(Identifier table) {
    return isTransactional(table) || super.tableExists(table);
  }

  @Override
  public Table createTable(
      Identifier table, Column[] columns, Transform[] layout, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return Definitions.isOurs(properties.getOrDefault(PROP_PROVIDER, ""))
        ? acid.createTable(table, columns, layout, properties)
        : super.createTable(table, columns, layout, properties);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    return isTransactional(table)
        ? acid.alterTable(table, changes)
        : super.alterTable(table, changes);
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    if (isTransactional(from)) {
      acid.renameTable(from, to);
    } else {
      super.renameTable(from, to);
    }
  }

  @Override
  public boolean dropTable(Identifier table) {
    return isTransactional(table) ? acid.dropTable(table) : super.dropTable(table);
  }

  @Override
  public boolean purgeTable(Identifier table) {
    return isTransactional(table) ? acid.purgeTable(table) : super.purgeTable(table);
  }

  @Override
  public UnboundFunction loadFunction(Identifier function) throws NoSuchFunctionException {
    return function.name().equals(BucketFunction.NAME)
        ? acid.loadFunction(function)
        : super.loadFunction(function);
  }

  /**
   * Spark would drop such a table before it runs the query, unless it deals with the inner catalog.
   */
  static LogicalPlan replacingInStages(LogicalPlan plan) {
    if (!(plan instanceof ReplaceTable || plan instanceof ReplaceTableAsSelect)
        || !(plan.productElement(0) instanceof ResolvedIdentifier)) {
      return plan;
    }
    ResolvedIdentifier name = (ResolvedIdentifier) plan.productElement(0);
    if (!(name.catalog() instanceof AcidSessionCatalog
        && ((AcidSessionCatalog) name.catalog()).isTransactional(name.identifier()))) {
      return plan;
    }
    return withFirst(plan, withFirst(name, ((AcidSessionCatalog) name.catalog()).acid));
  }

  private static LogicalPlan withFirst(LogicalPlan node, Object first) {
    Object[] parts = new Object[node.productArity()];
    Arrays.setAll(parts, i -> i == 0 ? first : node.productElement(i));
    return node.makeCopy(parts);
  }

  private boolean isTransactional(Identifier table) {
    return acid.loadIfTransactional(table).isPresent();
  }
}
