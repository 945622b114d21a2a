package org.hivemerge.core.plan;

import static org.hivemerge.core.error.ErrorCode.MERGE_SCHEMA_MISMATCH;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;

/** Pairs the source's columns with the target's, by name. */
final class Pairing {
  private Pairing() {}

  /** Returns a cast for each compared column, in the order of hashing, or refuses the schemas. */
  static List<Cast> pair(TableSchema source, Target target) {
    for (Column key : target.key()) {
      if (source.column(key.name()) == null) {
        throw Option.KEY.refuse(
            "names " + key + ", but " + source + " has no such column. Add it through a view.");
      }
    }
    refuseOneSidedColumns(source, target);
    List<Cast> casts = new ArrayList<>();
    for (Column column : target.compared()) {
      Column paired = source.column(column.name());
      if (paired != null) {
        casts.add(cast(source, paired, target, column));
      }
    }
    return casts;
  }

  private static void refuseOneSidedColumns(TableSchema source, Target target) {
    List<Column> sourceOnly = new ArrayList<>();
    List<Column> reserved = new ArrayList<>();
    for (Column column : source.columns()) {
      Column paired = target.table().column(column.name());
      if (paired == null) {
        sourceOnly.add(column);
      } else if (target.isBookkeeping(paired)) {
        reserved.add(column);
      }
    }
    List<Column> targetOnly = target.compared();
    targetOnly.removeIf(column -> source.column(column.name()) != null);

    List<String> faults = new ArrayList<>();
    if (!sourceOnly.isEmpty()) {
      faults.add(
          source + " has " + Messages.list(sourceOnly) + ", which " + target.table() + " lacks.");
    }
    if (!targetOnly.isEmpty()) {
      faults.add(
          target.table() + " has " + Messages.list(targetOnly) + ", which " + source + " lacks.");
    }
    if (!reserved.isEmpty()) {
      faults.add(source + " has " + Messages.list(reserved) + ", which the merge fills in itself.");
    }
    if (!faults.isEmpty()) {
      boolean looksLikeHistory =
          target.history() == null && Sql.each(targetOnly, Column::name).contains("valid_to");
      faults.add(
          looksLikeHistory
              ? "If the target keeps history, set " + Option.SCD + " to 2."
              : "Alter the target, or merge from a view that has exactly its columns.");
      throw new Refusal(MERGE_SCHEMA_MISMATCH, String.join(" ", faults));
    }
  }

  private static Cast cast(TableSchema source, Column from, Target target, Column to) {
    Cast cast = new Cast(from.type(), to);
    if (!cast.isPossible()) {
      throw new Refusal(
          MERGE_SCHEMA_MISMATCH,
          "Column "
              + to
              + " is "
              + from.type()
              + " in "
              + source
              + " and "
              + to.type()
              + " in "
              + target.table()
              + ", and no safe cast joins them. Convert it in a view.");
    }
    return cast;
  }
}
