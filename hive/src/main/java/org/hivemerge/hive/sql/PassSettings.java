package org.hivemerge.hive.sql;

import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Chooses the settings under which each statement of a {@link Pass} runs. */
final class PassSettings {
  /** Those that depend on neither the batch nor its findings. */
  final HiveSettings plain;

  private final Pass pass;
  private final @Nullable TableName batch;
  private final HiveServer server;
  private final boolean takesShortcuts;
  private @Nullable ScanTuning scans;

  /** Takes the table from which the statements read the batch, if there is one. */
  PassSettings(Pass pass, @Nullable TableName batch, HiveServer server, boolean takesShortcuts) {
    this.pass = pass;
    this.batch = batch;
    this.server = server;
    this.takesShortcuts = takesShortcuts;
    plain = HiveSettings.ofMerge(pass.target, server);
    pass.batch().ifPresent(source -> plain.reading(source.source()));
    if (hasScope()) {
      plain.searching(pass.target.table());
    }
    if (!server.optimizesMerge() && pass.stored.carried.exist()) {
      plain.distrustVectors();
    }
  }

  Map<String, String> forNarrowRows() {
    if (batch == null) {
      // A check may read a view, and has a window that Hive 3 vectorizes wrongly.
      return pass.name == RuleName.CHECK ? plain.forCasts() : plain.forWorkTables();
    }
    Map<String, String> tuned = joiningSource(plain.forWorkTables());
    tuned.putAll(scans().forNarrowRows());
    if (hasScope()) {
      // Even for a scope on partitions, whose bloom filters would cost too many counters.
      tuned.put(HiveSettings.ORC_FILTER, "false");
    }
    return tuned;
  }

  Map<String, String> forFetch() {
    return joiningSource(plain.forWideWorkTables());
  }

  Map<String, String> forWrite(Findings findings, Shortcuts shortcuts) {
    Map<String, String> tuned = shortcuts.joinsByHash ? plain.forJoinByHash() : plain.forTarget();
    if (findings.updatesRows()) {
      // A write with an UPDATE clause has no counters to spare for them.
      tuned.put(HiveSettings.COLUMN_STATISTICS, "false");
    } else if (batch != null && findings.keys(EditKind.COPY) == 0) {
      tuned.putAll(scans().forNarrowRows());
    }
    if (!findings.updatesRows() && findings.keys(EditKind.REMOVE) == 0) {
      // In an object store, the files of a first load would be copied.
      tuned.remove(HiveSettings.DIRECT_INSERT);
    }
    if (takesShortcuts) {
      tuned.putAll(ShuffleTuning.forWrite(pass.target, findings, server));
    }
    return tuned;
  }

  private boolean hasScope() {
    return batch != null && pass.options.has(Option.SCOPE);
  }

  /** Not with a scope, which may read other external tables. */
  private Map<String, String> joiningSource(Map<String, String> tuned) {
    if (takesShortcuts && !hasScope()) {
      tuned.putAll(ScanTuning.forJoinsWith(pass.batch().get().source(), server));
    }
    return tuned;
  }

  /** Made on demand and once, because it lists the batch's files. */
  ScanTuning scans() {
    if (scans == null) {
      scans = new ScanTuning(pass.target, Objects.requireNonNull(batch), server);
    }
    return scans;
  }
}
