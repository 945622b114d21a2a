package org.hivemerge.core.sidetables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.columns.Sequence;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.jspecify.annotations.Nullable;

/** The table {@code <target>__events}: all events for type 2, and each key's latest for type 1. */
public final class EventMemory {

  static final String SEQUENCE = "hive_merge.sequence";

  static final String OLDEST_EVENT = "hive_merge.oldest_event";
  private static final String WITH_VALUES = "2";

  /** The column that format 2 adds. */
  public static final Column VALUES = new Column("event_values", ColumnType.parse("binary"));

  private final SideTable side;
  private final Target target;
  private final Sequence sequence;
  private final boolean usable;
  private final boolean holdsValues;

  /** The option, if it reaches further than any earlier merge's. */
  private final @Nullable String newOldestEvent;

  public EventMemory(Catalog catalog, Target target, Sequence sequence, MergeOptions options) {
    String oldestEvent = options.text(Option.OLDEST_EVENT);
    this.target = target;
    this.sequence = sequence;
    side = of(catalog, target.table());
    usable = new SideTableNames(catalog, target.table()).memory() != null;

    holdsValues =
        target.overwrites()
            || options.has(Option.PATCH)
            || sequence.dating().isPresent()
            || hasFormatWithValues()
            || hasValuesColumn();
    side.requireUsableName();
    if (usable) {
      String advice = "Keep the option as it was, or drop that table to forget all past events.";
      side.requireKey(target.key(), advice);
      side.requireProperty(SEQUENCE, sequence.signature(), Option.SEQUENCE, advice);
    }
    newOldestEvent =
        oldestEvent != null
                && sequence.bound(oldestEvent).compareTo(orderOf(recordedOldestEvent())) > 0
            ? oldestEvent
            : null;
  }

  /** The name by which a later merge can ask for a batch. */
  public static String batchName(MergeOptions options, @Nullable String token) {
    return options.source()
        + " as merged at "
        + options.start()
        + (token == null ? "" : " in run " + Messages.quote(token));
  }

  /** The table alone, for a script that does not order events. */
  public static SideTable of(Catalog catalog, TableSchema target) {
    return new SideTable(catalog, new SideTableNames(catalog, target).of(Kind.EVENTS), WITH_VALUES);
  }

  /** Tells whether a table of the memory's name is still the one that was looked at earlier. */
  public static boolean isSameTable(
      TableSchema earlier, long createdAt, Map<String, String> properties) {
    return createdAt == earlier.createdAt()
        && Objects.equals(
            properties.get(SideTableNames.TARGET_CREATED),
            earlier.properties().get(SideTableNames.TARGET_CREATED));
  }

  public TableName name() {
    return side.name();
  }

  /** False if there is none yet, or it is that of an earlier table of the target's name. */
  public boolean isUsable() {
    return usable;
  }

  /** Tells whether there is a memory, but of an earlier table of the target's name. */
  public boolean isStale() {
    return !usable && side.exists();
  }

  /** Once a merge has needed the events' values, every later one keeps them too. */
  public boolean holdsValues() {
    return holdsValues;
  }

  public boolean hasFormatWithValues() {
    return usable && side.property(SideTable.FORMAT).equals(WITH_VALUES);
  }

  public boolean hasValuesColumn() {
    return usable && side.has(VALUES);
  }

  /** The property that shuts out the releases which would not keep the values. */
  public static Map<String, String> formatWithValues() {
    return Collections.singletonMap(SideTable.FORMAT, WITH_VALUES);
  }

  /** Tells whether the option reaches further than what the memory's properties say. */
  public boolean lacksItsBound() {
    return usable && newOldestEvent != null;
  }

  /** The value before which events are refused. What was dropped once stays out of bounds. */
  public String oldestEvent() {
    return newOldestEvent == null ? recordedOldestEvent() : newOldestEvent;
  }

  public String oldestOrder() {
    return orderOf(oldestEvent());
  }

  /**
   * Tells whether events go by their time, which is that of their version, and not by their order.
   */
  public boolean prunesByTime() {
    return target.mode().splices() && !sequence.dating().isPresent();
  }

  /** Only for a memory that prunes by time: the time before which events go. */
  public AsOf oldestTime() {
    return AsOf.parse(Option.OLDEST_EVENT, oldestEvent())
        .cutTo(target.history().boundaries().precision());
  }

  /** The properties that record that bound. */
  public Map<String, String> bound() {
    return Collections.singletonMap(OLDEST_EVENT, oldestEvent());
  }

  public Definition definition() {
    Map<String, String> properties = new HashMap<>();
    properties.put(SideTable.KEY, target.key().signature());
    properties.put(SEQUENCE, sequence.signature());
    properties.put(SideTableNames.IS_LISTED, "true");
    properties.put(SideTableNames.TARGET_CREATED, Long.toString(target.table().createdAt()));
    List<Column> columns =
        new ArrayList<>(
            Arrays.asList(
                new Column("key_digest", ColumnType.STRING),
                new Column("event_order", ColumnType.STRING),
                new Column("event_time", target.timeType()),
                new Column("event_hash", ColumnType.BIGINT),
                new Column("batch", ColumnType.STRING)));
    if (holdsValues) {
      properties.putAll(formatWithValues());
      columns.add(VALUES);
    }
    return side.define(
        "The memory of events, by which merges place late ones",
        properties,
        columns.toArray(new Column[0]));
  }

  private String recordedOldestEvent() {
    return usable ? side.property(OLDEST_EVENT) : "";
  }

  private String orderOf(String oldestEvent) {
    return oldestEvent.isEmpty() ? "" : sequence.bound(oldestEvent);
  }
}
