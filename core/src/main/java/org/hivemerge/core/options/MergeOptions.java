package org.hivemerge.core.options;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The options of one merge, checked as far as they can be without the tables. */
public final class MergeOptions {
  /** What happens to source columns that the target lacks. */
  public enum NewColumns {
    REFUSE,
    IGNORE,
    ADD
  }

  private final GivenOptions given;
  private final Mode mode;
  private final BatchKind batchKind;
  private final AsOf asOf;
  private final @Nullable String hash;
  private final @Nullable String validFrom;
  private final @Nullable String validTo;
  private final @Nullable String current;
  private final @Nullable AsOf openEnd;
  private final List<String> ignore;

  private final BigDecimal maxDelete;
  private final List<String> sequence;
  private final NewColumns newColumns;
  private final boolean showKeys;
  private final boolean fixedPartitions;
  private final boolean refusesLateBatch;
  private final boolean redefines;
  private final DimensionOptions dimension;
  private final FeedOptions feed;
  private final Instant start;

  /**
   * Takes the default of {@code as_of}, and refuses options that are malformed or contradict each
   * other.
   */
  public MergeOptions(GivenOptions given, Instant start) {
    this.given = given;
    this.start = start;
    boolean keepsHistory =
        GivenOptions.choice(Option.SCD, given.required(Option.SCD, "2"), "1", "2").equals("2");
    String asOfText = given.get(Option.AS_OF);
    asOf = asOfText == null ? AsOf.startOfRun(start) : AsOf.parse(Option.AS_OF, asOfText);
    validFrom =
        given.columnOrNone(Option.VALID_FROM, keepsHistory ? "valid_from" : GivenOptions.NONE);
    validTo = given.columnOrNone(Option.VALID_TO, keepsHistory ? "valid_to" : GivenOptions.NONE);
    hash = given.columnOrNone(Option.HASH, "row_hash");
    current = given.columnOrNone(Option.CURRENT, GivenOptions.NONE);
    openEnd = given.openEnd();
    ignore = given.columns(Option.IGNORE);
    String newColumnsText =
        GivenOptions.choice(
            Option.NEW_COLUMNS, given.get(Option.NEW_COLUMNS, "refuse"), "refuse", "ignore", "add");
    newColumns = NewColumns.valueOf(newColumnsText.toUpperCase(Locale.ROOT));
    showKeys = given.flag(Option.SHOW_KEYS, true);
    fixedPartitions = given.flag(Option.FIXED_PARTITIONS, false);
    refusesLateBatch =
        GivenOptions.choice(Option.LATE, given.get(Option.LATE, "refuse"), "refuse", "by_key")
            .equals("refuse");
    redefines = given.flag(Option.REDEFINE, false);
    maxDelete = given.share(Option.MAX_DELETE, "0.1");
    sequence = given.columns(Option.SEQUENCE);
    mode = Mode.of(keepsHistory, !sequence.isEmpty());
    dimension = new DimensionOptions(given, keepsHistory);
    feed = new FeedOptions(given, mode);
    batchKind = given.flag(Option.SNAPSHOT, isStack()) ? BatchKind.SNAPSHOT : BatchKind.INCREMENT;
    refuseContradictions();
    refuseUndatedBatch();
    refuseColumnsInTwoRoles();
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

  public BatchKind batchKind() {
    return batchKind;
  }

  public AsOf asOf() {
    return asOf;
  }

  /** False if each event has its own time, so that as_of plays no part. */
  public boolean datesBatch() {
    return !isStack() && (!mode.hasSequence() || isSnapshot());
  }

  /** Tells whether the source holds many extracts, each of which is a snapshot. */
  public boolean isStack() {
    return feed.snapshotBy() != null;
  }

  public DimensionOptions dimension() {
    return dimension;
  }

  public FeedOptions feed() {
    return feed;
  }

  /** When the merge began. */
  public Instant start() {
    return start;
  }

  /** The source's columns that order or date its rows. */
  public List<String> timing() {
    List<String> timing = new ArrayList<>(sequence);
    Stream.of(feed.datedBy(), feed.snapshotBy()).filter(Objects::nonNull).forEach(timing::add);
    return timing;
  }

  public boolean dryRun() {
    return given.dryRun();
  }

  /** Null if the target stores none, and its rows are hashed as they are read. */
  public @Nullable String hash() {
    return hash;
  }

  public @Nullable String validFrom() {
    return validFrom;
  }

  public @Nullable String validTo() {
    return validTo;
  }

  public @Nullable String current() {
    return current;
  }

  public @Nullable AsOf openEnd() {
    return openEnd;
  }

  public List<String> ignore() {
    return ignore;
  }

  public NewColumns newColumns() {
    return newColumns;
  }

  public boolean showKeys() {
    return showKeys;
  }

  /** False for a snapshot, which must also see the keys that it lacks. */
  public boolean fixedPartitions() {
    return fixedPartitions && !isSnapshot();
  }

  /** False if only a key's own stored history can refuse a batch as too old. */
  public boolean refusesLateBatch() {
    return refusesLateBatch;
  }

  /** Tells whether these options are to replace those of the earlier merges. */
  public boolean redefines() {
    return redefines;
  }

  public @Nullable String deleteWhen() {
    return given.predicate(Option.DELETE_WHEN);
  }

  public @Nullable String scope() {
    return isSnapshot() ? given.predicate(Option.SCOPE) : null;
  }

  public BigDecimal maxDelete() {
    return maxDelete;
  }

  /** Empty if a batch holds one event for each key. */
  public List<String> sequence() {
    return sequence;
  }

  public @Nullable String oldestEvent() {
    return mode.hasSequence() ? given.get(Option.OLDEST_EVENT) : null;
  }

  /** The name that the user gave this merge in the ledger, if any. */
  public @Nullable String step() {
    return given.get(Option.STEP);
  }

  /**
   * All that decides what the merge writes, however it was spelt. Ledgers hold its digest, so a new
   * option may join it only when it is not at its default.
   */
  public String meaning() {
    return meaning(source(), asOf.meaning());
  }

  /** What the same merge means if its source has no name. */
  public String meaningWithoutSource() {
    return meaning(TableName.UNNAMED, asOf.meaning());
  }

  /** The same for any as_of. Written plans hold its digest. */
  public String timelessMeaning() {
    return meaning(source(), "");
  }

  private String meaning(TableName source, String time) {
    return String.join(
            "\n",
            target().toString(),
            source.toString(),
            String.join(",", new TreeSet<>(key())),
            Integer.toString(mode.scd()),
            time,
            hash == null ? "" : hash,
            validFrom == null ? "" : validFrom,
            validTo == null ? "" : validTo)
        + Option.DELETE_WHEN.meaning(deleteWhen())
        + Option.SNAPSHOT.meaning(isSnapshot() ? "true" : null)
        + Option.SCOPE.meaning(scope())
        + Option.SEQUENCE.meaning(String.join(",", sequence))
        + Option.CURRENT.meaning(current)
        + Option.OPEN_END.meaning(openEnd == null ? null : openEnd.meaning())
        + Option.IGNORE.meaning(String.join(",", new TreeSet<>(ignore)))
        + Option.NEW_COLUMNS.meaning(newColumns == NewColumns.REFUSE ? null : newColumns.name())
        + dimension.meaning()
        + feed.meaning();
  }

  private void refuseContradictions() {
    boolean keepsHistory = mode.keepsHistory();
    if (keepsHistory && validTo == null) {
      throw Option.VALID_TO.refuse("cannot be none, because type 2 must be able to end a version.");
    }
    if (mode.splices() && validFrom == null) {
      throw Option.VALID_FROM.refuse(
          "cannot be none with "
              + Option.SEQUENCE
              + ", because a late event must be able to start a version.");
    }
    if (dimension.firstFrom() != null && keepsHistory && validFrom == null) {
      throw Option.FIRST_FROM.refuse(
          "gives versions a start, but " + Option.VALID_FROM + " is none.");
    }
    if (!Collections.disjoint(sequence, key())) {
      throw Option.SEQUENCE.refuse("names a column of the key, which cannot order a key's events.");
    }
    if (!Collections.disjoint(ignore, key())) {
      throw Option.IGNORE.refuse("names a column of the key, which always counts.");
    }
    given.requireOnlyIf(Option.CURRENT, keepsHistory || current == null, Option.SCD + " is 2");
    given.requireOnlyIf(Option.OPEN_END, keepsHistory || openEnd == null, Option.SCD + " is 2");
    given.requireOnlyIf(Option.SCOPE, isSnapshot(), Option.SNAPSHOT + " is true");
    given.requireOnlyIf(Option.MAX_DELETE, isSnapshot(), Option.SNAPSHOT + " is true");
    given.requireOnlyIf(
        Option.FIXED_PARTITIONS, !fixedPartitions || !isSnapshot(), Option.SNAPSHOT + " is false");
    given.requireOnlyIf(Option.OLDEST_EVENT, mode.hasSequence(), Option.SEQUENCE + " is set");
  }

  private void refuseUndatedBatch() {
    if (feed.datedBy() != null && isSnapshot()) {
      throw Option.DATED_BY.refuse(
          "orders events by a log position, which the deletes of a "
              + Option.SNAPSHOT
              + " lack. Set one of them.");
    }
    if (!isStack()) {
      return;
    }
    if (!isSnapshot()) {
      throw Option.SNAPSHOT_BY.refuse(
          "takes each extract as a snapshot, but " + Option.SNAPSHOT + " is false.");
    }
    if (given.explicit().containsKey(Option.AS_OF)) {
      throw Option.AS_OF.refuse(
          "has no effect, because " + Option.SNAPSHOT_BY + " dates each extract. Leave it out.");
    }
  }

  private void refuseColumnsInTwoRoles() {
    requireDisjoint(Option.PATCH, feed.patch(), Option.KEY, key());
    requireDisjoint(Option.OVERWRITE, dimension.overwrite(), Option.KEY, key());
    requireDisjoint(Option.OVERWRITE, dimension.overwrite(), Option.IGNORE, ignore);
    requireDisjoint(
        Option.OVERWRITE, dimension.overwrite(), Option.OVERWRITE_ALL, dimension.overwriteAll());
    requireDisjoint(Option.OVERWRITE_ALL, dimension.overwriteAll(), Option.KEY, key());
    requireDisjoint(Option.OVERWRITE_ALL, dimension.overwriteAll(), Option.IGNORE, ignore);
    if (!Collections.disjoint(feed.patch(), timing())) {
      throw Option.PATCH.refuse(
          "names a column that orders or dates the rows, which no row may omit.");
    }
    if (key().contains(feed.snapshotBy())) {
      throw Option.SNAPSHOT_BY.refuse("names a column of the key, which cannot date a key's rows.");
    }
  }

  private static void requireDisjoint(
      Option option, List<String> names, Option other, List<String> others) {
    for (String name : names) {
      if (others.contains(name)) {
        throw option.refuse(
            "names " + name + ", which " + other + " names too. Leave it out of one.");
      }
    }
  }

  private boolean isSnapshot() {
    return batchKind == BatchKind.SNAPSHOT;
  }
}
