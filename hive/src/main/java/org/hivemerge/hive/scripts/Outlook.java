package org.hivemerge.hive.scripts;

import org.hivemerge.core.text.Form;
import org.hivemerge.hive.sql.RunValues;

/**
 * What a script's next lines will do, for a client that reports it. Each phase puts it into a
 * variable.
 */
public final class Outlook {
  static final String NOTE = "outlook";
  public static final String VARIABLE = "hivevar:hive_merge." + NOTE;

  static final String SKIPPED = "skipped";
  static final String ROWS = "rows";
  static final String COLUMNS = "columns";

  private final Form fields;

  /** Takes the variable's value. */
  public Outlook(String text) {
    fields = new Form(text);
  }

  /** Tells whether the ledger has had the merge skipped. */
  public boolean isSkipped() {
    return fields.has(SKIPPED);
  }

  /** Takes a statement as the script spells it, as does the next one. */
  public boolean writesTarget(String line) {
    return line.equals(RunValues.variable(fields.get(ROWS)));
  }

  public boolean altersTarget(String line) {
    return line.equals(RunValues.variable(fields.get(COLUMNS)));
  }
}
