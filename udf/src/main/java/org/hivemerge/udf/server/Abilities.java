package org.hivemerge.udf.server;

import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * What this Hive can do. Its version would not tell: vendors' builds say 3.1, and behave like 4.
 */
public final class Abilities {
  private static final String HIVE = "org.apache.hadoop.hive.ql.";

  private Abilities() {}

  /** Either answer gives the same rows. An earlier MERGE is only planned more warily. */
  public static boolean optimizesMerge() {
    return has("parse.RewriteSemanticAnalyzer") && has("ddl.DDLTask");
  }

  /** Tells whether ADD COLUMNS takes a write id, and so looks like a write. */
  public static boolean countsAlterAsWrite() {
    return has("ddl.DDLDesc$DDLDescWithWriteId");
  }

  public static boolean authorizesTemporaryTables() {
    return !has("security.authorization.command.CommandAuthorizerV2");
  }

  private static boolean has(String hiveClass) {
    return SessionState.class.getResource("/" + (HIVE + hiveClass).replace('.', '/') + ".class")
        != null;
  }
}
