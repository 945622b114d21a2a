package org.hivemerge.core.options;

import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The options of one merge, checked as far as they can be without the tables. */
public final class MergeOptions {
  private static final String NONE = "none";

  private final Map<Option, String> given = new EnumMap<>(Option.class);
  private final TableName target;
  private final TableName source;
  private final List<String> key;
  private final boolean keepsHistory;
  private final AsOf asOf;
  private final boolean dryRun;
  private final String hash;
  private final @Nullable String validFrom;
  private final @Nullable String validTo;

  /**
   * Reads the options, or refuses them.
   *
   * @param variables names such as {@code merge.key}, with their values; an empty one is not set
   * @param start the default of {@code as_of}
   */
  public MergeOptions(Map<String, String> variables, String currentDatabase, Instant start) {
    Map<String, String> sorted = new TreeMap<>(variables);
    sorted.forEach(
        (variable, value) -> {
          if (!value.trim().isEmpty()) {
            given.computeIfAbsent(Option.named(variable), option -> option.valueIn(sorted));
          }
        });
    target = Names.table(Option.TARGET, required(Option.TARGET, "dw.customer"), currentDatabase);
    source = Names.table(Option.SOURCE, required(Option.SOURCE, "stg.customer"), currentDatabase);
    key = Collections.unmodifiableList(Names.columns(Option.KEY, required(Option.KEY, "id")));
    keepsHistory = choice(Option.SCD, required(Option.SCD, "2"), "1", "2");
    dryRun = choice(Option.DRY_RUN, given.getOrDefault(Option.DRY_RUN, "false"), "false", "true");
    String asOfText = given.get(Option.AS_OF);
    asOf = asOfText == null ? AsOf.startOfRun(start) : AsOf.parse(asOfText);
    validFrom = columnOrNone(Option.VALID_FROM, keepsHistory ? "valid_from" : NONE);
    validTo = columnOrNone(Option.VALID_TO, keepsHistory ? "valid_to" : NONE);
    String hashColumn = columnOrNone(Option.HASH, "row_hash");

    if (hashColumn == null) {
      throw Option.HASH.refuse("cannot be none: " + target + " needs a BIGINT column for hashes.");
    }
    hash = hashColumn;
    if (keepsHistory && validTo == null) {
      throw Option.VALID_TO.refuse("cannot be none, because type 2 must be able to end a version.");
    }
    if (target.equals(source)) {
      throw Option.SOURCE.refuse("names the target, " + target + ". Name the staging table.");
    }
    if (new HashSet<>(key).size() < key.size()) {
      throw Option.KEY.refuse("names a column twice: " + Messages.list(key) + ".");
    }
  }

  public TableName target() {
    return target;
  }

  public TableName source() {
    return source;
  }

  public List<String> key() {
    return key;
  }

  /** True for type 2, false for type 1. */
  public boolean keepsHistory() {
    return keepsHistory;
  }

  public AsOf asOf() {
    return asOf;
  }

  public boolean dryRun() {
    return dryRun;
  }

  public String hash() {
    return hash;
  }

  public @Nullable String validFrom() {
    return validFrom;
  }

  public @Nullable String validTo() {
    return validTo;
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
    return String.join(
        "\n",
        target.toString(),
        source.toString(),
        String.join(",", new TreeSet<>(key)),
        keepsHistory ? "2" : "1",
        asOf.meaning(),
        hash,
        validFrom == null ? "" : validFrom,
        validTo == null ? "" : validTo);
  }

  private String required(Option option, String example) {
    String value = given.get(option);
    if (value == null) {
      throw option.refuse(
          "is not set. Set it for each merge, as in --hivevar " + option + "=" + example + ".");
    }
    return value;
  }

  /** A column that is itself named none takes backticks. */
  private @Nullable String columnOrNone(Option option, String byDefault) {
    String text = given.getOrDefault(option, byDefault);
    return text.equalsIgnoreCase(NONE) ? null : Names.column(option, text);
  }

  private static boolean choice(Option option, String value, String no, String yes) {
    if (!value.equalsIgnoreCase(no) && !value.equalsIgnoreCase(yes)) {
      throw option.refuse(
          "is " + Messages.quote(value) + ", but must be " + no + " or " + yes + ".");
    }
    return value.equalsIgnoreCase(yes);
  }
}
