package org.hivemerge.core.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.record.Surroundings;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Losses;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Compares the state that a batch asks for with the stored one. */
public final class MergeRule<P> extends Rule<P> {
  private static final String FROM_BATCH = " (from ";
  private static final String RECORDED_TIMES = "recorded_times";

  private final Mode mode;
  private final boolean isSnapshot;
  private final boolean rejects;
  private final boolean editsAnyVersion;
  private final boolean sparesEarlierVersions;
  private final boolean keepsStored;
  private final boolean splitsVersions;
  private final boolean isAmongRecordedMerges;
  private final @Nullable Object asOf;
  private final KeyMerger<Object> merger;
  private final Truncations<Object> truncations;

  MergeRule(Form settings) {
    super(settings);
    mode = Mode.of(keepsHistory(), settings.has("sequence"));
    isSnapshot = settings.has("snapshot");
    rejects = settings.has("rejects");
    editsAnyVersion = settings.has("any_version");
    sparesEarlierVersions = !editsAnyVersion || settings.has("spares_earlier");
    keepsStored = settings.has("keeps_stored");
    splitsVersions = mode.splices() || settings.has("restates");
    isAmongRecordedMerges = settings.has(RECORDED_TIMES);
    asOf = time("as_of");
    Milestones milestones = Milestones.parse(settings.get("milestones"));
    truncations =
        new Truncations<>(mode.hasSequence() ? milestones : Milestones.NONE, this::timeOrNull);
    merger = new KeyMerger<>(mode, PlainValues::compareTimes, features(settings, milestones));
  }

  /**
   * The rule's text, for one batch.
   *
   * @param oldest the order before which events are refused, or the empty text
   * @param around the recorded merges among which the batch is restated
   */
  public static Form describe(
      Batch batch, Carried carried, String oldest, Milestones milestones, Surroundings around) {
    MergeOptions options = batch.options();
    Target target = batch.target();
    boolean hasSequence = target.mode().hasSequence();
    Optional<History> history = target.historyIfAny();
    return describe(RuleName.MERGE, target)
        .with(
            "as_of",
            history
                .filter(any -> options.datesBatch())
                .map(History::plainAsOf)
                .map(PlainCasts::print)
                .orElse(""))
        .with(
            "first_from",
            history
                .flatMap(History::firstFrom)
                .map(start -> start.textFor(target.history().time()))
                .orElse(""))
        .withFlag("snapshot", options.isSnapshot())
        .withFlag("rejects", options.rejects())
        .withFlag("any_version", target.editsAnyVersion())
        .withFlag("keeps_stored", batch.carriesStoredValues())
        .with("cells", carried.roles())
        .withFlag("whole_rows", carried.isWhole())
        .withFlag("in_turn", target.takesBatchesInTurn())
        .withFlag("stack", options.isStack())
        .with(
            "milestones",
            milestones.text(Arrays.asList(target.trust().unfinishedBatches().split("\n", -1))))
        .withFlag("restates", options.restates())
        .withFlag("spares_earlier", options.restates() && target.sparesEarlierVersions())
        .with(RECORDED_TIMES, String.join(",", around.times()))
        .withFlag("other_scopes", around.haveOtherScopes())
        .withFlag("sequence", hasSequence)
        .with(
            "absence",
            hasSequence && options.datesBatch() ? batch.sequence().absence(options.asOf()) : "")
        .with("oldest", oldest)
        .withFlag("edited", hasSequence && target.wasEdited())
        .with(
            "unfinished",
            hasSequence && target.wasEdited() ? target.trust().unfinishedBatches() : "");
  }

  /** The end of an example of {@link Problem#UNFINISHED}, which names the batch and not the key. */
  public static String batchIn(String example) {
    return example.substring(example.lastIndexOf(FROM_BATCH));
  }

