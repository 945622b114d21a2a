package org.hivemerge.hive.session;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.AuthorizationException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject.HivePrivObjectActionType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject.HivePrivilegeObjectType;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Asks for the user's rights where our code would otherwise act with the server's own. */
final class Rights {
  private static final List<HivePrivObjectActionType> CHANGES =
      Arrays.asList(
          HivePrivObjectActionType.INSERT,
          HivePrivObjectActionType.DELETE,
          HivePrivObjectActionType.UPDATE);

  private static final List<HivePrivilegeObject> NOTHING = Collections.emptyList();

  private Rights() {}

  /** The planner's messages name columns, so it needs the rights of DESCRIBE. */
  static void requireDescribe(SessionState session, Table table) throws HiveException {
    if (table.isTemporary() || !enforced(session)) {
      return;
    }
    if (session.isAuthorizationModeV2()) {
      TableName name = new TableName(table.getDbName(), table.getTableName());
      ask(session, HiveOperationType.DESCTABLE, whole(name), NOTHING, "DESCRIBE " + name);
      return;
    }
    try {
      session
          .getAuthorizer()
          .authorize(table, HiveOperation.DESCTABLE.getInputRequiredPrivileges(), null);
    } catch (AuthorizationException denied) {
      throw new HiveException(denied.getMessage(), denied);
    }
  }

  /**
   * Asks an authorization plugin whether the user may run such a statement on a table, if that
   * exists.
   */
  static void require(
      SessionState session, TableName table, HiveOperationType operation, String statement) {
    if (hasPlugin(session) && HiveTables.find(table) != null) {
      List<HivePrivilegeObject> written =
          operation == HiveOperationType.QUERY ? NOTHING : whole(table);
      try {
        ask(session, operation, whole(table), written, statement + table);
      } catch (HiveException denied) {
        throw new SessionException("use " + table, denied);
      }
    }
  }

  /** Asks whether the user may change a table's rows in any one way. */
  static void requireChange(SessionState session, TableName table) {
    if (!hasPlugin(session)) {
      return;
    }
    HiveException denied = null;
    for (HivePrivObjectActionType change : CHANGES) {
      try {
        ask(
            session,
            HiveOperationType.QUERY,
            NOTHING,
            changed(table, change),
            "MERGE INTO " + table);
        return;
      } catch (HiveException e) {
        denied = denied == null ? e : denied;
      }
    }
    throw new SessionException("write " + table, Objects.requireNonNull(denied));
  }

  /**
   * Asks whether a plugin that does not know temporary tables would let the user make and use one.
   * Returns its reason if not.
   */
  static @Nullable String denialOfUse(SessionState session, TableName table) {
    if (!hasPlugin(session)) {
      return null;
    }
    List<HivePrivilegeObject> whole = whole(table);
    String command = "CREATE TEMPORARY TABLE " + table;
    try {
      ask(
          session,
          HiveOperationType.QUERY,
          whole,
          changed(table, HivePrivObjectActionType.INSERT),
          command);
      ask(session, HiveOperationType.CREATETABLE, NOTHING, whole, command);
      ask(session, HiveOperationType.ALTERTABLE_ADDCOLS, whole, whole, command);
      return null;
    } catch (HiveAccessControlException denied) {
      return String.valueOf(denied.getMessage());
    } catch (HiveException noSuchTable) {
      // SQL-standard authorization goes by a table's grants, and gives them to its creator.
      return null;
    }
  }

  /** Tells whether any table can have a mask or a row filter. */
  static boolean canMask(SessionState session) {
    HiveAuthorizer authorizer = session.getAuthorizerV2();
    return authorizer != null && authorizer.needTransform();
  }

  /** What the authorizer would do to a query of all the table's columns. */
  static List<Mask> masks(SessionState session, Table table) {
    TableName name = new TableName(table.getDbName(), table.getTableName());
    List<String> columns =
        table.getAllCols().stream().map(FieldSchema::getName).collect(Collectors.toList());
    List<HivePrivilegeObject> asked = new ArrayList<>();
    asked.add(new HivePrivilegeObject(name.database(), name.table(), columns));
    List<HivePrivilegeObject> rewritten;
    try {
      rewritten =
          session
              .getAuthorizerV2()
              .applyRowFilterAndColumnMasking(context(session, "SELECT * FROM " + name), asked);
    } catch (SemanticException e) {
      throw new SessionException("ask for the masks of " + name, e);
    }
    List<Mask> masks = new ArrayList<>();
    for (HivePrivilegeObject object : rewritten == null ? NOTHING : rewritten) {
      if (object.getRowFilterExpression() != null) {
        masks.add(new Mask(name, null));
      }
      List<String> shown = object.getCellValueTransformers();
      for (int i = 0; shown != null && i < shown.size(); i++) {
        if (!shown.get(i).equals(object.getColumns().get(i))) {
          masks.add(new Mask(name, object.getColumns().get(i)));
        }
      }
    }
    return masks;
  }

  /** A ledger needs the rights of INSERT OVERWRITE DIRECTORY, which only plugins restrict. */
  static void requireWrite(SessionState session, Path folder) throws HiveException {
    if (hasPlugin(session)) {
      HivePrivilegeObject written =
          new HivePrivilegeObject(HivePrivilegeObjectType.DFS_URI, null, folder.toString());
      ask(
          session,
          HiveOperationType.QUERY,
          NOTHING,
          Collections.singletonList(written),
          "INSERT OVERWRITE DIRECTORY " + Sql.text(folder.toString()));
    }
  }

  private static void ask(
      SessionState session,
      HiveOperationType operation,
      List<HivePrivilegeObject> read,
      List<HivePrivilegeObject> written,
      String command)
      throws HiveException {
    session.getAuthorizerV2().checkPrivileges(operation, read, written, context(session, command));
  }

  private static List<HivePrivilegeObject> whole(TableName table) {
    return changed(table, HivePrivObjectActionType.OTHER);
  }

  private static List<HivePrivilegeObject> changed(
      TableName table, HivePrivObjectActionType change) {
    return Collections.singletonList(
        new HivePrivilegeObject(
            HivePrivilegeObjectType.TABLE_OR_VIEW, table.database(), table.table(), change));
  }

  private static boolean hasPlugin(SessionState session) {
    return enforced(session) && session.isAuthorizationModeV2();
  }

  private static boolean enforced(SessionState session) {
    // Read by name, because Hive 4 renamed many of the constants.
    return session.getConf().getBoolean("hive.security.authorization.enabled", false);
  }

  private static HiveAuthzContext context(SessionState session, String command) {
    HiveAuthzContext.Builder context = new HiveAuthzContext.Builder();
    context.setUserIpAddress(session.getUserIpAddress());
    context.setForwardedAddresses(session.getForwardedAddresses());
    context.setCommandString(command);
    return context.build();
  }
}
