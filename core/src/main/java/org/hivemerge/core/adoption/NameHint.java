package org.hivemerge.core.adoption;

import java.util.regex.Pattern;
import org.hivemerge.core.schema.Column;

/** What a column's name suggests, by the words between its underscores. */
enum NameHint {
  END(
      has(
          "(valid|eff|effective)?(to|end|until|till|thru|through|exp|expiry|expire[sd]?|expiration)"
              + "(date|dt|time|ts)?")),
  /** An end's name may have these words too, as in effective_to. */
  START(
      has(
          "(valid|eff|effective)?(from|since|start|strt|begin|beg|eff|effective)(date|dt|time|ts)?")),
  /** No other word may occur, because current_tier is no flag. */
  FLAG(
      "((is|row|rec|record|version|scd|dw|etl)?_?)*(current|curr|cur|crnt|latest|active)"
          + "(_?(flag|flg|ind|indicator|yn|row|rec|record|version))*"),
  ID(has("sk|skey|sid|wid|pk|surrogate|\\w*key|\\w*id")),
  SURROGATE(has("sk|skey|surrogate|(row|version|dim)_?(id|key)")),
  HASH(has("\\w*hash\\w*|checksum|crc(32)?|md5|sha\\d*|digest")),
  CREATION(has("(creat|insert)\\w*|ins")),
  CHANGE(has("(last)?(updat|modif|chang)\\w*|upd|written")),
  LOAD(has("(load|ingest|process|batch)\\w*|etl|dw|dwh|audit|run|job")),
  WRITER(has("by|user|batch(id)?|run(id)?|job(id)?|load_?id")),
  /** Words that no business uses for its own data. */
  WAREHOUSE(has("etl|dw|dwh|ingest\\w*|loaded|load_(ts|time|timestamp|date|dt|id)|batch_id"));

  private final Pattern pattern;

  NameHint(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  boolean fits(Column column) {
    return pattern.matcher(column.name().replaceAll("\\W", "_")).matches();
  }

  /** Tells whether the name says that the column records how a row was written. */
  static boolean isAudit(Column column) {
    return CREATION.fits(column) || CHANGE.fits(column) || LOAD.fits(column);
  }

  private static String has(String word) {
    return "(.*_)?(" + word + ")(_.*)?";
  }
}
