package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Pairing;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTable;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.spark.acid.AcidRecordFolder;
import org.hivemerge.spark.acid.Writes;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import scala.Tuple2;

/**
 * Erases a list of keys from a target and its side tables in one transaction, or lets them in
 * again.
 */
public final class EraseJob {
  private static final String DIGEST = "digest";
  private static final String KEY_DIGEST = "key_digest";

  private final Request request;
  private final AcidTransaction transaction;
  private final KnownTables tables;
  private final Erasure erasure;
  private final Scans scans;
  private final Findings findings = new Findings();
  private final Set<String> listed = new HashSet<>();
  private final Broadcast<Set<String>> sought;
  private final Writes writes;
  private final RecordedJob job;

  private EraseJob(Request request, RecordedJob job, AcidTransaction transaction) {
    this.job = job;
    this.request = request;
    this.transaction = transaction;
    tables = new KnownTables(request.settings);
    erasure = new Erasure(optionsOf(request, tables, job), tables);
    scans = request.scans(tables, transaction);
    new WriteTarget(request.settings, scans.of(request.target).table(), false)
        .requireRowChanges(false);
    job.open(transaction.seenWrites(request.target));
    erasure.requireFitting(job.record().meaning());
    readList();
    erasure.requireSoundList(findings);
    sought = Frames.context().broadcast(new HashSet<>(listed));
    writes = new Writes(request.spark, request.settings, transaction);
  }

  /** A stream needs no notes here, because erasing a key again changes nothing. */
  public static Counts run(Request request, boolean readmits, boolean isOfStream) {
    KnownTables tables = new KnownTables(request.settings);
    SideTableNames names = request.sideTables(tables);
    RecordedJob job = AcidRecordFolder.jobOn(request.settings, tables.describe(request.target));
    GivenOptions options = optionsOf(request, tables, job);
    if (isOfStream) {
      MicroBatch.requireNoDryRun(options);
    }
    if (!options.dryRun()) {
      job.announce(
          new Job(
              readmits ? Job.Kind.READMIT : Job.Kind.ERASE,
              UUID.randomUUID().toString(),
              Instant.now(),
              null));
    }
    List<TableName> sideTables =
        Arrays.asList(names.usual(Kind.ERASED), names.of(Kind.EVENTS), names.of(Kind.REJECTED));
    return request.within(
        options.dryRun() ? null : request.intent(tables, sideTables),
        transaction ->
            Request.refusing(
                () -> {
                  EraseJob erasing = new EraseJob(request, job, transaction);
                  return readmits ? erasing.readmit() : erasing.erase();
                }));
  }

  private static GivenOptions optionsOf(Request request, KnownTables tables, RecordedJob job) {
    return request.options(
        tables, properties -> Erasure.defaultsAmong(properties, job.record().meaning()));
  }

  private Counts erase() {
    delete(request.target, Erasable.ROWS, Digests.ofKey(erasure.targetSchema(), erasure.key()));
    erasure.requireReservedIds(findings);
    if (erasure.memory().exists()) {
      delete(erasure.memory().name(), Erasable.EVENTS, Digests.in(KEY_DIGEST));
    }
    if (erasure.rejected().exists()) {
      delete(erasure.rejected().name(), Erasable.REJECTS, Digests.in(KEY_DIGEST));
    }
    if (erasure.isDryRun()) {
      return new Counts(Erasure.counts(findings, 0), false, null);
    }
    ErasedList erased = new ErasedList(request, erasure.erased(), scans);
    erased.add(listed, Collections.emptySet(), erasure.key(), writes);
    commit();
    Set<String> all = erased.digests();
    // Earlier keys too, in case their erasure stopped before this step.
    all.addAll(listed);
    long compactions =
        all.isEmpty()
            ? 0
            : request.afterCommit(later -> compact(later, Frames.context().broadcast(all)));
    return new Counts(
        Erasure.counts(findings, compactions), false, writes.writeIdOf(request.target));
  }

  private Counts readmit() {
    ErasedList erased = new ErasedList(request, erasure.erased(), scans);
    if (erasure.erased().exists()) {
      delete(erasure.erased().name(), Erasable.KNOWN, Digests.in(DIGEST));
    }
    if (!erasure.isDryRun()) {
      erased.add(Collections.emptySet(), listed, erasure.key(), writes);
      commit();
    }
    long known = erased.digests().stream().filter(listed::contains).count();
    return new Counts(Erasure.countsOfReadmission(known), false, null);
  }

  private void readList() {
    Source.Rows rows = request.source.read(request, erasure.listed(), erasure.cleaning(), null);
    SourceLayout layout = rows.layout;
    TableSchema target = erasure.targetSchema();
    TableSchema list =
        Batch.cleaned(Objects.requireNonNull(tables.find(erasure.source())), erasure.cleaning());
    String[] names = erasure.key().columns().stream().map(Column::name).toArray(String[]::new);
    Map<String, Finding> keys = new HashMap<>();
    rows.bytes
        .mapPartitions(
            all -> {
              Key key = new Key(target, Arrays.asList(names));
              SourceRow row =
                  new SourceRow(
                      layout, new RowValues(target, key), key, Pairing.keyCasts(list, target, key));
              return Iterators.map(
                  all,
                  bytes -> {
                    RowValues values = row.turnTo(bytes);
                    Finding finding = values.hasUnfitKey() ? Problem.NULL_KEY : Erasable.KEYS;
                    return new Tuple2<>(
                        values.key().digest(), row.loss() == null ? finding : Problem.LOSSY_CAST);
                  });
            })
        .collect()
        .forEach(
            key ->
                keys.merge(
                    key._1(),
                    key._2(),
                    (first, second) -> first == Problem.LOSSY_CAST ? first : second));
    keys.values().forEach(finding -> findings.add(finding, Total.ofKeys(1)));
    listed.addAll(keys.keySet());
  }

  /** Counts the listed keys' rows, and plans to delete them. */
  private void delete(TableName table, Erasable kind, Digests digests) {
    if (listed.isEmpty()) {
      return;
    }
    RowScan scan = scans.of(table);
    JavaRDD<RowAddress> found = request.source.keep(digests.rowsAmong(sought, scan));
    findings.add(kind, Total.ofKeys(found.count()));
    if (findings.keys(kind) > 0 && !erasure.isDryRun()) {
      writes.add(found.map(writes.to(scan.table())::delete));
    }
  }

  private void commit() {
    if (!writes.isEmpty()) {
      writes.publish(() -> {});
    }
    transaction.commit();
    Erasure.finish(job, findings, Request.OWN_WRITES);
  }

  /**
   * A deleted row stays on the disk until its partition is compacted, be it one that the row has
   * left.
   */
  private long compact(AcidTransaction later, Broadcast<Set<String>> erased) {
    Map<TableName, Digests> searched = new LinkedHashMap<>();
    searched.put(request.target, Digests.ofKey(erasure.targetSchema(), erasure.key()));
    Stream.of(erasure.memory(), erasure.rejected())
        .filter(SideTable::exists)
        .forEach(side -> searched.put(side.name(), Digests.in(KEY_DIGEST)));
    long requested = 0;
    for (Map.Entry<TableName, Digests> table : searched.entrySet()) {
      for (String partition :
          table
              .getValue()
              .partitionsHolding(
                  erased,
                  RowScan.ofHiddenRows(request.settings, later, tables.describe(table.getKey())))) {
        request
            .settings
            .metastore()
            .transactions()
            .requestCompaction(table.getKey(), partition, true);
        requested++;
      }
    }
    return requested;
  }
}
