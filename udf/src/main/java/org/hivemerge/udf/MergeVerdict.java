package org.hivemerge.udf;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.plan.EventMemory;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.StagedEdit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.Evidence;
import org.hivemerge.core.timeline.Judge;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Verdict;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** The table function merge_verdict. It keeps no state, so the order of rows does not matter. */
@Description(
    name = "merge_verdict",
    value = "_FUNC_(facts, key, ...) - Decides on one key of a batch.",
    extended =
        "Used by merge.hql, which builds the facts. Gives a row for the outcome or problem, and one for each edit.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(named_struct('scd', 2, 'as_of', 5L, 'least_hash', 7L, 'greatest_hash', 7L, 'versions', array(struct(7L, 1L, 9L))), 'a key');\n"
            + "  unchanged NULL 7 NULL NULL NULL NULL NULL 1 0 NULL")
public final class MergeVerdict extends GenericUDTF {
  /** The columns of the result. */
  private enum Out {
    FINDING,
    JOINS,
    VERSION_HASH,
    VERSION_FROM,
    VERSION_TO,
    NEXT_FROM,
    NEXT_TO,
    EVENT_ORDER,
    EVENT_COUNT,
    COVERED_KEYS,
    EXAMPLE
  }

  private final transient @Nullable Object[] row = new Object[Out.values().length];
  private transient PrimitiveObjectInspector[] keyTypes = {};

  @SuppressWarnings("NullAway.Init") // Hive calls initialize first.
  private transient Facts facts;

  @Override
  public StructObjectInspector initialize(StructObjectInspector input) throws UDFArgumentException {
    Arguments arguments = new Arguments("merge_verdict(facts, key, ...)", input);
    arguments.requireCount(arguments.count() > 1, "at least two arguments");
    facts = new Facts(arguments, 0);
    keyTypes = arguments.primitivesFrom(1);
    ObjectInspector text = javaStringObjectInspector;
    ObjectInspector number = javaLongObjectInspector;
    ObjectInspector time = facts.timeType();
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        Arrays.stream(Out.values()).map(Findings::label).collect(Collectors.toList()),
        Arrays.asList(text, text, number, time, time, time, time, text, number, number, text));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Object given = arguments[0];
    Evidence<Object> key = facts.evidence(given);
    for (int i = 0; i < keyTypes.length; i++) {
      key.unfitKey |= Values.isUnfitForKey(arguments[1 + i], keyTypes[i]);
    }
    // No join finds a stored row with a NULL key, so a snapshot leaves it alone.
    if (key.leastHash == null && (!key.covered || key.unfitKey)) {
      return;
    }
    boolean keepsHistory = facts.text(given, "scd").equals("2");
    Judge<Object> judge = new Judge<>(facts::compareTimes, keepsHistory, facts.get(given, "as_of"));
    EventLog<Object> log =
        facts.has("events")
            ? judge.log(key, facts.text(given, "absence"), facts.text(given, "oldest"))
            : null;
    if (key.leastHash != null) {
      set(Out.VERSION_HASH, log == null ? key.leastHash : log.checksum(key.leastHash));
      set(Out.EVENT_COUNT, log == null ? 1L : log.batchSize());
    }
    set(Out.COVERED_KEYS, key.covered ? 1L : 0L);
    if (facts.is(given, "erased")) {
      send(Findings.SUPPRESSED);
      return;
    }
    Verdict<Object> verdict = log == null ? judge.oneEvent(key) : judge.manyEvents(key, log);
    Problem problem = verdict.problem();
    if (problem != null) {
      set(Out.EXAMPLE, example(arguments, verdict));
      send(Findings.label(problem));
    } else {
      send(Findings.ofOutcome(verdict.outcome(), key.leastHash != null));
      sendChanges(verdict, keepsHistory && log != null, facts.is(given, "rewrites"));
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "merge_verdict";
  }

  private String example(Object[] arguments, Verdict<Object> verdict) {
    String key = Values.showKey(arguments, keyTypes);
    if (verdict.problem() == Problem.LOSSY_CAST) {
      return facts.text(arguments[0], "loss") + " at key " + key;
    }
    return verdict.unfinishedBatch() == null
        ? key
        : key + Findings.FROM_BATCH + verdict.unfinishedBatch() + ")";
  }

  private void sendChanges(Verdict<Object> verdict, boolean spliced, boolean rewrites)
      throws HiveException {
    for (StagedEdit<Object> staged : StagedEdit.of(verdict, spliced, rewrites)) {
      Version<Object> stored = staged.edit().stored();
      if (stored != null) {
        setVersion(stored, Out.VERSION_FROM, Out.VERSION_TO);
      }
      Version<Object> result = staged.edit().result();
      if (result != null) {
        setVersion(result, Out.NEXT_FROM, Out.NEXT_TO);
      }
      set(Out.JOINS, staged.joins());
      set(Out.EVENT_ORDER, staged.edit().event());
      send(staged.action());
    }
    sendEvents(verdict.toRemember(), EventMemory.REMEMBER);
    sendEvents(verdict.toForget(), EventMemory.FORGET);
  }

  private void sendEvents(List<Event<Object>> events, String finding) throws HiveException {
    for (Event<Object> event : events) {
      set(Out.VERSION_HASH, event.hash());
      set(Out.NEXT_FROM, event.time());
      set(Out.EVENT_ORDER, event.order());
      send(finding);
    }
  }

  private void setVersion(Version<Object> version, Out from, Out to) {
    set(Out.VERSION_HASH, version.hash());
    set(from, version.from());
    set(to, version.to());
  }

  @SuppressWarnings("EnumOrdinal") // The constants are the row's columns, in order.
  private void set(Out column, @Nullable Object value) {
    row[column.ordinal()] = value;
  }

  private void send(String finding) throws HiveException {
    set(Out.FINDING, finding);
    forward(row);
    Arrays.fill(row, null);
  }
}
