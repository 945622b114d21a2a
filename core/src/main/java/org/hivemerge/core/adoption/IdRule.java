package org.hivemerge.core.adoption;

import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;

/** Finds the column that numbers the rows. If it were merely ignored, new rows would get NULL. */
final class IdRule {
  private final Proposal proposal;
  private final SurveyedValues values;
  private final Map<String, String> defaults;

  IdRule(Proposal proposal, SurveyedValues values, Map<String, String> defaults) {
    this.proposal = proposal;
    this.values = values;
    this.defaults = defaults;
  }

  void find() {
    String given = proposal.options().text(Option.VERSION_ID);
    if (given != null) {
      SurveyedValues ids = values.of(Lookup.column(proposal.target, Option.VERSION_ID, given));
      if (ids.distinct() < ids.filled()) {
        throw proposal.contradicted(
            Option.VERSION_ID,
            "rows of " + proposal.target + " share values of that column",
            "Make them unique, or list the column in " + Option.IGNORE + " instead");
      }
    }
    if (proposal.isGiven(Option.VERSION_ID)) {
      return;
    }
    warnOfIgnoredIds();
    List<Column> candidates = proposal.unexplained(this::mayBeId);
    if (candidates.stream().anyMatch(this::isId)) {
      candidates.removeIf(column -> !isId(column));
    }
    if (candidates.isEmpty()) {
      return;
    }
    Column id = candidates.get(0);
    if (candidates.size() > 1) {
      throw proposal.ask(
          Option.VERSION_ID,
          "each of " + Messages.list(candidates) + " could number the rows of " + proposal.target,
          "Name one in it, or set it to none");
    }
    if (!isId(id)) {
      throw proposal.ask(
          Option.VERSION_ID,
          id + " may number the rows of " + proposal.target + ", but " + doubt(id),
          (isBigint(id) ? "Name it there" : "Make it a BIGINT")
              + ", or set the option to none to leave "
              + id
              + " to its DEFAULT or NULL in new rows");
    }
    proposal.add(
        Option.VERSION_ID, id, "It is a BIGINT that the source lacks, and no two rows share it.");
  }

  private void warnOfIgnoredIds() {
    for (Column column : proposal.target.columns()) {
      if (proposal.options().list(Option.IGNORE).contains(column.name())
          && NameHint.SURROGATE.fits(column)
          && proposal.source.column(column.name()) == null
          && !defaults.containsKey(column.name())) {
        proposal.remark(
            String.format(
                "New rows get NULL in %s, because %s lists it. If it is their id, move it to %s.",
                column, Option.IGNORE, Option.VERSION_ID));
      }
    }
  }

  /** Hashes are unique too, and the ids of other tables repeat. */
  private boolean mayBeId(Column column) {
    SurveyedValues ids = values.of(column);
    Kind kind = column.type().kind();
    boolean named = NameHint.ID.fits(column) || NameHint.SURROGATE.fits(column);
    if ((kind != Kind.INTEGER && kind != Kind.DECIMAL && kind != Kind.TEXT)
        || NameHint.HASH.fits(column)
        || (NameHint.isAudit(column) && !isNamedId(column))
        || defaults.getOrDefault(column.name(), "").matches("(?is).*(surrogate_key|uuid).*")) {
      return false;
    }
    return named
        ? 2 * ids.distinct() > ids.filled() || ids.rows() == 0 || NameHint.SURROGATE.fits(column)
        : isBigint(column) && ids.rows() > 1 && ids.distinct() == ids.rows();
  }

  /** A name such as dw_customer_key, and unlike etl_batch_id. */
  private static boolean isNamedId(Column column) {
    return !NameHint.WRITER.fits(column)
        && (NameHint.SURROGATE.fits(column) || column.name().endsWith("key"));
  }

  private boolean isId(Column column) {
    SurveyedValues ids = values.of(column);
    return isBigint(column)
        && ids.distinct() == ids.rows()
        && (NameHint.SURROGATE.fits(column) || (NameHint.ID.fits(column) && ids.rows() > 1));
  }

  private String doubt(Column column) {
    SurveyedValues ids = values.of(column);
    if (!isBigint(column)) {
      return "it is " + column.type();
    }
    if (ids.filled() < ids.rows()) {
      return "it is NULL in " + Messages.count(ids.rows() - ids.filled(), "row");
    }
    if (ids.distinct() < ids.rows()) {
      return "some rows share a value";
    }
    return ids.rows() > 1 ? "its name does not say so" : "too few rows show it";
  }

  private static boolean isBigint(Column column) {
    return column.type().equals(ColumnType.BIGINT);
  }
}
