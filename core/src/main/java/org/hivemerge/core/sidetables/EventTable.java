package org.hivemerge.core.sidetables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hivemerge.core.columns.Sequence;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames.Kind;

/** The table {@code <target>__events}: all events for type 2, and each key's latest for type 1. */
public class EventTable extends SideTable {
  static final String SEQUENCE = "hive_merge.sequence";
  public static final String OLDEST_EVENT = "hive_merge.oldest_event";
  static final String WITH_VALUES = "2";
  static final String WITH_TRUNCATIONS = "3";
  private static final String[] LATER_FORMATS = {WITH_VALUES, WITH_TRUNCATIONS};

  /** It stands in the place of a key's digest, in an event that deletes every key. */
  public static final String ALL_KEYS = "00000000000000000000000000000000";

  /** The column that format 2 adds. */
  public static final Column VALUES = new Column("event_values", ColumnType.parse("binary"));

  final Target target;
  private final boolean isUsable;

  public EventTable(Catalog catalog, Target target) {
    super(catalog, new SideTableNames(catalog, target.table()).of(Kind.EVENTS), LATER_FORMATS);
    this.target = target;
    isUsable = exists() && new SideTableNames(catalog, target.table()).memory() != null;
  }

  /** The table alone, for a job that does not read events. */
  public static SideTable of(Catalog catalog, TableSchema target) {
    return new SideTable(
        catalog, new SideTableNames(catalog, target).of(Kind.EVENTS), LATER_FORMATS);
  }

  /** False if there is none yet, or it is that of an earlier table of the target's name. */
  public final boolean isUsable() {
    return isUsable;
  }

  public final boolean hasValuesColumn() {
    return isUsable && has(VALUES);
  }

  public final boolean holdsTruncations() {
    return hasFormat(WITH_TRUNCATIONS);
  }

  final boolean hasFormat(String format) {
    return isUsable && property(FORMAT).equals(format);
  }

  /** Tells whether its events have their values, at the latest once the job has written it. */
  public boolean holdsValues() {
    return hasValuesColumn();
  }

  public final List<Column> columns(boolean withValues) {
    List<Column> columns =
        new ArrayList<>(
            Arrays.asList(
                new Column(KEY_DIGEST, ColumnType.STRING),
                new Column("event_order", ColumnType.STRING),
                new Column("event_time", target.timeType()),
                new Column("event_hash", ColumnType.BIGINT),
                new Column("batch", ColumnType.STRING)));
    if (withValues) {
      columns.add(VALUES);
    }
    return columns;
  }

  /** Refuses a rollback with other options than the merges had, or one that no merge could redo. */
  public final void requireRewindable(AsOf since) {
    if (!isUsable) {
      return;
    }
    requireKey(target.key(), "Use the key of the merges.");
    String signature = property(SEQUENCE);
    if (!signature.startsWith(Sequence.signatureStart(true, target))) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "%s holds events of %s, which does not fit these options. Give the options of the merges.",
              name(), signature));
    }
    String oldest = property(OLDEST_EVENT);
    // A log position is no time.
    if (!oldest.isEmpty()
        && !signature.endsWith(Sequence.DATED_APART)
        && since.isBefore(AsOf.parse(Option.OLDEST_EVENT, oldest))) {
      throw Option.SINCE.refuse(
          String.format(
              "lies before %s, and merges refuse earlier events, so those could not be loaded again. Choose a later time, or drop %s first.",
              oldest, name()));
    }
  }
}
