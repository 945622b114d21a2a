package org.hivemerge.udf.script;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.session.Abilities;
import org.hivemerge.hive.session.Runs;
import org.hivemerge.hive.session.SessionCatalog;
import org.hivemerge.hive.session.SessionRecord;
import org.hivemerge.hive.session.SessionServer;
import org.hivemerge.hive.session.UsersCommitLog;
import org.hivemerge.hive.session.WorkTableReader;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.Slot;
import org.hivemerge.hive.sql.Sql;
import org.hivemerge.hive.sql.WorkTables;
import org.hivemerge.hive.sql.WrittenPlan;
import org.jspecify.annotations.Nullable;

/** What all phases of a running script share. It lives in the session's variables. */
final class ScriptState {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String PHASE = "phase";
  private static final String FIRST_PHASE = "first_phase";
  private static final String HANDED_OUT = "handed_out";
  private static final String ID = "id";
  private static final String START = "start";
  private static final String OPTIONS = "option.";
  private static final String WRITTEN_PLAN = "written_plan";

  final SessionState session;
  final Notes variables;
  final SessionCatalog catalog;
  final SessionServer server;
  final CommitProtocol commit;
  private @Nullable WorkTableReader contents;
  private @Nullable RecordedJob job;

  ScriptState(SessionState session) {
    this.session = session;
    variables = new Notes(session.getHiveVariables());
    catalog = new SessionCatalog(session);
    server = new SessionServer(session);
    commit = new CommitProtocol(variables, new UsersCommitLog(catalog), () -> Runs.of(session));
  }

  /** Takes the user's options out of the session. */
  void begin(Phase first) {
    variables.put(FIRST_PHASE, first.label());
    String fingerprint = session.getHiveVariables().remove(WrittenPlan.VARIABLE);
    variables.put(WRITTEN_PLAN, fingerprint == null ? "" : fingerprint);
    variables.putAll(
        OPTIONS, new SessionOptions(session.getHiveVariables(), session.getConf()).take());
    variables.put(ID, Long.toString(RANDOM.nextLong()));
    variables.put(START, Long.toString(Instant.now().toEpochMilli()));
  }

  /** The last phase's name, or the empty text outside a script. */
  String reached() {
    return variables.get(PHASE);
  }

  void reach(String phase) {
    variables.put(PHASE, phase);
  }

  boolean isAt(Phase phase) {
    return Phase.named(reached()) == phase;
  }

  boolean beganWith(Phase first) {
    return Phase.named(variables.get(FIRST_PHASE)) == first;
  }

  /** Only merge.hql lets a {@link PhaseChain} pass its phases. */
  boolean chainsPhases() {
    return beganWith(Phase.PREPARE) && writtenPlan().isEmpty();
  }

  /** Hive has no empty statement. */
  String idleStatement() {
    return "USE " + Sql.name(catalog.currentDatabase());
  }

  Map<String, String> options() {
    return variables.getAll(OPTIONS);
  }

  /** Takes the way from the target to the options' defaults, and the script's own options. */
  GivenOptions given(Function<TableSchema, Map<String, String>> defaults, Option... own) {
    return new GivenOptions(options(), catalog.currentDatabase(), byName(defaults), own);
  }

  /** Empty if the options name no target. */
  Optional<Outline> outline() {
    return Outline.of(options(), catalog.currentDatabase(), byName(TableSchema::properties));
  }

  MergeOptions mergeOptions() {
    return new MergeOptions(
        isDiff()
            ? new GivenOptions(
                Review.asMerge(options()),
                catalog.currentDatabase(),
                byName(TableSchema::properties),
                Option.LIMIT)
            : given(TableSchema::properties),
        start());
  }

  /** Those of a script that needs a history, and no source. */
  MergeOptions historyOptions(Option... own) {
    return new MergeOptions(given(table -> Period.defaultsFor(table, options()), own), start());
  }

  /** Tells whether the phases of a merge serve only a diff. */
  boolean isDiff() {
    return beganWith(Phase.DIFF);
  }

  TableName target() {
    return GivenOptions.targetOf(options(), catalog.currentDatabase());
  }

  /** Refuses a target that can have no record. */
  RecordedJob job() {
    if (job == null) {
      TableName target = Lookup.fullAcidTarget(catalog, target()).name();
      job =
          new RecordedJob(
              variables,
              new UsersCommitLog(catalog),
              catalog,
              SessionRecord.of(session, target, Abilities.countsAlterAsWrite()),
              target);
    }
    return job;
  }

  /** Empty if the options name no table that can have a record. */
  Optional<RecordedJob> jobIfAny() {
    return outline()
        .map(outline -> catalog.find(outline.target()))
        .filter(table -> table.kind() == TableSchema.Kind.FULL_ACID)
        .map(table -> job());
  }

  /** From now on, the script leaves its trace in the record. */
  void announce(Job.Kind kind) {
    job().announce(new Job(kind, Long.toHexString(id()), start(), Runs.options(session).token()));
  }

  /** Comes before the script reads any row. */
  RecordedJob openJob() {
    RecordedJob opened = job();
    opened.open(new UsersCommitLog(catalog).writes(target()));
    return opened;
  }

  /** The fingerprint of the written plan that is running, or the empty text. */
  String writtenPlan() {
    return variables.get(WRITTEN_PLAN);
  }

  long id() {
    return Long.parseLong(variables.get(ID));
  }

  Instant start() {
    return Instant.ofEpochMilli(Long.parseLong(variables.get(START)));
  }

  WorkTables workTables() {
    return writtenPlan().isEmpty()
        ? new WorkTables(catalog.currentDatabase(), id())
        : WorkTables.ofWrittenPlan(catalog.currentDatabase());
  }

  WorkTableReader contents() {
    if (contents == null) {
      contents = new WorkTableReader(session, workTables());
    }
    return contents;
  }

  Findings findings() {
    return contents().findings();
  }

  void handOut(Set<Slot> slots) {
    variables.put(HANDED_OUT, slots.stream().map(Slot::name).collect(Collectors.joining(" ")));
  }

  /** The statements of the last phase. */
  Set<Slot> handedOut() {
    List<String> names = Arrays.asList(variables.get(HANDED_OUT).split(" ", -1));
    Set<Slot> slots = EnumSet.allOf(Slot.class);
    slots.removeIf(slot -> !names.contains(slot.name()));
    return slots;
  }

  private Function<TableName, Map<String, String>> byName(
      Function<TableSchema, Map<String, String>> defaults) {
    return name -> {
      TableSchema target = catalog.find(name);
      return target == null ? Collections.emptyMap() : defaults.apply(target);
    };
  }
}
