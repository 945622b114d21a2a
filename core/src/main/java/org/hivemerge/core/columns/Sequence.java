package org.hivemerge.core.columns;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.SequenceOrder;
import org.jspecify.annotations.Nullable;

/** The source columns that order a key's events, in the types in which they are compared. */
public final class Sequence implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Ends the {@link #signature} of a sequence that is a log position. */
  public static final String DATED_APART = ", dated apart";

  private final List<Cast> casts = new ArrayList<>();
  private final Target target;
  private final @Nullable Cast dating;

  /**
   * Takes options that name at least one such column. Stacked extracts are ordered by their date.
   */
  Sequence(MergeOptions options, TableSchema source, Target target) {
    this.target = target;
    String snapshotBy = options.text(Option.SNAPSHOT_BY);
    String datedBy = options.text(Option.DATED_BY);
    Option option = snapshotBy == null ? Option.SEQUENCE : Option.SNAPSHOT_BY;
    for (String name :
        snapshotBy == null
            ? options.list(Option.SEQUENCE)
            : Collections.singletonList(snapshotBy)) {
      boolean dates = casts.isEmpty() && target.mode().keepsHistory() && datedBy == null;
      casts.add(cast(option, Lookup.column(source, option, name), dates));
    }
    dating =
        datedBy == null
            ? null
            : cast(Option.DATED_BY, Lookup.column(source, Option.DATED_BY, datedBy), true);
  }

  /** That of the column which dates the events, unless the sequence's first does. */
  public Optional<Cast> dating() {
    return Optional.ofNullable(dating);
  }

  /** That of whichever column dates them. */
  public Cast ofTime() {
    return dating == null ? casts.get(0) : dating;
  }

  public List<Cast> casts() {
    return Collections.unmodifiableList(casts);
  }

  /** Turns that column, once it is cast, into an event's time in the history. */
  public Cast toTime() {
    return new Cast(ofTime().target().type(), new Column("time", target.timeType()));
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
    return signatureStart(target.mode().splices(), target)
        + casts.stream().map(cast -> family(cast.target())).collect(Collectors.joining(", "))
        + (dating == null ? "" : DATED_APART);
  }

  /** Whether the first column holds a time, a number or a text. */
  public String family() {
    return family(first());
  }

  /** The part of a {@link #signature} that says how the events' times are kept. */
  public static String signatureStart(boolean splices, Target target) {
    return (splices ? "type 2 in " + target.timeType() : "type 1") + " by ";
  }

  private Cast cast(Option option, Column column, boolean dates) {
    ColumnType type =
        dates ? timeType(option, column, target.history().time()) : comparedType(column);
    Cast cast = new Cast(column.type(), new Column(column.name(), type));
    if (!cast.isPossible()
        || EnumSet.of(Kind.OTHER, Kind.INSTANT, Kind.VOID).contains(type.kind())) {
      throw option.refuse(
          "names "
              + column
              + ", which is "
              + column.type()
              + " and cannot order events. Convert it in a view.");
    }
    return cast;
  }

  private Column first() {
    return casts.get(0).target();
  }

  /** The target's type, so that a staging table of text does not order numbers as text. */
  private ColumnType comparedType(Column column) {
    Column stored = target.table().column(column.name());
    return stored == null || target.isBookkeeping(stored) ? column.type() : stored.type();
  }

  private ColumnType timeType(Option option, Column column, Column boundary) {
    Kind kind = column.type().kind();
    boolean times = boundary.type().isTime();
    if (kind != Kind.TEXT
        && (times ? !column.type().isTime() : kind != Kind.INTEGER && kind != Kind.DECIMAL)) {
      throw option.refuse(
          String.format(
              "%s %s, which is %s, but the versions of %s start at a %s. Convert it in a view%s.",
              option == Option.SEQUENCE ? "starts with" : "names",
              column,
              column.type(),
              target.table(),
              boundary.type(),
              option == Option.SEQUENCE
                  ? ", name another column first, or set " + Option.DATED_BY
                  : ""));
    }
    // The time of day still orders the events of one DATE.
    return times ? ColumnType.TIMESTAMP : boundary.type();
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
