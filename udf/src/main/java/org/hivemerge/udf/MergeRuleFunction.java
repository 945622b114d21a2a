package org.hivemerge.udf;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.rules.KeyGroups;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.hive.sql.RuleField;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.NarrowRows;
import org.hivemerge.udf.values.RuleResults;
import org.jspecify.annotations.Nullable;

/**
 * The table function merge_rule. It holds one group of rows at a time, so they must come sorted.
 */
@Description(
    name = "merge_rule",
    value = "_FUNC_(rule, row, key, ...) - Runs a job's rule on the narrow rows of each key.",
    extended =
        "Used by the shipped scripts. Gives a row for each edit, and at the end the totals of its findings.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('rule=merge', named_struct('side', 'source', 'version_hash', 7L), 'key');\n"
            + "  NULL 7 NULL NULL NULL NULL NULL NULL NULL add open NULL NULL true false NULL NULL NULL NULL NULL NULL key")
@SuppressWarnings("NullAway.Init") // Hive calls initialize first.
@Api
public final class MergeRuleFunction extends GenericUDTF {
  private static final int FIRST_KEY = 2;

  private transient NarrowRows input;
  private transient RuleResults output;
  private transient KeyGroups<Object[], byte[]> groups;
  private transient PrimitiveObjectInspector[] keyTypes;
  private transient PrimitiveObjectInspector[] copyTypes;
  private transient boolean hasShuffle = true;

  // The present group.
  private transient boolean isOpen;
  private transient @Nullable String digest;
  private transient Object[] key;

  @Override
  public void configure(MapredContext context) {
    hasShuffle = !context.isMap();
  }

  @Override
  public StructObjectInspector initialize(StructObjectInspector row) throws UDFArgumentException {
    Arguments arguments = new Arguments(this, row);
    arguments.requireCount(arguments.count() >= FIRST_KEY, "at least two arguments");
    input = new NarrowRows(arguments, 1);
    keyTypes = arguments.primitivesFrom(FIRST_KEY);
    copyTypes =
        Arrays.stream(keyTypes)
            .map(
                type ->
                    ObjectInspectorUtils.getStandardObjectInspector(
                        type, ObjectInspectorCopyOption.WRITABLE))
            .toArray(PrimitiveObjectInspector[]::new);
    try {
      groups = new KeyGroups<>(new Form(arguments.constantText(0)), this::plain);
    } catch (IllegalArgumentException unknown) {
      throw arguments.wrong(0, "the text of a rule");
    }
    output = new RuleResults(input, copyTypes);
    isOpen = false;
    return output.type();
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    NarrowRow<byte[]> row = input.read(arguments[1]);
    for (int i = 0; i < keyTypes.length && row.hasKey(); i++) {
      row.unfitKey |= HiveValues.isUnfitForKey(arguments[FIRST_KEY + i], keyTypes[i]);
    }
    String itsDigest = input.digestOf(arguments[1]);
    if (isOpen) {
      int order =
          input.has(RuleField.KEY_DIGEST)
              ? Objects.compare(digest, itsDigest, Comparator.nullsFirst(Comparator.naturalOrder()))
              : compare(key, arguments);
      if (order != 0) {
        requireSorted(
            order < 0 || row.unfitKey || isUnfit(key) || (itsDigest == null && digest != null));
        endGroup();
      }
    }
    if (!isOpen) {
      isOpen = true;
      digest = itsDigest;
      key = copyOfKey(arguments);
    }
    if (row.hasKey() && keyTypes.length > 0) {
      groups.add(
          row,
          known -> compare(known, arguments) == 0,
          () -> digest == null ? key : copyOfKey(arguments));
    } else {
      groups.add(row);
    }
  }

  @Override
  public void close() throws HiveException {
    if (output == null) {
      return;
    }
    endGroup();
    Findings findings = groups.findings();
    if (input.has(RuleField.SOURCE_ROW)) {
      findings.count(Count.FOLDED_FETCH, 1);
    }
    for (Finding finding : findings.all()) {
      forward(output.ofTotal(finding, findings.total(finding), null));
      for (String example : findings.examples(finding)) {
        forward(output.ofTotal(finding, Total.ofKeys(0), example));
      }
    }
    for (Map.Entry<String, Total> extract : findings.extracts().entrySet()) {
      forward(output.ofTotal(Count.EXTRACT, extract.getValue(), extract.getKey()));
    }
  }

  @Override
  public String toString() {
    return "merge_rule";
  }

  private void endGroup() throws HiveException {
    List<Map.Entry<Object @Nullable [], RowEdit<byte[]>>> edits = new ArrayList<>(0);
    groups.endGroup((itsKey, edit) -> edits.add(new SimpleImmutableEntry<>(itsKey, edit)));
    for (Map.Entry<Object @Nullable [], RowEdit<byte[]>> keyed : edits) {
      RowEdit<byte[]> edit = keyed.getValue();
      if (edit.kind == EditKind.ADD && edit.source != null) {
        groups.findings().add(Count.FETCHED, Total.ofHash(edit.hash));
      }
      if (!edit.isByPlace) {
        forward(output.ofEdit(edit, digest, keyed.getKey()));
      }
    }
    isOpen = false;
  }

  /** A plan without the CLUSTER BY would split keys, and give wrong edits in silence. */
  private void requireSorted(boolean isAscending) {
    if (!isAscending || !hasShuffle) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          "Hive has not sorted the rows of a CLUSTER BY, and nothing was written. Use a server that the manual lists.");
    }
  }

  private int compare(Object[] known, Object[] arguments) {
    int order = 0;
    for (int i = 0; order == 0 && i < keyTypes.length; i++) {
      order =
          ObjectInspectorUtils.compare(
              known[i], copyTypes[i], arguments[FIRST_KEY + i], keyTypes[i]);
    }
    return order;
  }

  /** The place of such a key in the order depends on the server. */
  private boolean isUnfit(Object[] known) {
    return digest == null
        && IntStream.range(0, known.length)
            .anyMatch(i -> HiveValues.isUnfitForKey(known[i], copyTypes[i]));
  }

  private Object[] copyOfKey(Object[] arguments) {
    Object[] copy = new Object[keyTypes.length];
    Arrays.setAll(
        copy,
        i ->
            ObjectInspectorUtils.copyToStandardObject(
                arguments[FIRST_KEY + i], keyTypes[i], ObjectInspectorCopyOption.WRITABLE));
    return copy;
  }

  private List<@Nullable Object> plain(Object[] known) {
    return IntStream.range(0, known.length)
        .mapToObj(i -> HiveValues.plain(known[i], copyTypes[i]))
        .collect(Collectors.toList());
  }
}