  /** No source row can have a stored row's unfit key, and a snapshot leaves that row alone. */
  @Override
  boolean keeps(NarrowRow<P> row) {
    if (row.side == Side.SOURCE && truncations.include(row)) {
      countTruncation(row);
      return false;
    }
    return row.side != Side.TARGET
        || (!row.unfitKey
            && (!sparesEarlierVersions || asOf == null || !boundaries().endsBefore(row.to, asOf)));
  }

  @Override
  long mostRows() {
    return Limits.EVENTS_AND_VERSIONS;
  }

  @Override
  List<RowEdit<P>> apply(KeyRows<P> rows) {
    KeyFacts<Object> key = factsOf(rows);
    if (!key.isInSource() && !key.covered) {
      return Collections.emptyList();
    }
    Decision<Object> decision = truncations.leftOutOf(merger.merge(key, findings::countInExtract));
    Problem problem = decision.problem();
    boolean isRejected = problem != null && rejects && problem.isOfBatchAlone();
    count(key, decision, isRejected);
    if (key.erased) {
      return Collections.emptyList();
    }
    if (problem == null) {
      return new MergeEdits<>(this, rows, editsAnyVersion)
          .of(decision, splitsVersions, keepsStored);
    }
    addExamples(rows, decision, problem);
    return isRejected ? reject(rows, problem) : Collections.emptyList();
  }

