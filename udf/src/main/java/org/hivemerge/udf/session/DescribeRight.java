package org.hivemerge.udf.session;

import java.util.Collections;
import org.apache.hadoop.hive.ql.metadata.AuthorizationException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject.HivePrivilegeObjectType;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Asks for the rights of DESCRIBE. The planner reads schemas with the server's own access, and its
 * messages name columns.
 */
final class DescribeRight {
  private DescribeRight() {}

  static void require(SessionState session, Table table) throws HiveException {
    // Read by name, because Hive 4 renamed many of the constants.
    if (table.isTemporary()
        || !session.getConf().getBoolean("hive.security.authorization.enabled", false)) {
      return;
    }
    if (session.isAuthorizationModeV2()) {
      askPlugin(session, table);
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

  private static void askPlugin(SessionState session, Table table) throws HiveException {
    HiveAuthzContext.Builder context = new HiveAuthzContext.Builder();
    context.setUserIpAddress(session.getUserIpAddress());
    context.setForwardedAddresses(session.getForwardedAddresses());
    context.setCommandString("DESCRIBE " + table.getDbName() + "." + table.getTableName());
    HivePrivilegeObject described =
        new HivePrivilegeObject(
            HivePrivilegeObjectType.TABLE_OR_VIEW, table.getDbName(), table.getTableName());
    session
        .getAuthorizerV2()
        .checkPrivileges(
            HiveOperationType.DESCTABLE,
            Collections.singletonList(described),
            Collections.emptyList(),
            context.build());
  }
}
