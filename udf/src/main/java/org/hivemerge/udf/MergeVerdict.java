package org.hivemerge.udf;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.findings.BatchJudge;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StagedEdit;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.CellText;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.Facts;
import org.hivemerge.udf.values.HiveValues;
import org.jspecify.annotations.Nullable;

/** The table function merge_verdict, which hands each key to a {@link BatchJudge}. */
@Description(
    name = "merge_verdict",
    value = "_FUNC_(facts, key, ...) - Decides on one key of a batch.",
    extended =
        "Used by merge.hql, which builds the facts. Gives a row for each edit, and at the end the totals of outcomes, edits and problems.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(named_struct('scd', 2, 'as_of', 5L, 'least_hash', 7L, 'greatest_hash', 7L, 'versions', array(struct(7L, 1L, 3L))), 'key');\n"
            + "  add open 7 NULL NULL 5 NULL NULL NULL NULL NULL NULL NULL NULL key")
public final class MergeVerdict extends GenericUDTF {
  /** The columns of the result. Any wide row follows, and then the key. */
  private enum Out implements Labelled {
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
    EXAMPLE,
    // Only if the facts' versions have these two.
    VERSION_ID,
    CELLS
  }

  private transient @Nullable Object[] row = {};
  private transient BatchJudge batch = new BatchJudge();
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
            .map(Out::label)
            .collect(Collectors.toCollection(ArrayList::new));
    List<ObjectInspector> types =
        new ArrayList<>(
            Arrays.asList(
                text, text, number, time, time, time, time, text, number, number, number, number,
                text, text));
    if (facts.hasIdsAndValues()) {
      Collections.addAll(
          types, number, PrimitiveObjectInspectorFactory.javaByteArrayObjectInspector);
    }
    names.subList(types.size(), names.size()).clear();
    if (facts.hasWideRows()) {
      names.add("source_row");
      types.add(PrimitiveObjectInspectorFactory.javaByteArrayObjectInspector);
    }
    for (int i = 0; i < keyTypes.length; i++) {
      names.add("key_" + (i + 1));
      types.add(keyTypes[i]);
    }
    row = new Object[names.size()];
    batch = new BatchJudge();
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, types);
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Object given = arguments[0];
    Evidence<Object> key = facts.evidence(given);
    for (int i = 0; i < keyTypes.length; i++) {
      key.unfitKey |= HiveValues.isUnfitForKey(arguments[1 + i], keyTypes[i]);
    }
    key.shown = () -> HiveValues.showKey(arguments, keyTypes);
    Map<String, byte[]> wideRows =
        facts.hasWideRows() ? facts.wideRows(given) : Collections.emptyMap();
    for (StagedEdit<Object> edit : batch.judge(key, facts.judge(given), facts.rewrites(given))) {
      System.arraycopy(arguments, 1, row, row.length - keyTypes.length, keyTypes.length);
      if (edit.action() == Edit.Action.ADD) {
        fetch(edit, wideRows.getOrDefault(edit.event(), wideRows.get("")));
      }
      sendEdit(edit);
    }
  }

  @Override
  public void close() throws HiveException {
    Findings findings = batch.findings();
    if (facts.hasWideRows()) {
      findings.add(Tally.FOLDED_FETCH, Total.ofKeys(1));
    }
    for (Finding finding : findings.all()) {
      sendTotal(finding, findings.total(finding), null);
      for (String example : findings.examples(finding)) {
        sendTotal(finding, Total.ofKeys(0), example);
      }
    }
    for (Map.Entry<String, Total> extract : findings.extracts().entrySet()) {
      sendTotal(Tally.EXTRACT, extract.getValue(), extract.getKey());
    }
    batch = new BatchJudge();
  }

  @Override
  public String toString() {
    return "merge_verdict";
  }

  private void fetch(StagedEdit<Object> edit, byte @Nullable [] values) {
    if (values != null) {
      row[row.length - keyTypes.length - 1] = values;
      batch.countFetched(edit);
    }
  }

  private void sendEdit(StagedEdit<Object> edit) throws HiveException {
    Version<Object> stored = edit.stored();
    if (stored != null) {
      set(Out.VERSION_FROM, stored.from());
      set(Out.VERSION_TO, stored.to());
    }
    StagedEdit.Joins joins = edit.joins();
    set(Out.JOINS, joins == null ? null : joins.label());
    set(Out.VERSION_HASH, edit.hash());
    set(Out.NEXT_FROM, edit.nextFrom());
    set(Out.NEXT_TO, edit.nextTo());
    set(Out.EVENT_ORDER, edit.event());
    if (facts.hasIdsAndValues()) {
      set(Out.VERSION_ID, edit.id());
      set(Out.CELLS, edit.values().size() == 0 ? null : CellText.bytesOf(edit.values().toString()));
    }
    send(edit.action());
  }

  private void sendTotal(Finding finding, Total total, @Nullable String example)
      throws HiveException {
    set(Out.KEY_COUNT, total.keys());
    set(Out.SOURCE_ROWS, total.sourceRows());
    set(Out.EVENT_COUNT, total.events());
    set(Out.COVERED_KEYS, total.covered());
    set(Out.HASH_SUM, total.hashSum().toPlainString());
    set(Out.EXAMPLE, example);
    send(finding);
  }

  @SuppressWarnings("EnumOrdinal") // The constants are the row's columns, in order.
  private void set(Out column, @Nullable Object value) {
    row[column.ordinal()] = value;
  }

  private void send(Finding finding) throws HiveException {
    set(Out.FINDING, finding.label());
    forward(row);
    Arrays.fill(row, null);
  }
}
