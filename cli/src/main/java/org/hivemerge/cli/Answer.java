package org.hivemerge.cli;

import java.util.Map;

/** What a command has found out about one table. */
final class Answer {
  /** The brief value that says why a table is not done. */
  static final String MESSAGE = "message";

  final int exitCode;

  /** One word, such as done. */
  final String state;

  final String text;
  final Map<String, ?> fields;

  /** The few values for the table's line among those of other tables. */
  final Map<String, ?> brief;

  /** What to print of the table before those lines, or the empty text. */
  final String details;

  Answer(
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
