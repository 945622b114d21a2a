package org.hivemerge.core.sidetables;

import java.util.Collections;
import java.util.HashMap;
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
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The {@link EventTable} as a merge with a sequence uses it. */
public final class EventMemory extends EventTable {
  private final Sequence sequence;
  private final boolean holdsValues;

  /** The option, if it reaches further than any earlier merge's. */
  private final @Nullable String newOldestEvent;

  public EventMemory(Catalog catalog, Target target, Sequence sequence, MergeOptions options) {
    super(catalog, target);
    String oldestEvent = options.text(Option.OLDEST_EVENT);
    this.sequence = sequence;

    holdsValues =
        target.overwrites()
            || options.has(Option.PATCH)
            || sequence.dating().isPresent()
            || hasFormat(WITH_VALUES)
            || hasValuesColumn();
    requireUsableName();
    if (isUsable()) {
      String advice = "Keep the option as it was, or drop that table to forget all past events.";
      requireKey(target.key(), advice);
      requireProperty(SEQUENCE, sequence.signature(), Option.SEQUENCE, advice);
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

  /** Tells whether a table of the memory's name is still the one that was looked at earlier. */
  public static boolean isSameTable(
      TableSchema earlier, long createdAt, Map<String, String> properties) {
    return createdAt == earlier.createdAt()
        && Objects.equals(
            properties.get(SideTableNames.TARGET_CREATED),
            earlier.properties().get(SideTableNames.TARGET_CREATED));
  }

  /** Tells whether there is a memory, but of an earlier table of the target's name. */
  public boolean isStale() {
    return !isUsable() && exists();
  }

  /** Once a merge has needed the events' values, every later one keeps them too. */
  @Override
  public boolean holdsValues() {
    return holdsValues;
  }

  /**
   * The property that shuts out the releases which would miss its values or truncations, unless it
   * has that.
   */
  public Map<String, String> missingFormat(boolean truncates) {
    String format =
        truncates || holdsTruncations() ? WITH_TRUNCATIONS : holdsValues ? WITH_VALUES : null;
    return format == null || hasFormat(format)
        ? Collections.emptyMap()
        : Collections.singletonMap(FORMAT, format);
  }

  /** The value before which events are refused. What was dropped once stays out of bounds. */
  public String oldestEvent() {
    return newOldestEvent == null ? recordedOldestEvent() : newOldestEvent;
  }

  public String oldestOrder() {
    return orderOf(oldestEvent());
  }

  /** The property that records that bound. It is empty if the table has it. */
  public Map<String, String> missingBound() {
    return newOldestEvent == null
        ? Collections.emptyMap()
        : Collections.singletonMap(OLDEST_EVENT, newOldestEvent);
  }

  /** Events go by the time of their versions, unless the sequence is no time of the history. */
  public OldEvents oldEvents() {
    boolean goByTime = target.mode().splices() && !sequence.dating().isPresent();
    return new OldEvents(
        oldestOrder(),
        goByTime
            ? target
                .history()
                .boundaries()
                .cut(target.history().plain(AsOf.parse(Option.OLDEST_EVENT, oldestEvent())))
            : null);
  }

  public Definition definition(boolean truncates) {
    Map<String, String> properties = new HashMap<>(missingFormat(truncates));
    properties.put(KEY, target.key().signature());
    properties.put(SEQUENCE, sequence.signature());
    properties.put(SideTableNames.IS_LISTED, "true");
    properties.put(SideTableNames.TARGET_CREATED, Long.toString(target.table().createdAt()));

    return define(
        "The memory of events, by which merges place late ones",
        properties,
        columns(holdsValues).toArray(new Column[0]));
  }

  private String recordedOldestEvent() {
    return isUsable() ? property(OLDEST_EVENT) : "";
  }

  private String orderOf(String oldestEvent) {
    return oldestEvent.isEmpty() ? "" : sequence.bound(oldestEvent);
  }
}
