package org.hivemerge.hive.session;

import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.metadata.CheckConstraint;
import org.apache.hadoop.hive.ql.metadata.NotNullConstraint;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.hive.sql.HiveServer;
import org.jspecify.annotations.Nullable;

/**
 * A session's settings, and what its Hive can do and knows of a table's files. The classes that it
 * has tell what it can do, and its version would not: vendors' builds say 3.1, and behave like 4.
 */
public final class SessionServer implements HiveServer {
  private static final String HIVE = "org.apache.hadoop.hive.ql.";

  static final boolean ALTER_IS_WRITE = has(HIVE + "ddl.DDLDesc$DDLDescWithWriteId");

  private final SessionState session;

  public SessionServer(SessionState session) {
    this.session = session;
  }

  @Override
  public boolean checksConstraintsTooEarly(TableName name) {
    return !optimizesMerge()
        && HiveTables.ask(
            "describe " + name,
            hive -> {
              NotNullConstraint notNull =
                  hive.getEnabledNotNullConstraints(name.database(), name.table());
              CheckConstraint check =
                  hive.getEnabledCheckConstraints(name.database(), name.table());
              return (notNull != null && !notNull.getNotNullConstraints().isEmpty())
                  || (check != null && !check.getCheckConstraints().isEmpty());
            });
  }

  @Override
  public void requireRewritable(TableName name) {
    Table table = Objects.requireNonNull(HiveTables.find(name));
    HiveTables.run(
        "look at the files of " + name,
        hive -> {
          OtherSpellings.requireNone(session, name, table);
          new RenamedColumns(session.getConf(), name, table).requireNone();
        });
  }

  @Override
  public void dropStale(TableName memory) {
    StaleMemory.drop(memory, session);
  }

  @Override
  public List<TableName> leftOver(TableSchema table) {
    SessionCatalog catalog = new SessionCatalog(session);
    List<TableName> found =
        new SideTableNames(catalog, table).leftOver(catalog.tablesIn(table.name().database()));
    found.removeIf(side -> !catalog.mayDescribe(side));
    return found;
  }

  @Override
  public boolean countsAlterAsWrite() {
    return ALTER_IS_WRITE;
  }

  @Override
  public @Nullable String setting(String name) {
    return session.getConf().getRaw(name);
  }

  @Override
  public boolean isLocked(String setting) {
    return SessionSettings.isLocked(session.getConf(), setting);
  }

  @Override
  public boolean optimizesMerge() {
    return has(HIVE + "parse.RewriteSemanticAnalyzer") && has(HIVE + "ddl.DDLTask");
  }

  @Override
  public boolean filtersTimesExactly() {
    // That class came to ORC after the nanoseconds in its statistics.
    return has("org.apache.orc.filter.BatchFilter");
  }

  @Override
  public boolean printsDecimalsWhole() {
    // That class has replaced the cast that narrows them.
    return has(HIVE + "udf.generic.GenericUDFToString");
  }

  @Override
  public boolean hasFunction(String name) {
    try {
      return FunctionRegistry.getFunctionInfo(name) != null;
    } catch (SemanticException unusable) {
      return false;
    }
  }

  @Override
  public long bytes(TableName name, long limit) {
    Table table = HiveTables.find(name);
    return table == null || table.getPath() == null
        ? 0
        : new FolderSize(session.getConf()).of(table.getPath(), limit);
  }

  @Override
  public boolean isExternalOrc(TableName name) {
    Table table = HiveTables.find(name);
    return table != null
        && table.getTableType() == TableType.EXTERNAL_TABLE
        && OrcInputFormat.class.getName().equals(table.getSd().getInputFormat());
  }

  static boolean authorizesTemporaryTables() {
    return !has(HIVE + "security.authorization.command.CommandAuthorizerV2");
  }

  private static boolean has(String className) {
    return SessionState.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }
}
