package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

/** A list of keys to erase or to let in again, checked against the target and its side tables. */
public final class Erasure {
  private final GivenOptions options;
  private final TableSchema target;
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
    source = Lookup.table(catalog, Option.SOURCE, options.source());
    key = new Key(target, options.key());
    casts = Pairing.keyCasts(Batch.cleaned(source, options.cleaning()), target, key);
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

  public TableName source() {
    return source.name();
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

  /** The list's keys are cleaned as the merges clean theirs. */
  public Cleaning cleaning() {
    return options.cleaning();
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

  public boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(Erasable.KEYS) > 0;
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
              "%s lists %s (%s) %s. Nothing was written. Correct the list.",
              source,
              Messages.count(findings.keys(problem), "key"),
              Messages.list(key.columns()),
              fault));
    }
  }
}
