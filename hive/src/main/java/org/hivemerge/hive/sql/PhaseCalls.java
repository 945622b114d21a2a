package org.hivemerge.hive.sql;

/** The calls of merge_phase. Each does its work while its statement compiles. */
public final class PhaseCalls {
  /** Called by each statement that writes a lasting table. */
  public static final String WRITE = "write";

  /** Called by a merge's write, to ask whether another has committed since the comparison. */
  public static final String CONCURRENT = "concurrent_writes";

  /** Called by the statement that prints the result. */
  public static final String REPORT = "report";

  public static final String FINISHED = "finished";
  public static final String FOUND = "found";

  static final String CLAIM = answers(WRITE, FINISHED);
  static final String HAS_CONCURRENT_WRITE = answers(CONCURRENT, FOUND);
  static final String ENDS_SCRIPT = answers(REPORT, FINISHED);

  private PhaseCalls() {}

  /** The statement that starts a script, or enters one of its phases. */
  public static String enter(String name) {
    return "SELECT merge_phase('" + name + "') AS progress";
  }

  /** One of the other calls, for a line that has nothing else to run. */
  public static String bare(String name) {
    return "SELECT " + answers(name, FINISHED);
  }

  private static String answers(String name, String answer) {
    return "merge_phase('" + name + "') = '" + answer + "'";
  }
}
