package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Pairing;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.SideTable;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.values.Cleaning;
import org.jspecify.annotations.Nullable;

/** A list of keys to erase or to let in again, checked against the target and its side tables. */
public final class Erasure {
  private final GivenOptions options;
  private final TableSchema target;
  private final @Nullable String where;
  private final TableSchema source;
  private final Key key;
  private final List<Cast> casts;
  private final ErasedKeys erased;
  private final SideTable memory;
  private final SideTable rejected;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public Erasure(GivenOptions options, Catalog catalog) {
    this.options = options;
    target = Lookup.fullAcidTarget(catalog, options.target());
    where = options.predicate(Option.WHERE);
    source =
        where == null ? Lookup.table(catalog, Option.SOURCE, options.source()) : searched(catalog);
    key = new Key(target, options.key());
    casts = Pairing.keyCasts(Batch.cleaned(source, cleaning()), target, key);
    erased = new ErasedKeys(catalog, options.target()).requireKey(key);
    memory = EventMemory.of(catalog, options.target());
    if (memory.exists()) {
      memory.requireKey(key, "Erase by the key that the merges use.");
    } else if (!erased.exists()) {
      requireKeyOfMerges();
    }
    rejected = RejectedRows.of(catalog, options.target());
    if (rejected.exists()) {
      rejected.requireKey(key, "Erase by the key that the merges use.");
    }
    erased.requireUsableName();
    Lookup.requireUnmasked(catalog, source.name(), options.key()::contains);
  }

  /** Only these have defaults. The merges' source must never pass for a list of keys to erase. */
  public static Map<String, String> defaultsAmong(Map<String, String> properties) {
    return Stream.of(Option.KEY, Option.TRIM, Option.BLANK_IS_NULL)
        .collect(
            Collectors.toMap(
                Option::toString, option -> Objects.toString(option.valueIn(properties), "")));
  }

  /** Takes the number of compactions that were requested. */
  public static Map<String, Object> counts(Findings findings, long compactions) {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("listed_keys", findings.keys(Erasable.KEYS));
    counts.put("erased_rows", findings.keys(Erasable.ROWS));
    counts.put("erased_events", findings.keys(Erasable.EVENTS));
    counts.put("compactions", compactions);
    return counts;
  }

  public static Map<String, Object> countsOfReadmission(Findings findings) {
    return Collections.singletonMap("readmitted_keys", findings.keys(Erasable.KNOWN));
  }

  public TableName target() {
    return options.target();
  }

  public TableSchema targetSchema() {
    return target;
  }

  /** The table that lists the keys. With a predicate, that is the target itself. */
  public TableName source() {
    return source.name();
  }

  /** The predicate that some version of each key to erase meets, unless a source lists them. */
  public Optional<String> where() {
    return Optional.ofNullable(where);
  }

  public boolean isDryRun() {
    return options.dryRun();
  }

  public Key key() {
    return key;
  }

  /** Those of the key's columns. */
  public List<Cast> casts() {
    return Collections.unmodifiableList(casts);
  }

  public ErasedKeys erased() {
    return erased;
  }

  public SideTable memory() {
    return memory;
  }

  public SideTable rejected() {
    return rejected;
  }

  /** The list's keys are cleaned as the merges clean theirs. Stored keys are taken as they are. */
  public Cleaning cleaning() {
    return where == null ? options.cleaning() : new Cleaning(false, false);
  }

  /** The list's columns that hold the key. */
  public List<Column> listed() {
    return source.columns().stream()
        .filter(column -> options.key().contains(column.name()))
        .collect(Collectors.toList());
  }

  /** Refuses a bad list, in words that name no key. */
  public void requireSoundList(Findings findings) {
    refuse(
        findings,
        Problem.LOSSY_CAST,
        ErrorCode.MERGE_LOSSY_CAST,
        "that the types of " + options.target() + " cannot hold");
    refuse(findings, Problem.NULL_KEY, ErrorCode.MERGE_NULL_KEY, "with a NULL");
  }

  /** Refuses a predicate, which finds no key once the key's rows are gone. */
  public void requireList() {
    if (where != null) {
      throw Option.WHERE.refuse(
          "cannot find keys that are erased. List them in " + Option.SOURCE + ".");
    }
  }

  public boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(Erasable.KEYS) > 0;
  }

  private TableSchema searched(Catalog catalog) {
    if (options.get(Option.SOURCE) != null) {
      throw Option.WHERE.refuse(
          "and " + Option.SOURCE + " both say which keys to erase. Set one of them.");
    }
    if (Lookup.columnsOf(catalog, target, Option.WHERE, where).isEmpty()) {
      throw Option.WHERE.refuse(
          "names no column of "
              + target
              + ", and so would erase all keys or none. Check its quotes.");
    }
    return target;
  }

  /** The digests would be of a key that no merge looks for, and every merge would then refuse. */
  private void requireKeyOfMerges() {
    List<String> ofMerges = options.keyOfTarget();
    if (!ofMerges.isEmpty() && !new HashSet<>(ofMerges).equals(new HashSet<>(options.key()))) {
      throw Option.KEY.refuse(
          String.format(
              "is %s, but %s is merged by %s. Erase by that key, through a view that finds it.",
              Messages.list(options.key()), target, Messages.list(ofMerges)));
    }
  }

  private void refuse(Findings findings, Problem problem, ErrorCode code, String fault) {
    if (findings.keys(problem) > 0) {
      throw new Refusal(
          code,
          String.format(
              "%s %s %s (%s) %s. Nothing was written. %s",
              where == null ? source : Option.WHERE,
              where == null ? "lists" : "finds",
              Messages.count(findings.keys(problem), "key"),
              Messages.list(key.columns()),
              fault,
              where == null ? "Correct the list." : "Delete those rows yourself."));
    }
  }
}
