package org.hivemerge.core.columns;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.SequenceOrder;

/** The source columns that order a key's events, in the types in which they are compared. */
public final class Sequence {
  private final List<Cast> casts = new ArrayList<>();
  private final Target target;

  /** Takes options that name at least one such column. */
  Sequence(MergeOptions options, TableSchema source, Target target) {
    this.target = target;
    for (String name : options.sequence()) {
      Column column = Lookup.column(source, Option.SEQUENCE, name);
      ColumnType type =
          casts.isEmpty() && target.mode().splices()
              ? timeType(column, target.history().validFrom())
              : comparedType(column);
      Cast cast = new Cast(column.type(), new Column(name, type));
      if (!cast.isPossible()
          || EnumSet.of(Kind.OTHER, Kind.INSTANT, Kind.VOID).contains(type.kind())) {
        throw Option.SEQUENCE.refuse(
            "names "
                + column
                + ", which is "
                + column.type()
                + " and cannot order events. Convert it in a view.");
      }
      casts.add(cast);
    }
  }

  public List<Cast> casts() {
    return Collections.unmodifiableList(casts);
  }

  /** Turns the first column, once it is cast, into an event's time in the history. */
  public Cast toTime() {
    return new Cast(first().type(), new Column("time", target.timeType()));
  }

  /** The order of a snapshot's deletes, which follow all events of their time. */
  public String absence(AsOf asOf) {
    if (isText(first())) {
      throw Option.SEQUENCE.refuse(
          "starts with "
              + first()
              + ", which is text, so a snapshot cannot date its deletes by "
              + Option.AS_OF
              + ". Convert it in a view.");
    }
    return SequenceOrder.after(asOf.valueFor(first()));
  }

  /** The order at which a value of oldest_event lies. */
  public String bound(String oldestEvent) {
    return SequenceOrder.before(
        isText(first())
            ? oldestEvent
            : AsOf.parse(Option.OLDEST_EVENT, oldestEvent).valueFor(first()));
  }

  /** Orders of two sequences with one signature can be compared. */
  public String signature() {
    String type = target.mode().splices() ? "type 2 in " + target.timeType() : "type 1";
    return type
        + " by "
        + casts.stream().map(cast -> family(cast.target())).collect(Collectors.joining(", "));
  }

  private Column first() {
    return casts.get(0).target();
  }

  /** The target's type, so that a staging table of text does not order numbers as text. */
  private ColumnType comparedType(Column column) {
    Column stored = target.table().column(column.name());
    return stored == null || target.isBookkeeping(stored) ? column.type() : stored.type();
  }

  private ColumnType timeType(Column column, Column validFrom) {
    Kind kind = column.type().kind();
    boolean times = validFrom.type().isTime();
    if (kind != Kind.TEXT
        && (times ? !column.type().isTime() : kind != Kind.INTEGER && kind != Kind.DECIMAL)) {
      throw Option.SEQUENCE.refuse(
          String.format(
              "starts with %s, which is %s, but %s's column %s takes its values and is %s. Convert it in a view, or name another column first.",
              column, column.type(), target.table(), validFrom, validFrom.type()));
    }
    // The time of day still orders the events of one DATE.
    return times ? ColumnType.TIMESTAMP : validFrom.type();
  }

  private static boolean isText(Column column) {
    return column.type().kind() == Kind.TEXT || column.type().kind() == Kind.BINARY;
  }

  private static String family(Column column) {
    if (column.type().isTime()) {
      return "time";
    }
    return isText(column) ? "text" : "number";
  }
}
