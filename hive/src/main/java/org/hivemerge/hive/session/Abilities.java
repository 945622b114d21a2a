package org.hivemerge.hive.session;

import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * What this Hive can do. Its version would not tell: vendors' builds say 3.1, and behave like 4.
 */
public final class Abilities {
  private static final String HIVE = "org.apache.hadoop.hive.ql.";

  private Abilities() {}

  /** Either answer gives the same rows. An earlier MERGE is only planned more warily. */
  public static boolean optimizesMerge() {
    return has(HIVE + "parse.RewriteSemanticAnalyzer") && has(HIVE + "ddl.DDLTask");
  }

  /** Tells whether ADD COLUMNS takes a write id, and so looks like a write. */
  public static boolean countsAlterAsWrite() {
    return has(HIVE + "ddl.DDLDesc$DDLDescWithWriteId");
  }

  public static boolean authorizesTemporaryTables() {
    return !has(HIVE + "security.authorization.command.CommandAuthorizerV2");
  }

  /** That class came to ORC after the nanoseconds in its statistics. */
  static boolean filtersTimesExactly() {
    return has("org.apache.orc.filter.BatchFilter");
  }

  /** That class has replaced the cast that narrows them. */
  static boolean printsDecimalsWhole() {
    return has(HIVE + "udf.generic.GenericUDFToString");
  }

  private static boolean has(String className) {
    return SessionState.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }
}
