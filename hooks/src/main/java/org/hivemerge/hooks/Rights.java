package org.hivemerge.hooks;

import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.AuthorizationException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject.HivePrivilegeObjectType;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.plan.Sql;
import org.hivemerge.core.schema.TableName;

/** Asks for the user's rights where our code would otherwise act with the server's own. */
public final class Rights {
  private Rights() {}

  /** The planner's messages name columns, so it needs the rights of DESCRIBE. */
  public static void requireDescribe(SessionState session, Table table) throws HiveException {
    if (table.isTemporary() || !enforced(session)) {
      return;
    }
    if (session.isAuthorizationModeV2()) {
      HivePrivilegeObject described =
          new HivePrivilegeObject(
              HivePrivilegeObjectType.TABLE_OR_VIEW, table.getDbName(), table.getTableName());
      session
          .getAuthorizerV2()
          .checkPrivileges(
              HiveOperationType.DESCTABLE,
              Collections.singletonList(described),
              Collections.emptyList(),
              context(session, "DESCRIBE " + table.getDbName() + "." + table.getTableName()));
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
  public static void require(
      SessionState session, TableName table, HiveOperationType operation, String statement) {
    if (enforced(session) && session.isAuthorizationModeV2() && Tables.find(table) != null) {
      List<HivePrivilegeObject> objects =
          Collections.singletonList(
              new HivePrivilegeObject(
                  HivePrivilegeObjectType.TABLE_OR_VIEW, table.database(), table.table()));
      try {
        session
            .getAuthorizerV2()
            .checkPrivileges(
                operation,
                objects,
                operation == HiveOperationType.QUERY ? Collections.emptyList() : objects,
                context(session, statement + table));
      } catch (HiveException denied) {
        throw new SessionException("use " + table, denied);
      }
    }
  }

  /** A ledger needs the rights of INSERT OVERWRITE DIRECTORY, which only plugins restrict. */
  static void requireWrite(SessionState session, Path folder) throws HiveException {
    if (enforced(session) && session.isAuthorizationModeV2()) {
      HivePrivilegeObject written =
          new HivePrivilegeObject(HivePrivilegeObjectType.DFS_URI, null, folder.toString());
      session
          .getAuthorizerV2()
          .checkPrivileges(
              HiveOperationType.QUERY,
              Collections.emptyList(),
              Collections.singletonList(written),
              context(session, "INSERT OVERWRITE DIRECTORY " + Sql.text(folder.toString())));
    }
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
