package org.hivemerge.hive.sql;

import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/**
 * The one check that a script or a written plan, and the installed functions, came with this jar.
 * docs/internals/developing.md says when to raise the number.
 */
public final class ScriptVersion {
  private static final int NUMBER = 2;
  private static final String PREFIX = "version ";

  /** The line with which a script begins. It also ends whatever an earlier one has left undone. */
  public static final String FIRST_LINE = "SET hivevar:hive_merge.phase=" + PREFIX + NUMBER;

  /** The install scripts create it last. A look at each permanent function would fetch the jar. */
  static final String NEWEST_FUNCTION = "merge_describe";

  private ScriptVersion() {}

  /** Takes the value of the script's first line. */
  public static void require(String announced, boolean isWrittenPlan, HiveServer server) {
    String what = isWrittenPlan ? "This written plan" : "This script";
    int number =
        announced.matches(PREFIX + "\\d{1,9}")
            ? Integer.parseInt(announced.substring(PREFIX.length()))
            : 0;
    if (number > NUMBER) {
      throw refusal(
          what
              + " is of a later release than the jar. Replace the jar, and install its functions.");
    }
    if (number < NUMBER) {
      throw refusal(
          what
              + " is of an earlier release than the jar. "
              + (isWrittenPlan
                  ? "Write it anew with hive-merge plan."
                  : "Replace all scripts by those that came with the jar."));
    }
    if (!server.hasFunction(NEWEST_FUNCTION)) {
      throw refusal(
          "The installed functions are of an earlier release than the jar. Run the install.hql or install-permanent.hql that came with the jar.");
    }
  }

  private static Refusal refusal(String reason) {
    return Refusal.of(ErrorCode.MERGE_RELEASE_MISMATCH, reason);
  }
}
