package org.hivemerge.udf;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.StagedEdit;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Timeline;
import org.hivemerge.core.timeline.Verdict;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** The table function merge_verdict. It keeps no state, so the order of rows does not matter. */
@Description(
    name = "merge_verdict",
    value =
        "_FUNC_(as_of, least_hash, greatest_hash, loss, versions, key, ...) - Decides on one key of"
            + " a batch.",
    extended =
        "Used by merge.hql. as_of is NULL for type 1, and versions is an array of struct(hash,"
            + " valid_from, valid_to). Gives a row for the outcome or problem, and one for each"
            + " edit.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(5L, 7L, 7L, NULL, array(struct(7L, 1L, 9L)), 'a key');\n"
            + "  unchanged NULL NULL NULL NULL")
public final class MergeVerdict extends GenericUDTF {
  private static final int AS_OF = 0;
  private static final int LEAST_HASH = 1;
  private static final int GREATEST_HASH = 2;
  private static final int LOSS = 3;
  private static final int VERSIONS = 4;
  private static final int KEY = 5;

  private transient PrimitiveObjectInspector[] types = {};
  private transient PrimitiveObjectInspector[] keyTypes = {};

  @SuppressWarnings("NullAway.Init") // Hive calls initialize first.
  private transient VersionReader versions;

  @Override
  public StructObjectInspector initialize(StructObjectInspector row) throws UDFArgumentException {
    Arguments arguments =
        new Arguments(
            "merge_verdict(as_of, least_hash, greatest_hash, loss, versions, key, ...)", row);
    arguments.requireCount(arguments.count() > KEY, "at least six arguments");
    versions = new VersionReader(arguments, VERSIONS);
    PrimitiveObjectInspector time = versions.timeType();
    types =
        new PrimitiveObjectInspector[] {
          arguments.primitive(AS_OF, "a " + time.getTypeName(), time.getPrimitiveCategory()),
          arguments.primitive(LEAST_HASH, "a BIGINT", PrimitiveCategory.LONG),
          arguments.primitive(GREATEST_HASH, "a BIGINT", PrimitiveCategory.LONG),
          arguments.primitive(LOSS, "a STRING", PrimitiveCategory.STRING)
        };
    keyTypes = arguments.primitivesFrom(KEY);
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        Arrays.asList("finding", "joins", "version_hash", "version_from", "example"),
        Arrays.asList(
            javaStringObjectInspector,
            javaStringObjectInspector,
            javaLongObjectInspector,
            time,
            javaStringObjectInspector));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Long hash = Values.asLong(arguments[LEAST_HASH], types[LEAST_HASH]);
    if (hash == null) {
      return; // The batch does not hold this key.
    }
    Object loss = Values.plain(arguments[LOSS], types[LOSS]);
    Verdict<Object> verdict =
        loss != null ? Verdict.refused(Problem.LOSSY_CAST) : decide(hash, arguments);
    Problem problem = verdict.problem();
    if (problem != null) {
      String key = Values.showKey(arguments, keyTypes);
      forwardFinding(problem, loss == null ? key : loss + " at key " + key);
      return;
    }
    forwardFinding(verdict.outcome(), null);
    for (StagedEdit<Object> edit : StagedEdit.of(verdict)) {
      Version<Object> version = edit.version();
      forward(new Object[] {edit.action(), edit.joins(), version.hash(), version.from(), null});
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "merge_verdict";
  }

  private Verdict<Object> decide(Long hash, Object[] arguments) {
    for (int i = 0; i < keyTypes.length; i++) {
      if (Values.isUnfitForKey(arguments[KEY + i], keyTypes[i])) {
        return Verdict.refused(Problem.NULL_KEY);
      }
    }
    if (!hash.equals(Values.asLong(arguments[GREATEST_HASH], types[GREATEST_HASH]))) {
      return Verdict.refused(Problem.DUPLICATE_KEY);
    }
    List<Version<Object>> stored = versions.read(arguments[VERSIONS]);
    if (stored == null) {
      return Verdict.refused(Problem.NULL_STORED_HASH);
    }
    Timeline<Object> timeline = new Timeline<>(stored, versions::compareTimes);
    Object asOf = VersionReader.time(arguments[AS_OF], types[AS_OF]);
    return asOf == null ? timeline.overwrite(hash) : timeline.extend(hash, asOf);
  }

  private void forwardFinding(Enum<?> finding, @Nullable String example) throws HiveException {
    forward(new Object[] {Findings.label(finding), null, null, null, example});
  }
}