  private Features<Object> features(Form settings, Milestones milestones) {
    Features<Object> features = new Features<>();
    features.cells = new CellRoles(settings.get("cells"), settings.has("whole_rows"));
    features.asOf = asOf;
    features.snapshot = settings.get("absence");
    features.oldest = settings.get("oldest");
    features.firstFrom = time("first_from");
    features.storesStarts = storesStarts;
    features.numbersVersions = numbersVersions;
    features.wasEdited = settings.has("edited");
    features.unfinishedBatches =
        Stream.concat(
                Arrays.stream(settings.get("unfinished").split("\n", -1)),
                Stream.of(Milestones.UNFINISHED))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet());
    if (settings.has("in_turn")) {
      features.extracts =
          settings.has("stack") ? extracts(milestones.ofBatch()) : Extracts.single(asOf);
    }
    if (isAmongRecordedMerges) {
      features.recordedTimes = new TreeSet<>(PlainValues::compareTimes);
      Arrays.stream(settings.get(RECORDED_TIMES).split(",", -1))
          .map(this::timeOf)
          .forEach(features.recordedTimes::add);
      features.meetsOtherScopes = settings.has("other_scopes");
    }
    return features;
  }

  private Extracts<Object> extracts(SortedMap<String, String> listed) {
    List<@Nullable Object> times = new ArrayList<>();
    listed.values().forEach(time -> times.add(timeOrNull(time)));
    return new Extracts<>(new ArrayList<>(listed.keySet()), times);
  }

  private @Nullable Object timeOrNull(String text) {
    return keepsHistory() ? timeOf(text) : null;
  }

  /** It has no key, and so no edit. The engines remember it from their list. */
  private void countTruncation(NarrowRow<P> row) {
    findings.add(Count.TRUNCATION, new Total(0, 1, 0, 0, BigDecimal.ZERO));
    findings.addExample(Count.TRUNCATION, Objects.requireNonNull(row.order));
    if (truncations.isNew(row)) {
      findings.count(Count.NEW_TRUNCATION, 1);
    }
  }

  private KeyFacts<Object> factsOf(KeyRows<P> rows) {
    KeyFacts<Object> key = rows.facts;
    List<Version<Object>> versions = new ArrayList<>();
    List<Event<Object>> events = new ArrayList<>(truncations.asDeletes());
    key.versions = versions;
    key.events = events;
    if (isAmongRecordedMerges) {
      key.outOfScope = new HashSet<>();
    }
    for (NarrowRow<P> row : rows.all()) {
      if (row.side == Side.TARGET) {
        Version<Object> version = versionOf(row);
        versions.add(version);
        key.versions = row.hash == null ? null : key.versions;
        key.covered |=
            isSnapshot
                ? !row.isOutOfScope && (key.isCutShort || isCovered(version))
                : truncations.inBatch() > 0;
        if (isAmongRecordedMerges && row.isOutOfScope) {
          key.outOfScope.add(version);
        }
      } else if (row.side == Side.ERASED) {
        // A snapshot deletes a stored row of an erased key, like any other that it lacks.
        key.erased = key.isInSource();
      } else if (row.order == null) {
        key.events = null;
      } else {
        Object time =
            row.side == Side.SOURCE && row.time != null ? boundaries().cut(row.time) : row.time;
        events.add(
            new Event<>(row.order, time, row.deletes ? null : row.hash, row.batch, row.cells));
      }
    }
    return key;
  }

  /** Tells whether a snapshot that lacks the version's key could change the version. */
  private boolean isCovered(Version<Object> version) {
    if (asOf == null) {
      return isAmongRecordedMerges || version.isOpen();
    }
    return (version.isOpen() || isAfterBatch(version.to()))
        && !(isAmongRecordedMerges && isAfterBatch(version.from()));
  }

  private boolean isAfterBatch(@Nullable Object time) {
    return time != null && PlainValues.compareTimes(time, Objects.requireNonNull(asOf)) > 0;
  }

  private void count(KeyFacts<Object> key, Decision<Object> decision, boolean isRejected) {
    // Which of a key's conflicting rows the log saw is chance, and a fingerprint must not vary.
    EventLog<Object> log = isRejected ? null : key.log;
    long events = isRejected ? 1 : (log == null ? 1 : log.batchSize()) - truncations.inBatch();
    Long hash = key.leastHash;
    long covered = key.covered ? 1 : 0;
    findings.add(
        findingOf(key, decision),
        hash == null
            ? new Total(1, 0, 0, covered, BigDecimal.ZERO)
            : new Total(
                1,
                key.sourceRows,
                events,
                covered,
                BigDecimal.valueOf(log == null ? hash : log.checksum(hash))));
    if (hash == null
        && isSnapshot
        && !isAmongRecordedMerges
        && decision.problem() == null
        && decision.leavesKeyOpen(Objects.requireNonNull(key.versions))) {
      findings.count(Count.OUTLIVED, 1);
    }
  }

  private static Finding findingOf(KeyFacts<?> key, Decision<?> decision) {
    Problem problem = decision.problem();
    if (key.erased) {
      return Count.SUPPRESSED;
    }
    if (problem != null) {
      return problem;
    }
    if (key.isInSource()) {
      return decision.outcome();
    }
    return decision.outcome() == Outcome.UNCHANGED ? Count.SPARED : Count.ABSENT;
  }

  private void addExamples(KeyRows<P> rows, Decision<?> decision, Problem problem) {
    String shown = PlainValues.showKey(rows.key.get(), PlainValues::show);
    if (problem == Problem.LOSSY_CAST) {
      Losses.split(Objects.requireNonNull(rows.facts.loss))
          .forEach(loss -> findings.addExample(problem, loss + " at key " + shown));
      rows.facts.lossyColumns.forEach(column -> findings.addExample(Count.LOSSY_COLUMN, column));
    } else {
      String batch = decision.unfinishedBatch();
      findings.addExample(problem, shown + (batch == null ? "" : FROM_BATCH + batch + ")"));
    }
  }

  private List<RowEdit<P>> reject(KeyRows<P> rows, Problem problem) {
    findings.add(Count.REJECTED, new Total(1, rows.facts.sourceRows, 0, 0, BigDecimal.ZERO));
    if (rows.facts.unfitKey) {
      findings.count(Count.REJECTED_NULL_KEY, 1);
    }
    List<RowEdit<P>> edits = new ArrayList<>();
    for (NarrowRow<P> row : rows.of(Side.SOURCE)) {
      RowEdit<P> edit = new RowEdit<P>(EditKind.REJECT).byPlace(!edits.isEmpty());
      edit.source = row.place;
      edit.hash = row.hash;
      edit.order = problem.code().name();
      edits.add(edit);
    }
    return edits;
  }
}
