package org.hivemerge.cli;

import java.util.Map;

/** What a command has found out about one table. */
final class Answer {
  /** The brief value that says why a table is not done. */
  public static final String MESSAGE = "message";

  public final int exitCode;

  /** One word, such as done. */
  public final String state;

  public final String text;
  public final Map<String, ?> fields;

  /** The few values for the table's line among those of other tables. */
  public final Map<String, ?> brief;

  /** What to print of the table before those lines, or the empty text. */
  public final String details;

  public Answer(
      int exitCode,
      String state,
      String text,
      Map<String, ?> fields,
      Map<String, ?> brief,
      String details) {
    this.exitCode = exitCode;
    this.state = state;
    this.text = text;
    this.fields = fields;
    this.brief = brief;
    this.details = details;
  }
}
