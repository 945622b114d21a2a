package org.hivemerge.hive.session;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.PrincipalPrivilegeSet;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.CreateTableAutomaticGrant;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.hive.sql.WorkTables;

/** The temporary tables that any script has made in a session. */
public final class SessionWorkTables {
  private SessionWorkTables() {}

  /**
   * Gives the user the grants that any new table's creator gets. Hive 3 forgets them in CREATE
   * TEMPORARY TABLE ... AS, and its authorization then fails on each read.
   */
  public static void grantToCreator(SessionState session) {
    CreateTableAutomaticGrant grants = session.getCreateTableGrants();
    for (Table table : workTables(session)) {
      if (grants != null && !table.getTTable().isSetPrivileges()) {
        table
            .getTTable()
            .setPrivileges(
                new PrincipalPrivilegeSet(
                    grants.getUserGrants(), grants.getGroupGrants(), grants.getRoleGrants()));
      }
    }
  }

  public static void dropAll(SessionState session) {
    for (Table table : workTables(session)) {
      // Purged, so that no copy of the rows lingers in the trash.
      HiveTables.run(
          "drop " + table.getTableName(),
          hive -> hive.dropTable(table.getDbName(), table.getTableName(), true, true, true));
    }
  }

  private static List<Table> workTables(SessionState session) {
    return session.getTempTables().values().stream()
        .flatMap(ofOneDatabase -> ofOneDatabase.values().stream())
        .filter(table -> WorkTables.isWorkTable(table.getTableName()))
        .collect(Collectors.toList());
  }
}
