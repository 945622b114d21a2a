package org.hivemerge.hive.client;

import org.hivemerge.core.text.Form;

/**
 * What a script's next lines will do, for a client that reports it. Each phase puts it into a
 * variable.
 */
public final class Outlook {
  public static final String NOTE = "outlook";
  static final String VARIABLE = "hivevar:hive_merge." + NOTE;

  public static final String SKIPPED = "skipped";
  public static final String ROWS = "rows";
  public static final String COLUMNS = "columns";

  private final Form fields;

  /** Takes the variable's value. */
  Outlook(String text) {
    fields = new Form(text);
  }

  /** Tells whether the ledger has had the merge skipped. */
  boolean isSkipped() {
    return fields.has(SKIPPED);
  }

  /** Takes a statement as the script spells it, as does the next one. */
  boolean writesTarget(String line) {
    return line.equals(line(fields.get(ROWS)));
  }

  boolean altersTarget(String line) {
    return line.equals(line(fields.get(COLUMNS)));
  }

  /** The line of a script that runs the statement of this name. */
  public static String line(String name) {
    return "${hivevar:hive_merge." + name + "}";
  }
}
