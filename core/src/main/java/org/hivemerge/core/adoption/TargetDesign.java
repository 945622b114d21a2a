package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.DimensionOptions;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.core.options.TimeFormat;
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
  /** Options that belong to one batch. */
  private static final Set<Option> PASSING =
      Collections.unmodifiableSet(
          EnumSet.of(
              Option.TARGET,
              Option.AS_OF,
              Option.REDEFINE,
              Option.DRY_RUN,
              Option.RUN,
              Option.STEP,
              Option.JAR));

  private final MergeOptions options;
  private final TableSchema source;

  public TargetDesign(MergeOptions options, TableSchema source) {
    this.options = options;
    this.source = source;
    options.key().forEach(name -> Lookup.column(source, Option.KEY, name));
    options.sequence().forEach(name -> Lookup.column(source, Option.SEQUENCE, name));
    Optional.ofNullable(options.feed().datedBy())
        .ifPresent(name -> Lookup.column(source, Option.DATED_BY, name));
    Optional.ofNullable(options.feed().snapshotBy())
        .ifPresent(name -> Lookup.column(source, Option.SNAPSHOT_BY, name));
  }

  /**
   * The source's columns that only delete_when uses. A new table leaves them out, or each new kind
   * of operation would count as a change of the row.
   *
   * @param wanted columns that the user has named for another purpose
   */
  public List<String> deleteMarkers(List<String> wanted) {
    Map<String, ColumnType> unused = sourceColumns();
    wanted.forEach(name -> unused.remove(nameIn(sourceColumns(), name)));
    Set<String> markers = unused.keySet();
    markers.retainAll(PredicateNames.in(Objects.toString(options.deleteWhen(), "")));
    markers.removeAll(PredicateNames.in(Objects.toString(options.scope(), "")));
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
    dates.removeAll(options.sequence());
    dates.removeAll(options.key());
    dates.removeAll(uncompared());
    dates.removeAll(PredicateNames.in(Objects.toString(options.scope(), "")));
    wanted.forEach(name -> dates.remove(nameIn(sourceColumns(), name)));
    return dates;
  }

  /** The source's column that gives the versions their times, if one does. */
  public @Nullable Column datingColumn() {
    String datedBy = options.feed().datedBy();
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
    DimensionOptions dimension = options.dimension();
    Map<String, ColumnType> columns = sourceColumns();
    omitted.forEach(name -> take(columns, name));
    options.key().stream()
        .filter(name -> !columns.containsKey(name))
        .findAny()
        .ifPresent(
            name -> {
              throw Option.KEY.refuse("names " + name + ", which cannot be left out.");
            });
    add(columns, Option.VERSION_ID, dimension.versionId(), "BIGINT");
    add(columns, Option.HASH, options.hash(), "BIGINT");
    if (options.mode().keepsHistory()) {
      String type = timeType == null ? suitedTimeType() : requireSuited(timeType);
      add(columns, Option.VALID_FROM, options.validFrom(), type);
      add(columns, Option.VALID_TO, options.validTo(), type);
      add(columns, Option.CURRENT, options.current(), flagType());
    }
    add(columns, Option.WRITTEN_AT, dimension.writtenAt(), "TIMESTAMP");
    add(columns, Option.WRITTEN_BY, dimension.writtenBy(), "STRING");
    List<Column> partitioned = new ArrayList<>();
    for (String name : partitions) {
      partitioned.add(
          new Column(nameIn(columns, name), take(columns, name), Column.Layout.PARTITION));
    }
    List<Column> all = new ArrayList<>();
    columns.forEach((name, type) -> all.add(new Column(name, type)));
    all.addAll(partitioned);
    return new TableSchema(
        options.target(), TableSchema.Kind.FULL_ACID, all, properties(Collections.emptyMap()), 0);
  }

  /** The columns to which options give a part, other than the key's. */
  public Set<String> namedColumns() {
    DimensionOptions dimension = options.dimension();
    Set<String> named = new HashSet<>(uncompared());
    named.addAll(options.timing());
    Stream.of(
            options.hash(),
            options.validFrom(),
            options.validTo(),
            options.current(),
            dimension.versionId(),
            dimension.writtenAt(),
            dimension.writtenBy())
        .filter(Objects::nonNull)
        .forEach(named::add);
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
              if (!PASSING.contains(option)) {
                properties.put(
                    option.toString(), option == Option.SOURCE ? source.toString() : value);
              }
            });
    return properties;
  }

  private Map<String, ColumnType> sourceColumns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    source.columns().forEach(column -> columns.put(column.name(), column.type()));
    return columns;
  }

  private List<String> uncompared() {
    return Stream.of(
            options.ignore(), options.dimension().overwrite(), options.dimension().overwriteAll())
        .flatMap(List::stream)
        .collect(Collectors.toList());
  }

  private String suitedTimeType() {
    if (options.dimension().timeFormat() != null) {
      return "STRING";
    }
    EndUnit unit = options.dimension().inclusiveEnd();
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
    boolean isSequence = options.feed().datedBy() == null && options.mode().hasSequence();
    return dating.type().kind() == ColumnType.Kind.DATE && !isSequence ? "DATE" : "TIMESTAMP";
  }

  private String requireSuited(String timeType) {
    TimeFormat format = options.dimension().timeFormat();
    if (format != null && (ColumnType.parse(timeType).isTime() || !format.isDigitsOnly())) {
      throw Option.TIME_FORMAT.refuse(
          "is " + format + ", which a " + timeType + " cannot hold. Leave one of them out.");
    }
    return timeType;
  }

  private String flagType() {
    List<String> values = options.dimension().currentValues();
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
      throw new Refusal(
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
