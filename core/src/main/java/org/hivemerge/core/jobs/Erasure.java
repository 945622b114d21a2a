package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.sidetables.SideTable;
import org.hivemerge.core.text.PredicateLiterals;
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
  private final List<Column> searched;
  private final boolean hasUnreservedIds;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public Erasure(GivenOptions options, Catalog catalog) {
    this.options = options;
    target = Lookup.writableTarget(catalog, options.target());
    where = (String) options.value(Option.WHERE);
    searched = Lookup.columnsOf(catalog, target, Option.WHERE, where);
    source =
        where == null ? Lookup.table(catalog, Option.SOURCE, options.source()) : searchedTable();
    key = new Key(target, options.key());
    casts = Pairing.keyCasts(Batch.cleaned(source, cleaning()), target, key);
    erased = new ErasedKeys(catalog, target).requireKey(key);
    memory = EventTable.of(catalog, target);
    if (memory.exists()) {
      memory.requireKey(key, "Erase by the key that the merges use.");
    } else if (!erased.hasLists()) {
      requireKeyOfMerges();
    }
    rejected = RejectedRows.of(catalog, target);
    if (rejected.exists()) {
      rejected.requireKey(key, "Erase by the key that the merges use.");
    }
    erased.requireUsableName();
    String versionId = Option.VERSION_ID.valueIn(target.properties());
    hasUnreservedIds =
        versionId != null
            && !versionId.equalsIgnoreCase("none")
            && !new ReservedIds(catalog, target).exists();
    Lookup.requireUnmasked(catalog, source.name(), options.key()::contains);
  }

  /** Only these have defaults. The merges' source must never pass for a list of keys to erase. */
  public static Map<String, String> defaultsAmong(Map<String, String> properties, Meaning meaning) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put(
        Option.KEY.toString(),
        meaning.columns(Option.KEY).stream().map(Names::quoted).collect(Collectors.joining(",")));
    for (Option option : EnumSet.of(Option.KEY, Option.TRIM, Option.BLANK_IS_NULL)) {
      Optional.ofNullable(option.valueIn(properties))
          .ifPresent(value -> defaults.put(option.toString(), value));
    }
    return defaults;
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

  /** The columns that the predicate names. */
  public List<Column> searched() {
    return Collections.unmodifiableList(searched);
  }

  /** Tells whether the predicate must also find those who have only events or rejected rows. */
  public boolean searchesSideTables() {
    return where != null && (memory.exists() || rejected.exists());
  }

  /**
   * The keys that the predicate may mean, as texts in quotes. A side table has only a key's digest,
   * so only a key that the predicate spells out can be looked up there.
   */
  public List<List<String>> speltKeys() {
    if (where == null
        || !searched.containsAll(key.columns())
        || !key.columns().stream().allMatch(Erasure::comesFromText)) {
      return Collections.emptyList();
    }
    Set<String> literals = PredicateLiterals.in(where);
    if (Math.pow(literals.size(), key.columns().size()) > Limits.SPELT_KEYS) {
      throw Option.WHERE.refuse(
          "has too many values to try them as keys. List the keys in " + Option.SOURCE + ".");
    }
    List<List<String>> keys = Collections.singletonList(Collections.emptyList());
    for (int part = 0; part < key.columns().size(); part++) {
      List<List<String>> longer = new ArrayList<>();
      for (List<String> start : keys) {
        literals.forEach(
            literal ->
                longer.add(
                    Stream.concat(start.stream(), Stream.of(literal))
                        .collect(Collectors.toList())));
      }
      keys = longer;
    }
    return keys;
  }

  /** The digests would be of a key that no merge looks for. */
  public void requireFitting(Meaning meaning) {
    meaning.requireColumns(
        Option.KEY, options.key(), "Erase by that key, through a view that finds it.");
    if (rejected.exists()
        && where != null
        && !Stream.concat(searched.stream(), key.columns().stream())
            .allMatch(Erasure::comesFromText)) {
      throw Option.WHERE.refuse(
          String.format(
              "needs a nested column or a time with a zone, which cannot be searched in %s. List the keys in %s.",
              rejected.name(), Option.SOURCE));
    }
  }

  /** For a receipt, which comes after the keys' rows are gone. */
  void requireSpeltKeys() {
    if (where != null && (speltKeys().isEmpty() || !key.columns().containsAll(searched))) {
      throw Option.WHERE.refuse(
          String.format(
              "must give the values of the key (%s) and of nothing else, because the other values of an erased key are gone.",
              Messages.list(key.columns())));
    }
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

  /** The highest id could leave an adopted table, and a merge would give it to someone else. */
  public void requireReservedIds(Findings findings) {
    if (hasUnreservedIds && findings.keys(Erasable.ROWS) > 0) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "No merge has noted the version ids of %s yet, so an erased row's id could be given again. Merge once, be it an empty batch, and then erase.",
              target));
    }
  }

  /** Refuses a predicate, which finds no key once the key's rows are gone. */
  public void requireList() {
    if (where != null) {
      throw Option.WHERE.refuse(
          "cannot find keys that are erased. List them in " + Option.SOURCE + ".");
    }
  }

  private static boolean comesFromText(Column column) {
    return new Cast(ColumnType.STRING, column).isPossible();
  }

  private TableSchema searchedTable() {
    if (options.get(Option.SOURCE) != null) {
      throw Option.WHERE.refuse(
          "and " + Option.SOURCE + " both say which keys to erase. Set one of them.");
    }
    if (searched.isEmpty()) {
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
      throw Refusal.of(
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
