package org.hivemerge.udf.review;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.rules.Change;
import org.hivemerge.core.rules.Difference;
import org.hivemerge.core.rules.States;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.hivemerge.udf.values.Arguments;
import org.jspecify.annotations.Nullable;

/** The function merge_changes. */
@Description(
    name = "merge_changes",
    value =
        "_FUNC_(versions, since, until, column, ...) - Lists what one key's versions record from since on, or without a since what its edits change. Each count to which the key adds gets a row too.",
    extended =
        "Used by diff.hql and changes.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(array(struct('add', '0', '0', '1', '2', '4:Oslo')), NULL, NULL, 'city');\n"
            + "  false 1 NULL past_insert NULL NULL NULL")
public final class MergeChanges extends GenericUDTF {
  private static final String VERSIONS =
      "array<struct<col1:string,col2:string,col3:string,col4:string,col5:string,col6:string>>";
  private static final String ROW =
      "struct<is_count:boolean,place:int,changed_at:string,action:string,column_name:string,text_before:string,text_after:string>";
  private static final int FIRST_NAME = 3;

  private transient ObjectInspector[] types = new ObjectInspector[0];

  @Override
  public StructObjectInspector initialize(StructObjectInspector row) throws UDFArgumentException {
    Arguments arguments = new Arguments("merge_changes(versions, since, until, column, ...)", row);
    arguments.requireCount(arguments.count() >= FIRST_NAME, "at least three arguments");
    if (!arguments.get(0).getTypeName().equals(VERSIONS)) {
      throw arguments.wrong(0, "a list of structs of six texts");
    }
    types = new ObjectInspector[arguments.count()];
    types[0] = arguments.get(0);
    for (int i = 1; i < types.length; i++) {
      types[i] = arguments.text(i);
    }
    return (StructObjectInspector)
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
            TypeInfoUtils.getTypeInfoFromTypeString(ROW));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    List<Change> changes = changesIn(arguments);
    int place = 0;
    for (Change change : changes) {
      forward(rowOf(false, ++place, change, arguments));
    }
    for (Change tally : Change.tallies(changes)) {
      forward(rowOf(true, tally.rank(), tally, arguments));
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "merge_changes";
  }

  /** A struct holds the edit or NULL, the start and end as stored and to come, and the values. */
  private List<Change> changesIn(Object[] arguments) {
    List<Version<String>> stored = new ArrayList<>();
    List<List<?>> edits = new ArrayList<>();
    for (Object version : (List<?>) Objects.requireNonNull(valueOf(0, arguments))) {
      List<?> fields = (List<?>) version;
      if (fields.get(0) == null) {
        stored.add(versionIn(fields, 1));
      } else {
        edits.add(fields);
      }
    }
    String since = textOf(1, arguments);
    if (since != null) {
      return new States(stored).recorded(since, textOf(2, arguments));
    }
    Difference difference = new Difference(stored);
    for (List<?> edit : edits) {
      difference.edit(
          Objects.requireNonNull(Findings.labelled((String) edit.get(0))),
          versionIn(edit, 1),
          versionIn(edit, 3));
    }
    return difference.changes();
  }

  private static Version<String> versionIn(List<?> fields, int start) {
    return new Version<>(0, (String) fields.get(start), (String) fields.get(start + 1))
        .withValues(Cells.parse((String) fields.get(5)));
  }

  private List<@Nullable Object> rowOf(
      boolean isCount, int place, Change change, Object[] arguments) {
    String column =
        change.column() == Change.WHOLE_ROW
            ? null
            : textOf(FIRST_NAME + change.column(), arguments);
    return Arrays.asList(
        isCount,
        place,
        change.time(),
        change.action().label(),
        column,
        change.oldValue(),
        change.newValue());
  }

  private @Nullable String textOf(int position, Object[] arguments) {
    return Objects.toString(valueOf(position, arguments), null);
  }

  private @Nullable Object valueOf(int position, Object[] arguments) {
    return ObjectInspectorUtils.copyToStandardJavaObject(arguments[position], types[position]);
  }
}
