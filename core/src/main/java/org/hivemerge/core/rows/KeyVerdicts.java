package org.hivemerge.core.rows;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.BatchJudge;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StagedEdit;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.rows.NarrowRow.Side;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.Features;
import org.hivemerge.core.rules.Judge;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Losses;
import org.jspecify.annotations.Nullable;

/**
 * Judges key after key from its narrow rows, and turns each verdict into changes of single rows.
 */
public final class KeyVerdicts<P> {
  private final Merge merge;
  private final Judge<Object> judge;
  private final BatchJudge batch = new BatchJudge();

  /**
   * @param extracts for a stack, each extract's time by its order, and otherwise nothing
   */
  public KeyVerdicts(Merge merge, SortedMap<String, @Nullable Object> extracts) {
    this.merge = merge;
    MergeOptions options = merge.options();
    Object asOf = StoredVersions.asOf(merge);
    boolean hasSequence = merge.mode().hasSequence();
    judge =
        new Judge<>(
            merge.mode(),
            StoredVersions::compareTimes,
            asOf,
            hasSequence && options.datesBatch()
                ? merge.batch().sequence().absence(options.asOf())
                : "",
            hasSequence ? merge.memory().oldestOrder() : "",
            features(
                merge,
                options.isStack()
                    ? new Extracts<>(
                        new ArrayList<>(extracts.keySet()), new ArrayList<>(extracts.values()))
                    : Extracts.single(asOf)));
  }

  public Findings findings() {
    return batch.findings();
  }

  /** Takes all rows of one key, and the way to show that key in a message. */
  public List<RowEdit<P>> changesOf(KeyRows<P> gathered, Supplier<String> shown) {
    List<NarrowRow<P>> rows = gathered.rows;
    Evidence<Object> key = evidence(rows);
    key.isCutShort = gathered.areCutShort();
    key.shown = shown;
    List<StagedEdit<Object>> edits = batch.judge(key, judge, merge.target().endsByRewriting());
    return edits.isEmpty() ? Collections.emptyList() : new KeyChanges<>(merge, rows).of(edits);
  }

  private static Features<Object> features(Merge merge, Extracts<Object> extracts) {
    Target target = merge.target();
    Features<Object> features = new Features<>();
    features.cells = new CellRoles(merge.carried().roles(), merge.carried().isWhole());
    if (merge.mode().keepsHistory()) {
      features.firstFrom = target.history().firstFrom().map(target.history()::plain).orElse(null);
    }
    features.extracts = target.takesBatchesInTurn() ? extracts : null;
    features.storesStarts = target.takesStartsInTurn();
    features.numbersVersions = merge.ids().isPresent();
    features.rejects = merge.rejected().isPresent();
    features.wasEdited = target.wasEdited();
    features.setUnfinishedBatches(target.trust().unfinishedBatches());
    return features;
  }

  private Evidence<Object> evidence(List<NarrowRow<P>> rows) {
    Evidence<Object> key = new Evidence<>();
    key.versions = new ArrayList<>();
    key.events = new ArrayList<>();
    for (NarrowRow<P> row : rows) {
      switch (row.side) {
        case SOURCE:
          addSource(row, key);
          addEvent(row, key);
          break;
        case TARGET:
          addVersion(row, key);
          break;
        case MEMORY:
          addEvent(row, key);
          break;
        case ERASED:
          key.erased = true;
          break;
      }
    }
    // A snapshot deletes a stored row of an erased key, like any other that it lacks.
    key.erased &= key.isInSource();
    key.lossyColumns =
        () ->
            texts(
                rows,
                Side.SOURCE,
                row -> row.loss == null ? null : row.loss.replaceAll(Losses.VALUES, ""));
    key.storedPartitions = () -> texts(rows, Side.TARGET, row -> row.partition);
    key.sourcePartitions = () -> texts(rows, Side.SOURCE, row -> row.partition);
    return key;
  }

  private static void addSource(NarrowRow<?> row, Evidence<Object> key) {
    long hash = Objects.requireNonNull(row.hash);
    key.leastHash = key.leastHash == null ? hash : Math.min(key.leastHash, hash);
    key.greatestHash = key.greatestHash == null ? hash : Math.max(key.greatestHash, hash);
    key.sourceRows++;
    key.deletes |= row.deletes;
    key.unfitKey |= row.unfitKey;
    if (row.loss != null && (key.loss == null || row.loss.compareTo(key.loss) < 0)) {
      key.loss = row.loss;
    }
  }

  private static void addEvent(NarrowRow<?> row, Evidence<Object> key) {
    if (row.order == null) {
      key.events = null;
    } else if (key.events != null) {
      key.events.add(
          new Event<>(row.order, row.from, row.deletes ? null : row.hash, row.batch, row.cells));
    }
  }

  private static void addVersion(NarrowRow<?> row, Evidence<Object> key) {
    key.covered |= row.covered;
    if (row.hash == null) {
      key.versions = null;
    } else if (key.versions != null) {
      key.versions.add(
          new Version<>(row.hash, row.from, row.to).withId(row.id).withValues(row.cells));
    }
  }

  private List<String> texts(
      List<NarrowRow<P>> rows, Side side, Function<NarrowRow<P>, @Nullable String> text) {
    return rows.stream()
        .filter(row -> row.side == side)
        .map(text)
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.toList());
  }
}
