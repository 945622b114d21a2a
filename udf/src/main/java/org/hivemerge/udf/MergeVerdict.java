package org.hivemerge.udf;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.Facts;
import org.hivemerge.udf.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * The table function merge_verdict. Each verdict depends on its arguments alone. Only the totals
 * are kept from row to row, and their order does not matter.
 */
@Description(
    name = "merge_verdict",
    value = "_FUNC_(facts, key, ...) - Decides on one key of a batch.",
    extended =
        "Used by merge.hql, which builds the facts. Gives a row for each edit, and at the end the totals of outcomes, edits and problems.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(named_struct('scd', 2, 'as_of', 5L, 'least_hash', 7L, 'greatest_hash', 7L, 'versions', array(struct(7L, 1L, 3L))), 'key');\n"
            + "  add open 7 NULL NULL 5 NULL NULL NULL NULL NULL NULL NULL NULL key")
public final class MergeVerdict extends GenericUDTF {
  /** The columns of the result, which the key follows. */
  private enum Out {
    FINDING,
    JOINS,
    VERSION_HASH,
    VERSION_FROM,
    VERSION_TO,
    NEXT_FROM,
    NEXT_TO,
    EVENT_ORDER,
    KEY_COUNT,
    SOURCE_ROWS,
    EVENT_COUNT,
    COVERED_KEYS,
    HASH_SUM,
    EXAMPLE
  }

  private transient @Nullable Object[] row = {};
  private transient Findings findings = new Findings();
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
    List<String> names =
        Arrays.stream(Out.values())
            .map(Findings::label)
            .collect(Collectors.toCollection(ArrayList::new));
    List<ObjectInspector> types =
        new ArrayList<>(
            Arrays.asList(
                text, text, number, time, time, time, time, text, number, number, number, number,
                text, text));
    for (int i = 0; i < keyTypes.length; i++) {
      names.add("key_" + (i + 1));
      types.add(keyTypes[i]);
    }
    row = new Object[names.size()];
    findings = new Findings();
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, types);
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
    boolean keepsHistory = Objects.equals(facts.get(given, "scd"), 2);
    Judge<Object> judge = new Judge<>(facts::compareTimes, keepsHistory, facts.get(given, "as_of"));
    EventLog<Object> log =
        facts.has("events")
            ? judge.log(key, facts.text(given, "absence"), facts.text(given, "oldest"))
            : null;
    if (facts.is(given, "erased")) {
      countKey(Findings.SUPPRESSED, given, key, log);
      return;
    }
    Verdict<Object> verdict = log == null ? judge.oneEvent(key) : judge.manyEvents(key, log);
    Problem problem = verdict.problem();
    if (problem != null) {
      countKey(Findings.label(problem), given, key, log);
      findings.addExample(Findings.label(problem), example(arguments, verdict));
      return;
    }
    countKey(Findings.ofOutcome(verdict.outcome(), key.leastHash != null), given, key, log);
    if (key.leastHash == null && verdict.leavesKeyOpen(Objects.requireNonNull(key.versions))) {
      findings.total(Findings.OUTLIVED).count(null);
    }
    if (!verdict.edits().isEmpty()) {
      facts
          .texts(given, "partitions")
          .forEach(name -> findings.addExample(Findings.PARTITION, name));
      facts
          .texts(given, "new_partitions")
          .forEach(name -> findings.addExample(Findings.NEW_PARTITION, name));
      sendEdits(
          StagedEdit.of(verdict, keepsHistory && log != null, facts.is(given, "rewrites")),
          arguments);
    }
    sendEvents(verdict.toRemember(), EventMemory.REMEMBER, arguments);
    sendEvents(verdict.toForget(), EventMemory.FORGET, arguments);
  }

  @Override
  public void close() throws HiveException {
    findings.total(Findings.JUDGED).count(null);
    for (Map.Entry<String, Findings.Total> finding : findings.totals().entrySet()) {
      sendTotal(finding.getKey(), finding.getValue(), null);
      for (String example : finding.getValue().examples) {
        sendTotal(finding.getKey(), new Findings.Total(), example);
      }
    }
    findings = new Findings();
  }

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

  private void countKey(
      String finding, Object given, Evidence<Object> key, @Nullable EventLog<Object> log) {
    Findings.Total total = findings.total(finding);
    total.covered += key.covered ? 1 : 0;
    if (key.leastHash == null) {
      total.count(null);
    } else {
      total.count(log == null ? key.leastHash : log.checksum(key.leastHash));
      total.events += log == null ? 1 : log.batchSize();
      total.sourceRows += facts.number(given, "source_rows");
    }
  }

  private void sendEdits(List<StagedEdit<Object>> edits, Object[] arguments) throws HiveException {
    for (StagedEdit<Object> staged : edits) {
      Version<Object> stored = staged.edit().stored();
      if (stored != null) {
        setVersion(stored, Out.VERSION_FROM, Out.VERSION_TO);
      }
      Version<Object> result = staged.edit().result();
      if (result != null) {
        setVersion(result, Out.NEXT_FROM, Out.NEXT_TO);
      }
      findings.total(staged.joins()).count(null);
      set(Out.JOINS, staged.joins());
      set(Out.EVENT_ORDER, staged.edit().event());
      sendOfKey(
          staged.action(),
          Objects.requireNonNull(result == null ? stored : result).hash(),
          arguments);
    }
  }

  private void sendEvents(List<Event<Object>> events, String finding, Object[] arguments)
      throws HiveException {
    for (Event<Object> event : events) {
      set(Out.NEXT_FROM, event.time());
      set(Out.EVENT_ORDER, event.order());
      sendOfKey(finding, event.hash(), arguments);
    }
  }

  private void sendOfKey(String finding, @Nullable Long hash, Object[] arguments)
      throws HiveException {
    findings.total(finding).count(hash);
    set(Out.VERSION_HASH, hash);
    System.arraycopy(arguments, 1, row, row.length - keyTypes.length, keyTypes.length);
    send(finding);
  }

  private void sendTotal(String finding, Findings.Total total, @Nullable String example)
      throws HiveException {
    set(Out.KEY_COUNT, total.keys);
    set(Out.SOURCE_ROWS, total.sourceRows);
    set(Out.EVENT_COUNT, total.events);
    set(Out.COVERED_KEYS, total.covered);
    set(Out.HASH_SUM, total.hashSum.toPlainString());
    set(Out.EXAMPLE, example);
    send(finding);
  }

  private void setVersion(Version<Object> version, Out from, Out to) {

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
