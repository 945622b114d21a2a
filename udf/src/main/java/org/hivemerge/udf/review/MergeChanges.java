package org.hivemerge.udf.review;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.hivemerge.core.Api;
import org.hivemerge.core.rules.Change;
import org.hivemerge.core.rules.ChangesRule;
import org.hivemerge.core.text.Form;
import org.hivemerge.udf.values.Arguments;
import org.jspecify.annotations.Nullable;

/** The function merge_changes. */
@Description(
    name = "merge_changes",
    value =
        "_FUNC_(rule, versions, column, ...) - Lists what one key's versions record in the rule's period, or without one what its edits change. Each count to which the key adds gets a row too.",
    extended =
        "Used by diff.hql and changes.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('type=int', array(struct('add', '0', '0', '1', '2', '4:Oslo')), 'city');\n"
            + "  false 1 NULL past_insert NULL NULL NULL")
@Api
public final class MergeChanges extends GenericUDTF {
  private static final String VERSIONS =
      "array<struct<col1:string,col2:string,col3:string,col4:string,col5:string,col6:string>>";
  private static final String ROW =
      "struct<is_count:boolean,place:int,changed_at:string,action:string,column_name:string,text_before:string,text_after:string>";
  private static final int FIRST_NAME = 2;

  private transient ObjectInspector[] types = new ObjectInspector[0];
  private transient ChangesRule rule = new ChangesRule(Form.EMPTY);

  @Override
  public StructObjectInspector initialize(StructObjectInspector row) throws UDFArgumentException {
    Arguments arguments = new Arguments(this, row);
    arguments.requireCount(arguments.count() >= FIRST_NAME, "at least two arguments");
    rule = new ChangesRule(new Form(arguments.constantText(0)));
    if (!arguments.get(1).getTypeName().equals(VERSIONS)) {
      throw arguments.wrong(1, "a list of structs of six texts");
    }
    types = arguments.all();
    for (int i = FIRST_NAME; i < types.length; i++) {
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

  private List<Change> changesIn(Object[] arguments) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Object version : (List<?>) Objects.requireNonNull(valueOf(1, arguments))) {
      rows.add(((List<?>) version).stream().map(String.class::cast).collect(Collectors.toList()));
    }
    return rule.of(rows);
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
