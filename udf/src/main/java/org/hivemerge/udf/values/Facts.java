package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.Features;
import org.hivemerge.core.rules.Judge;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Turns merge_verdict's struct into what core's judge takes. Times stay Hive's own Java objects.
 */
public final class Facts {
  private static final String VERSIONS =
      "array<struct<\\w+:bigint,\\w+:(bigint|date|timestamp),\\w+:\\1(,\\w+:bigint,\\w+:binary)?>>";
  private static final String EVENTS =
      "array<struct<\\w+:bigint,\\w+:TIME,\\w+:string,\\w+:string(,\\w+:binary)?>>";

  private static final String WIDE_ROWS = "wide_rows";

  private final NamedFields fields;
  private final PrimitiveObjectInspector timeType;
  private final boolean hasIdsAndValues;
  private @Nullable Features<Object> features;

  public Facts(Arguments arguments, int position) throws UDFArgumentException {
    String expected = "the struct of facts that merge.hql builds";
    if (!(arguments.get(position) instanceof StructObjectInspector)) {
      throw arguments.wrong(position, expected);
    }
    fields = new NamedFields((StructObjectInspector) arguments.get(position));
    Matcher versions = Pattern.compile(VERSIONS).matcher(fields.typeOf("versions"));
    if (!versions.matches() || !fitTheirTypes(versions.group(1))) {
      throw arguments.wrong(position, expected);
    }
    hasIdsAndValues = versions.group(2) != null;
    timeType =
        PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector(
            TypeInfoFactory.getPrimitiveTypeInfo(versions.group(1)));
  }

  public PrimitiveObjectInspector timeType() {
    return timeType;
  }

  public boolean hasIdsAndValues() {
    return hasIdsAndValues;
  }

  /** Tells whether the facts hold the source's rows whole. */
  public boolean hasWideRows() {
    return fields.has(WIDE_ROWS);
  }

  /** The key's packed source rows, by their order, which is the empty text if they have none. */
  public Map<String, byte[]> wideRows(Object facts) {
    Map<String, byte[]> rows = new HashMap<>();
    for (@Nullable Object[] row :
        Objects.requireNonNull(fields.list(facts, WIDE_ROWS, Object[]::clone))) {
      rows.put(String.valueOf(row[0]), (byte[]) Objects.requireNonNull(row[1]));
    }
    return rows;
  }

  public Evidence<Object> evidence(Object facts) {
    Evidence<Object> key = new Evidence<>();
    key.leastHash = (Long) fields.get(facts, "least_hash");
    key.greatestHash = (Long) fields.get(facts, "greatest_hash");
    key.sourceRows = fields.number(facts, "source_rows");
    key.loss = (String) fields.get(facts, "loss");
    key.erased = fields.is(facts, "erased");
    key.deletes = fields.is(facts, "deletes");
    key.covered = fields.is(facts, "covered");

    key.storedPartitions = () -> fields.texts(facts, "partitions");
    key.sourcePartitions = () -> fields.texts(facts, "new_partitions");
    key.lossyColumns = () -> fields.texts(facts, "lossy_columns");
    key.versions = fields.list(facts, "versions", this::version);
    key.events = fields.list(facts, fields.has("events") ? "events" : "batch_rows", Facts::event);
    return key;
  }

  public Judge<Object> judge(Object facts) {
    if (features == null) {
      features = features(facts);
    }
    return new Judge<>(
        Mode.of(Objects.equals(fields.get(facts, "scd"), 2), fields.has("events")),
        this::compareTimes,
        fields.get(facts, "as_of"),
        fields.text(facts, "absence"),
        fields.text(facts, "oldest"),
        features);
  }

  public boolean rewrites(Object facts) {
    return fields.is(facts, "rewrites");
  }

  private @Nullable Version<Object> version(@Nullable Object[] row) {
    if (row[0] == null) {
      return null;
    }
    Version<Object> version = new Version<>((Long) row[0], row[1], row[2]);
    return hasIdsAndValues ? version.withId((Long) row[3]).withValues(cells(row[4])) : version;
  }

  private static @Nullable Event<Object> event(@Nullable Object[] row) {
    return row[2] == null
        ? null
        : new Event<>(
            (String) row[2],
            row[1],
            (Long) row[0],
            (String) row[3],
            cells(row.length > 4 ? row[4] : null));
  }

  private static Cells cells(@Nullable Object packed) {
    return packed == null ? Cells.NONE : Cells.parse(CellText.ofBytes((byte[]) packed));
  }

  private Features<Object> features(Object facts) {
    Features<Object> read = new Features<>();
    read.cells = new CellRoles(fields.text(facts, "cell_roles"), fields.is(facts, "whole_rows"));
    read.firstFrom = fields.get(facts, "first_from");
    read.storesStarts = fields.is(facts, "stores_starts");
    read.numbersVersions = fields.is(facts, "numbers_versions");
    read.rejects = fields.is(facts, "rejects");
    read.wasEdited = fields.is(facts, "edited");
    read.setUnfinishedBatches(fields.text(facts, "unfinished"));
    if (fields.has("batch_rows")) {
      read.extracts =
          fields.has("extracts")
              ? extracts(fields.text(facts, "extracts"))
              : Extracts.single(fields.get(facts, "as_of"));
    }
    return read;
  }

  /** Takes each extract's order and time, with a space between them and commas between extracts. */
  private Extracts<Object> extracts(String list) {
    List<String> orders = new ArrayList<>();
    List<@Nullable Object> times = new ArrayList<>();
    for (String extract : list.isEmpty() ? new String[0] : list.split(",", -1)) {
      String[] parts = extract.split(" ", 2);
      orders.add(parts[0]);
      times.add(
          parts[1].isEmpty()
              ? null
              : timeType.getPrimitiveJavaObject(CellCodec.decode(parts[1], timeType)));
    }
    return new Extracts<>(orders, times);
  }

  private int compareTimes(Object a, Object b) {
    return ObjectInspectorUtils.compare(a, timeType, b, timeType);
  }

  private boolean fitTheirTypes(String time) {
    for (String name : fields.names()) {
      if (!fields.typeOf(name).matches(typeFor(name).replace("TIME", time))) {
        return false;
      }
    }
    return fields.has("scd");
  }

  private static String typeFor(String name) {
    switch (name) {
      case "scd":
        return "int";
      case "as_of":
      case "first_from":
        return "TIME";
      case "source_rows":
      case "least_hash":
      case "greatest_hash":
        return "bigint";
      case "loss":
      case "absence":
      case "oldest":
      case "unfinished":
      case "cell_roles":
      case "extracts":
        return "string|void";
      case "versions":
        return VERSIONS;
      case "events":
      case "batch_rows":
        return EVENTS;
      case WIDE_ROWS:
        return "array<struct<\\w+:string,\\w+:binary>>";
      case "partitions":
      case "new_partitions":
      case "lossy_columns":
        return "array<string>";
      default:
        return "boolean";
    }
  }
}
