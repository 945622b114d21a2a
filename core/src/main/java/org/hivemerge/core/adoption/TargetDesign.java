package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.LostCharacters;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.PredicateNames;
import org.jspecify.annotations.Nullable;

/**
 * Designs a target for a source, or fits an existing table to it. Either way its properties hold
 * the options.
 */
public final class TargetDesign {

  private final MergeOptions options;
  private final TableSchema source;

  public TargetDesign(MergeOptions options, TableSchema source) {
    this.options = options;
    this.source = source;
    for (Option option :
        Arrays.asList(Option.KEY, Option.SEQUENCE, Option.DATED_BY, Option.SNAPSHOT_BY)) {
      options.list(option).forEach(name -> Lookup.column(source, option, name));
    }
  }

  /**
   * The source's columns that only mark deletes or truncations. A new table leaves them out, or
   * each new kind of operation would count as a change of the row.
   *
   * @param wanted columns that the user has named for another purpose
   */
  public List<String> deleteMarkers(List<String> wanted) {
    Map<String, ColumnType> unused = sourceColumns();
    wanted.forEach(name -> unused.remove(nameIn(sourceColumns(), name)));
    Set<String> markers = unused.keySet();
    markers.retainAll(PredicateNames.in(String.join(" ", options.markers().values())));
    markers.removeAll(PredicateNames.in(Objects.toString(options.text(Option.SCOPE), "")));
    markers.removeAll(options.key());
    markers.removeAll(namedColumns());
    return new ArrayList<>(markers);
  }

  /**
   * The source's columns that only date its rows. A new table leaves them out, because a version's
   * start holds that date.
   *
   * @param wanted columns that the user has named for another purpose
   */
  public List<String> rowDates(List<String> wanted) {
    List<String> dates = new ArrayList<>(options.timing());
    dates.removeAll(options.list(Option.SEQUENCE));
    dates.removeAll(options.key());
    Stream.of(Option.IGNORE, Option.OVERWRITE, Option.OVERWRITE_ALL)
        .forEach(uncompared -> dates.removeAll(options.list(uncompared)));
    dates.removeAll(PredicateNames.in(Objects.toString(options.text(Option.SCOPE), "")));
    wanted.forEach(name -> dates.remove(nameIn(sourceColumns(), name)));
    return dates;
  }

  /** The source's column that gives the versions their times, if one does. */
  public @Nullable Column datingColumn() {
    String datedBy = options.text(Option.DATED_BY);
    if (datedBy != null) {
      return source.column(datedBy);
    }
    return options.timing().isEmpty() ? null : source.column(options.timing().get(0));
  }

  /**
   * The table to create.
   *
   * @param partitions the source's columns to partition by
   * @param omitted those to leave out, such as a column that only marks deletes
   * @param timeType that of the versions' boundaries, or null for one that suits the options
   */
  public TableSchema newTable(
      List<String> partitions, List<String> omitted, @Nullable String timeType) {
    Map<String, ColumnType> columns = sourceColumns();
    omitted.forEach(name -> take(columns, name));
    options.key().stream()
        .filter(name -> !columns.containsKey(name))
        .findAny()
        .ifPresent(
            name -> {
              throw Option.KEY.refuse("names " + name + ", which cannot be left out.");
            });
    add(columns, Option.VERSION_ID, options.text(Option.VERSION_ID), "BIGINT");
    add(columns, Option.HASH, options.text(Option.HASH), "BIGINT");
    if (options.mode().keepsHistory()) {
      String type = timeType == null ? suitedTimeType() : requireSuited(timeType);
      add(columns, Option.VALID_FROM, options.text(Option.VALID_FROM), type);
      add(columns, Option.VALID_TO, options.text(Option.VALID_TO), type);
      add(columns, Option.CURRENT, options.text(Option.CURRENT), flagType());
    }
    add(columns, Option.WRITTEN_AT, options.text(Option.WRITTEN_AT), "TIMESTAMP");
    add(columns, Option.WRITTEN_BY, options.text(Option.WRITTEN_BY), "STRING");
    List<Column> partitioned = new ArrayList<>();
    for (String name : partitions) {
      partitioned.add(
          new Column(nameIn(columns, name), take(columns, name), Column.Layout.PARTITION));
    }
    List<Column> all = new ArrayList<>();
    columns.forEach((name, type) -> all.add(new Column(name, type)));
    all.addAll(partitioned);
    return new TableSchema(
        options.target(), TableSchema.Kind.WRITABLE, all, properties(Collections.emptyMap()), 0);
  }

