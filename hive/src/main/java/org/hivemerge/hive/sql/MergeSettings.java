package org.hivemerge.hive.sql;

import java.util.Map;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/** Chooses the settings under which each phase of a merge runs. */
public final class MergeSettings {
  private final Merge merge;
  private final TargetSql target;
  private final TableName batch;
  private final HiveServer server;
  private final boolean isWrittenPlan;
  private final boolean takesShortcuts;
  private final HiveSettings settings;
  private @Nullable ScanTuning scans;

  /** Takes the table from which the statements read the batch. */
  public MergeSettings(
      Merge merge,
      TargetSql target,
      TableName batch,
      HiveServer server,
      boolean isWrittenPlan,
      boolean takesShortcuts) {
    this.merge = merge;
    this.target = target;
    this.batch = batch;
    this.server = server;
    this.isWrittenPlan = isWrittenPlan;
    this.takesShortcuts = takesShortcuts;
    settings = HiveSettings.ofMerge(merge.target(), server);
    settings.reading(merge.batch().source(), server);
    if (merge.options().has(Option.SCOPE)) {
      settings.searching(merge.target().table(), server);
    }
    if (!server.optimizesMerge()
        && (merge.carried().exist() || merge.target().convertsBoundaries())) {
      settings.distrustVectors();
    }
  }

  /** Those that depend on neither the batch nor its findings. */
  public HiveSettings plain() {
    return settings;
  }

  public boolean shufflesAllKeys() {
    return scans().shufflesAllKeys();
  }

  public boolean isTinyBatch() {
    return scans().isTinyBatch();
  }

  private boolean isTinyTarget() {
    return scans().isTinyTarget();
  }

  public Map<String, String> forNarrowRows() {
    Map<String, String> tuned = joiningSource(settings.forWorkTables());
    tuned.putAll(scans().forNarrowRows());
    if (merge.options().has(Option.SCOPE)) {
      // Even for a scope on partitions, whose bloom filters would cost too many counters.
      tuned.put(HiveSettings.ORC_FILTER, "false");
    }
    return tuned;
  }

  public Map<String, String> forFetch() {
    return joiningSource(settings.forWideWorkTables());
  }

  public Shortcuts shortcuts(Findings findings, TableName edits) {
    return new Shortcuts(target, findings, takesShortcuts, edits, this::isTinyTarget, server);
  }

  public Map<String, String> forWrite(Findings findings, Shortcuts shortcuts) {
    Map<String, String> tuned =
        shortcuts.joinsByHash() ? settings.forJoinByHash() : settings.forTarget();
    if (!findings.updatesRows() && findings.keys(Action.COPY) == 0) {
      tuned.putAll(scans().forNarrowRows());
    }
    if (findings.updatesRows() || (isWrittenPlan && merge.mode().keepsHistory())) {
      // A write with an UPDATE clause has no counters to spare for them.
      tuned.put(HiveSettings.COLUMN_STATISTICS, "false");
    }
    if (takesShortcuts) {
      tuned.putAll(new ShuffleTuning(target, findings, server).settings());
    }
    return tuned;
  }

  /** Not with a scope, which may read other external tables. */
  private Map<String, String> joiningSource(Map<String, String> tuned) {
    if (takesShortcuts && !merge.options().has(Option.SCOPE)) {
      tuned.putAll(ScanTuning.forJoinsWith(merge.batch().source(), server));
    }
    return tuned;
  }

  /** Made on demand and once, because it lists the batch's files. */
  private ScanTuning scans() {
    if (scans == null) {
      scans = new ScanTuning(merge.target(), batch, server);
    }
    return scans;
  }
}
