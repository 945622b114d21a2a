package org.hivemerge.udf;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaBooleanObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaIntObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.junit.jupiter.api.Test;

/** The functions on Hive's own inspectors, as a statement would call them. */
class FunctionsTest {
  private static final Map<Class<?>, ObjectInspector> TYPES =
      Map.of(
          Integer.class,
          javaIntObjectInspector,
          String.class,
          javaStringObjectInspector,
          Boolean.class,
          javaBooleanObjectInspector);

  @Test
  void theHashesAreThoseOfTheManual() throws Exception {
    assertThat(call(new RowHash(), 1, "a")).isEqualTo("1634828803510323532");
    assertThat(call(new RowHash128(), 1, "a")).isEqualTo("28d7bbed1b822ce8c9a6fa69f92d3c3f");
  }

  @Test
  void anOrderSortsAsItsValuesDo() throws Exception {
    assertThat(
            List.of(
                call(new MergeOrder(), -10, "b"),
                call(new MergeOrder(), 9, "b"),
                call(new MergeOrder(), 10, "a"),
                call(new MergeOrder(), 10, "b")))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void aGuardFailsWithItsMessageAndTheKey() throws Exception {
    assertThat(call(new MergeGuard(), true, "Changed:", 7)).isEqualTo("true");
    assertThatThrownBy(() -> call(new MergeGuard(), false, "Changed:", 7, "a"))
        .hasMessage("Changed: (7, 'a')");
  }

  @Test
  void aLossNamesOnlyTheSpoiltValues() throws Exception {
    assertThat(call(new MergeLoss(), "id", "01", 1, "qty", "1.9", 1))
        .isEqualTo("qty cannot hold '1.9'");
  }

  @Test
  void aWrongArgumentIsNamedByItsPlaceAndType() {
    assertThatThrownBy(() -> call(new MergeGuard(), 1, "a"))
        .hasMessageStartingWith("MERGE_BAD_OPTION: merge_guard(")
        .hasMessageEndingWith("needs a BOOLEAN as argument 1, but got int.");
    assertThatThrownBy(() -> call(new RowHash()))
        .hasMessageEndingWith("takes at least one argument, but got 0.");
  }

  private static String call(GenericUDF function, Object... values) throws HiveException {
    function.initialize(
        Stream.of(values)
            .map(value -> TYPES.get(value.getClass()))
            .toArray(ObjectInspector[]::new));
    return String.valueOf(
        function.evaluate(
            Stream.of(values)
                .map(GenericUDF.DeferredJavaObject::new)
                .toArray(GenericUDF.DeferredObject[]::new)));
  }
}