  /** The columns to which options give a part, other than the key's. */
  public Set<String> namedColumns() {
    Set<String> named = new HashSet<>(options.timing());
    Option.all(option -> Meaning.givesRole(option) && option != Option.KEY)
        .forEach(role -> named.addAll(options.list(role)));
    return named;
  }

  /** The columns of an existing table that the source lacks, and that no option names. */
  public List<Column> unexplainedColumns(TableSchema target) {
    Set<String> named = namedColumns();
    return target.columns().stream()
        .filter(column -> source.column(column.name()) == null && !named.contains(column.name()))
        .collect(Collectors.toList());
  }

  /** The variable that has those columns ignored, unless the user has a list already. */
  public Map<String, String> inferredFor(TableSchema target) {
    String own =
        unexplainedColumns(target).stream()
            .map(column -> Names.quoted(column.name()))
            .collect(Collectors.joining(", "));
    return options.given().get(Option.IGNORE) != null || own.isEmpty()
        ? Collections.emptyMap()
        : Collections.singletonMap(Option.IGNORE.toString(), own);
  }

  /** The properties that keep the options with the table, and those inferred. */
  public Map<String, String> properties(Map<String, String> inferred) {
    Map<String, String> properties = new TreeMap<>(inferred);
    options
        .given()
        .explicit()
        .forEach(
            (option, value) -> {
              if (option.staysWithTable()) {
                properties.put(
                    option.toString(), option == Option.SOURCE ? source.toString() : value);
              }
            });
    LostCharacters.addSampleTo(properties);
    return properties;
  }

  private Map<String, ColumnType> sourceColumns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    source.columns().forEach(column -> columns.put(column.name(), column.type()));
    return columns;
  }

  private String suitedTimeType() {
    if (options.timeFormat() != null) {
      return "STRING";
    }
    EndUnit unit = options.inclusiveEnd();
    if (unit != null) {
      return unit == EndUnit.ONE ? "BIGINT" : unit == EndUnit.DAY ? "DATE" : "TIMESTAMP";
    }
    Column dating = datingColumn();
    if (dating == null) {
      return "TIMESTAMP";
    }
    if (dating.type().family().equals(ColumnType.BIGINT.family())) {
      return "BIGINT";
    }
    boolean isSequence = !options.has(Option.DATED_BY) && options.mode().hasSequence();
    return dating.type().kind() == ColumnType.Kind.DATE && !isSequence ? "DATE" : "TIMESTAMP";
  }

  private String requireSuited(String timeType) {
    TimeFormat format = options.timeFormat();
    if (format != null && (ColumnType.parse(timeType).isTime() || !format.isDigitsOnly())) {
      throw Option.TIME_FORMAT.refuse(
          "is " + format + ", which a " + timeType + " cannot hold. Leave one of them out.");
    }
    return timeType;
  }

  private String flagType() {
    List<String> values = options.list(Option.CURRENT_VALUES);
    if (values.isEmpty()) {
      return "BOOLEAN";
    }
    return values.stream().allMatch(History::isFlagDigit) ? "INT" : "STRING";
  }

  private void add(
      Map<String, ColumnType> columns, Option option, @Nullable String name, String type) {
    if (name != null && columns.put(name, ColumnType.parse(type)) != null) {
      throw option.refuse(
          "is " + name + ", but " + source + " has a column of that name. Choose another.");
    }
  }

  /** Removes a column, and returns its type. */
  private static ColumnType take(Map<String, ColumnType> columns, String typed) {
    return Objects.requireNonNull(columns.remove(nameIn(columns, typed)));
  }

  private static String nameIn(Map<String, ColumnType> columns, String typed) {
    String name = typed.trim().replace("`", "").toLowerCase(Locale.ROOT);
    if (!columns.containsKey(name)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The new table has no column "
              + Messages.quote(typed)
              + ". The nearest name is "
              + Spelling.nearest(name, columns.keySet())
              + ".");
    }
    return name;
  }
}
