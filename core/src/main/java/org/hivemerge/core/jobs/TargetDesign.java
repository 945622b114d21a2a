package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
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
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Spelling;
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
              Option.TARGET, Option.AS_OF, Option.DRY_RUN, Option.RUN, Option.STEP, Option.JAR));

  private final MergeOptions options;
  private final TableSchema source;

  public TargetDesign(MergeOptions options, TableSchema source) {
    this.options = options;
    this.source = source;
    options.key().forEach(name -> Lookup.column(source, Option.KEY, name));
    options.sequence().forEach(name -> Lookup.column(source, Option.SEQUENCE, name));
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
    Stream.of(options.key(), options.sequence(), options.ignore()).forEach(markers::removeAll);
    return new ArrayList<>(markers);
  }

  /**
   * The table to create.
   *
   * @param partitions the source's columns to partition by
   * @param omitted those to leave out, such as a column that only marks deletes
   * @param timeType that of the versions' boundaries, or null for one that suits the sequence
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
    add(columns, Option.HASH, options.hash(), "BIGINT");
    if (options.mode().keepsHistory()) {
      String type = timeType == null ? suitedTimeType() : timeType;
      add(columns, Option.VALID_FROM, options.validFrom(), type);
      add(columns, Option.VALID_TO, options.validTo(), type);
      add(columns, Option.CURRENT, options.current(), "BOOLEAN");
    }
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

  /**
   * The options that an existing table calls for beyond the given ones, by their variables' names.
   */
  public Map<String, String> inferredFor(TableSchema target) {
    Map<String, String> inferred = new TreeMap<>();
    if (options.mode().keepsHistory()
        && options.given().get(Option.VALID_FROM) == null
        && target.column("valid_from") == null) {
      inferred.put(Option.VALID_FROM.toString(), "none");
    }
    Set<String> filled =
        new HashSet<>(
            Arrays.asList(
                options.hash(), options.validFrom(), options.validTo(), options.current()));
    // A table that looks like history must not pass for type 1, nor lose its current flag.
    List<String> own =
        target.columns().stream()
            .filter(
                column -> source.column(column.name()) == null && !filled.contains(column.name()))
            .filter(
                column ->
                    !column.type().isTime() && column.type().kind() != ColumnType.Kind.BOOLEAN)
            .map(column -> Names.quoted(column.name()))
            .collect(Collectors.toList());
    if (options.given().get(Option.IGNORE) == null && !own.isEmpty()) {
      inferred.put(Option.IGNORE.toString(), String.join(", ", own));
    }
    return inferred;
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

  private String suitedTimeType() {
    Column first = options.mode().hasSequence() ? source.column(options.sequence().get(0)) : null;
    return first != null && first.type().family().equals(ColumnType.BIGINT.family())
        ? "BIGINT"
        : "TIMESTAMP";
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
