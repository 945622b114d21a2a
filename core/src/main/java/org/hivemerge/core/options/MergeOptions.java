package org.hivemerge.core.options;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The options of one merge, checked as far as they can be without the tables. */
public final class MergeOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Ledgers hold the digest of these even where they have no effect. */
  private static final Set<Option> ALWAYS_DIGESTED =
      EnumSet.of(
          Option.CURRENT,
          Option.OPEN_END,
          Option.INCLUSIVE_END,
          Option.TIME_FORMAT,
          Option.FIRST_FROM,
          Option.CURRENT_VALUES);

  private final GivenOptions given;
  private final Mode mode;
  private final Instant start;

  /** Without those that are none, or have no effect. */
  private final Map<Option, Object> values = new EnumMap<>(Option.class);

  /**
   * Takes the default of as_of, and refuses options that are malformed or contradict each other.
   */
  public MergeOptions(GivenOptions given, Instant start) {
    this.given = given;
    this.start = start;
    given.required(Option.SCD, "2");
    for (Option option : Option.values()) {
      values.compute(option, (unused, none) -> given.value(option));
    }
    values.putIfAbsent(Option.AS_OF, AsOf.startOfRun(start));
    mode = Mode.of(is(Option.SCD, "2"), has(Option.SEQUENCE));
    if (given.get(Option.SNAPSHOT) == null) {
      values.put(Option.SNAPSHOT, isStack());
    }
    Stream.of(Option.VALID_FROM, Option.VALID_TO)
        .filter(boundary -> !mode.keepsHistory() && given.get(boundary) == null)
        .forEach(values::remove);
    dropIdle(Trait.FOR_TYPE_2, mode.keepsHistory(), Option.SCD + " is 2");
    dropIdle(Trait.FOR_FLAG, given.value(Option.CURRENT) != null, Option.CURRENT + " is set");
    dropIdle(Trait.FOR_PATCHES, has(Option.PATCH), Option.PATCH + " is set");
    dropIdle(
        Trait.FOR_LATE_EVENTS,
        mode.splices(),
        Option.SCD + " is 2 and " + Option.SEQUENCE + " is set");
    dropIdle(Trait.FOR_SNAPSHOT, isSnapshot(), Option.SNAPSHOT + " is true");
    dropIdle(Trait.FOR_INCREMENT, !isSnapshot(), Option.SNAPSHOT + " is false");
    dropIdle(Trait.FOR_SEQUENCE, mode.hasSequence(), Option.SEQUENCE + " is set");
    Contradictions.refuse(this);
  }

  public GivenOptions given() {
    return given;
  }

  public TableName target() {
    return given.target();
  }

  public TableName source() {
    return given.source();
  }

  public List<String> key() {
    return given.key();
  }

  public Mode mode() {
    return mode;
  }

  /** When the merge began. */
  public Instant start() {
    return start;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public boolean is(Option option) {
    return Boolean.TRUE.equals(values.get(option));
  }

  public boolean is(Option option, String choice) {
    return choice.equals(values.get(option));
  }

  /** For a column, a choice, a predicate or a text. Null stands for none, as in the next ones. */
  public @Nullable String text(Option option) {
    return (String) values.get(option);
  }

  public @Nullable AsOf time(Option option) {
    return (AsOf) values.get(option);
  }

  public @Nullable EndUnit inclusiveEnd() {
    return (EndUnit) values.get(Option.INCLUSIVE_END);
  }

  public @Nullable TimeFormat timeFormat() {
    return (TimeFormat) values.get(Option.TIME_FORMAT);
  }

  /** For columns, for a pair, or for one column. */
  public List<String> list(Option option) {
    Object value = values.getOrDefault(option, Collections.emptyList());
    Collection<?> parts = value instanceof List ? (List<?>) value : Collections.singleton(value);
    return parts.stream().map(String.class::cast).collect(Collectors.toList());
  }

  public BigDecimal share(Option option) {
    return (BigDecimal) values.getOrDefault(option, BigDecimal.ZERO);
  }

  public long rows(Option option) {
    return (Long) values.getOrDefault(option, 0L);
  }

  public AsOf asOf() {
    return Objects.requireNonNull(time(Option.AS_OF));
  }

  public void requireTimesKeptBy(StoredTimes store) {
    values.values().stream()
        .filter(AsOf.class::isInstance)
        .forEach(time -> ((AsOf) time).requireKeptBy(store));
  }

  public boolean dryRun() {
    return given.dryRun();
  }

  /** Tells whether the keys that the batch lacks are deleted, as far as the scope covers them. */
  public boolean isSnapshot() {
    return is(Option.SNAPSHOT);
  }

  /** Tells whether the source holds many extracts, each of which is a snapshot. */
  public boolean isStack() {
    return has(Option.SNAPSHOT_BY);
  }

  /**
   * Tells whether an old snapshot takes its place in the history. A property leaves other batches
   * alone.
   */
  public boolean restates() {
    return is(Option.LATE, "restate") && allowsRestating();
  }

  public boolean allowsRestating() {
    return Contradictions.againstRestating(this) == null;
  }

  /** False if each event has its own time, so that as_of plays no part. */
  public boolean datesBatch() {
    return !isStack() && (!mode.hasSequence() || isSnapshot());
  }

  /** The source's columns that order or date its rows. */
  public List<String> timing() {
    return Stream.of(Option.SEQUENCE, Option.DATED_BY, Option.SNAPSHOT_BY)
        .flatMap(option -> list(option).stream())
        .collect(Collectors.toList());
  }

  /** The predicates by which a source row deletes its own key, or all. */
  public Map<Option, String> markers() {
    Map<Option, String> markers = new LinkedHashMap<>();
    Stream.of(Option.DELETE_WHEN, Option.TRUNCATE_WHEN)
        .forEach(option -> markers.computeIfAbsent(option, this::text));
    return markers;
  }

  /** Tells whether a row may omit any column that neither identifies nor orders it. */
  public boolean patchesAll() {
    return "*".equals(given.get(Option.PATCH));
  }

  /** Tells whether bad rows may be set aside, instead of refusing their batch. */
  public boolean rejects() {
    return mostRejected().doubleValue() > 0;
  }

  /** Takes the number of the source's rows. */
  public boolean mayReject(long rows, long ofRows) {
    return mostRejected() instanceof Long
        ? rows <= mostRejected().longValue()
        : !exceeds(rows, ofRows, Option.MAX_REJECTED);
  }

  /** Tells whether a part is more than the share that an option allows. */
  public boolean exceeds(long part, long whole, Option share) {
    return BigDecimal.valueOf(part).compareTo(BigDecimal.valueOf(whole).multiply(share(share))) > 0;
  }

  /** Words the bound of {@link #mayReject}. */
  public String rejectable() {
    return mostRejected() instanceof Long
        ? Messages.count(mostRejected().longValue(), "row")
        : "a share of " + share(Option.MAX_REJECTED).toPlainString();
  }

  /** All that decides what the merge writes, however it was spelt. Ledgers hold its digest. */
  public String meaning() {
    return meaning(source(), asOf().meaning());
  }

  /** What the same merge means if its source has no name. */
  public String meaningWithoutSource() {
    return meaning(TableName.UNNAMED, asOf().meaning());
  }

  /** The same for any as_of. Written plans hold its digest. */
  public String timelessMeaning() {
    return meaning(source(), "");
  }

  private Number mostRejected() {
    return (Number) values.getOrDefault(Option.MAX_REJECTED, BigDecimal.ZERO);
  }

  private String meaning(TableName source, String time) {
    StringJoiner lines = new StringJoiner("\n").add(target().toString()).add(source.toString());
    lines.add(digested(Option.KEY)).add(Integer.toString(mode.scd())).add(time);
    Stream.of(Option.HASH, Option.VALID_FROM, Option.VALID_TO)
        .forEach(column -> lines.add(digested(column)));
    for (Option option : Option.all(each -> each.is(Trait.DIGESTED) && !digested(each).isEmpty())) {
      lines.add(option + "=" + digested(option));
    }
    return lines.toString();
  }

  /**
   * It is empty at the default, so that a new option leaves the digests of earlier merges alone.
   */
  private String digested(Option option) {
    Object value = ALWAYS_DIGESTED.contains(option) ? given.value(option) : values.get(option);
    if (value == null) {
      return "";
    }
    switch (option.syntax()) {
      case COLUMNS:
        return String.join(
            ",", option == Option.SEQUENCE ? list(option) : new TreeSet<>(list(option)));
      case PAIR:
        return ((List<?>) value).stream().map(String::valueOf).collect(Collectors.joining(","));
      case TIME:
        return ((AsOf) value).meaning();
      case SWITCH:
        return is(option) ? "true" : "";
      case SHARE_OR_ROWS:
        // The bound itself may be raised for a rerun.
        return rejects() ? "some" : "";
      case CHOICE:
        return value.equals(option.byDefault()) ? "" : value.toString().toUpperCase(Locale.ROOT);
      default:
        return value.toString();
    }
  }

  /** Refuses an option that would have no effect. A property may wait for its turn. */
  private void dropIdle(Trait trait, boolean isInEffect, String condition) {
    for (Option option : Option.all(each -> each.is(trait) && !isInEffect)) {
      Object value = values.remove(option);
      if (given.explicit().containsKey(option) && value != null && !value.equals(false)) {
        throw option.refuse("has no effect unless " + condition + ". Set that, or leave it out.");
      }
    }
  }
}
