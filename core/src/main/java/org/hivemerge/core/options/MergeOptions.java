package org.hivemerge.core.options;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.StatementText;
import org.jspecify.annotations.Nullable;

/** The options of one merge, checked as far as they can be without the tables. */
public final class MergeOptions {
  private static final String NONE = "none";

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

  /**
   * Takes the default of {@code as_of}, and refuses options that are malformed or contradict each
   * other.
   */
  public MergeOptions(GivenOptions given, Instant start) {
    this.given = given;
    boolean keepsHistory =
        GivenOptions.choice(Option.SCD, given.required(Option.SCD, "2"), "1", "2").equals("2");
    String asOfText = given.get(Option.AS_OF);
    asOf = asOfText == null ? AsOf.startOfRun(start) : AsOf.parse(Option.AS_OF, asOfText);
    validFrom = columnOrNone(Option.VALID_FROM, keepsHistory ? "valid_from" : NONE);
    validTo = columnOrNone(Option.VALID_TO, keepsHistory ? "valid_to" : NONE);
    hash = columnOrNone(Option.HASH, "row_hash");
    current = columnOrNone(Option.CURRENT, NONE);
    openEnd = given.openEnd();
    ignore = columns(Option.IGNORE);
    String newColumnsText =
        GivenOptions.choice(
            Option.NEW_COLUMNS, given.get(Option.NEW_COLUMNS, "refuse"), "refuse", "ignore", "add");
    newColumns = NewColumns.valueOf(newColumnsText.toUpperCase(Locale.ROOT));
    showKeys = given.flag(Option.SHOW_KEYS, true);
    batchKind = given.flag(Option.SNAPSHOT, false) ? BatchKind.SNAPSHOT : BatchKind.INCREMENT;
    maxDelete = share(Option.MAX_DELETE, given.get(Option.MAX_DELETE, "0.1"));
    sequence = columns(Option.SEQUENCE);
    mode = Mode.of(keepsHistory, !sequence.isEmpty());
    refuseContradictions();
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
    return !mode.hasSequence() || isSnapshot();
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

  public @Nullable String deleteWhen() {
    return predicate(Option.DELETE_WHEN);
  }

  public @Nullable String scope() {
    return isSnapshot() ? predicate(Option.SCOPE) : null;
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
    return meaning(asOf.meaning());
  }

  /** The same for any as_of. Written plans hold its digest. */
  public String timelessMeaning() {
    return meaning("");
  }

  private String meaning(String time) {
    return String.join(
            "\n",
            target().toString(),
            source().toString(),
            String.join(",", new TreeSet<>(key())),
            Integer.toString(mode.scd()),
            time,
            hash == null ? "" : hash,
            validFrom == null ? "" : validFrom,
            validTo == null ? "" : validTo)
        + unlessDefault(Option.DELETE_WHEN, deleteWhen())
        + unlessDefault(Option.SNAPSHOT, isSnapshot() ? "true" : null)
        + unlessDefault(Option.SCOPE, scope())
        + unlessDefault(Option.SEQUENCE, String.join(",", sequence))
        + unlessDefault(Option.CURRENT, current)
        + unlessDefault(Option.OPEN_END, openEnd == null ? null : openEnd.meaning())
        + unlessDefault(Option.IGNORE, String.join(",", new TreeSet<>(ignore)))
        + unlessDefault(
            Option.NEW_COLUMNS, newColumns == NewColumns.REFUSE ? null : newColumns.name());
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
    given.requireOnlyIf(Option.OLDEST_EVENT, mode.hasSequence(), Option.SEQUENCE + " is set");
  }

  private boolean isSnapshot() {
    return batchKind == BatchKind.SNAPSHOT;
  }

  /** A column that is itself named none takes backticks. */
  private @Nullable String columnOrNone(Option option, String byDefault) {
    String text = given.get(option, byDefault);
    return text.equalsIgnoreCase(NONE) ? null : Names.column(option, text);
  }

  private List<String> columns(Option option) {
    String text = given.get(option, NONE);
    return text.equalsIgnoreCase(NONE) ? Collections.emptyList() : Names.columns(option, text);
  }

  /** On one line and without comments, so that it can stand anywhere in a statement. */
  private @Nullable String predicate(Option option) {
    String text = given.get(option);
    return text == null ? null : StatementText.normalize(text).replace("\n", "\\n");
  }

  private static BigDecimal share(Option option, String text) {
    if (text.matches("(\\d{1,3}(\\.\\d{0,30})?|\\.\\d{1,30}) ?%?")) {
      BigDecimal share =
          new BigDecimal(text.replaceAll("[ %]", "")).movePointLeft(text.endsWith("%") ? 2 : 0);
      if (share.compareTo(BigDecimal.ONE) <= 0) {
        return share;
      }
    }
    throw option.refuse(
        "is " + Messages.quote(text) + ", but must be a share from 0 to 1, such as 0.25 or 25%.");
  }

  private static String unlessDefault(Option option, @Nullable String value) {
    return value == null || value.isEmpty() ? "" : "\n" + option + "=" + value;
  }
}
