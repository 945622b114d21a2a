package org.hivemerge.spark.acid.orc;

import java.sql.Date;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.jspecify.annotations.Nullable;

/**
 * Lets ORC skip groups of rows by their statistics. Those of other types can mislead: they know no
 * NaN, round times, pad CHAR, and sort other text and older days differently from Spark.
 */
public final class OrcFilter {
  private final Map<String, PredicateLeaf.Type> types = new HashMap<>();

  /** Adds a comparison of a column with values. */
  private interface Comparison {
    void addTo(
        SearchArgument.Builder builder, String column, PredicateLeaf.Type type, Object[] values);
  }

  public OrcFilter(HiveTable table) {
    for (HiveColumn column : table.dataColumns()) {
      PredicateLeaf.Type type = typeOf(column.type());
      // ORC parses the name, and takes digits as a column's number.
      if (type != null && column.name().matches("[a-z_]\\w*")) {
        types.put(column.name(), type);
      }
    }
  }

  public boolean decidesAsSparkDoes(Filter filter) {
    return translate(filter) != null;
  }

  public @Nullable SearchArgument searchArgument(List<Filter> filters) {
    if (filters.stream().noneMatch(this::decidesAsSparkDoes)) {
      return null;
    }
    SearchArgument.Builder all = SearchArgumentFactory.newBuilder().startAnd();
    filters.stream().map(this::translate).filter(Objects::nonNull).forEach(one -> one.accept(all));
    return all.end().build();
  }

  private @Nullable Consumer<SearchArgument.Builder> translate(Filter filter) {
    if (filter instanceof And) {
      And and = (And) filter;
      return group(SearchArgument.Builder::startAnd, translate(and.left()), translate(and.right()));
    }
    if (filter instanceof Or) {
      Or or = (Or) filter;
      return group(SearchArgument.Builder::startOr, translate(or.left()), translate(or.right()));
    }
    if (filter instanceof Not) {
      return not(translate(((Not) filter).child()));
    }
    if (filter instanceof IsNull || filter instanceof IsNotNull) {
      Consumer<SearchArgument.Builder> isNull =
          leaf(filter, (b, column, type, none) -> b.isNull(column, type));
      return filter instanceof IsNull ? isNull : not(isNull);
    }
    if (filter instanceof In) {
      Object[] values = ((In) filter).values();
      return values.length == 0 ? null : leaf(filter, SearchArgument.Builder::in, values);
    }
    if (filter instanceof EqualTo) {
      return leaf(filter, SearchArgument.Builder::in, ((EqualTo) filter).value());
    }
    Comparison less = (b, column, type, values) -> b.lessThan(column, type, values[0]);
    Comparison atMost = (b, column, type, values) -> b.lessThanEquals(column, type, values[0]);
    if (filter instanceof LessThan) {
      return leaf(filter, less, ((LessThan) filter).value());
    }
    if (filter instanceof LessThanOrEqual) {
      return leaf(filter, atMost, ((LessThanOrEqual) filter).value());
    }
    if (filter instanceof GreaterThan) {
      return not(leaf(filter, atMost, ((GreaterThan) filter).value()));
    }
    return filter instanceof GreaterThanOrEqual
        ? not(leaf(filter, less, ((GreaterThanOrEqual) filter).value()))
        : null;
  }

  private @Nullable Consumer<SearchArgument.Builder> leaf(
      Filter filter, Comparison comparison, Object... values) {
    String column = filter.references()[0];
    PredicateLeaf.Type type = types.get(column);
    Object[] literals = Arrays.stream(values).map(OrcFilter::literal).toArray();
    if (type == null || !Arrays.stream(literals).allMatch(type.getValueClass()::isInstance)) {
      return null;
    }
    return builder -> comparison.addTo(builder, column, type, literals);
  }

  private static @Nullable Consumer<SearchArgument.Builder> not(
      @Nullable Consumer<SearchArgument.Builder> part) {
    return group(SearchArgument.Builder::startNot, part, builder -> {});
  }

  private static @Nullable Consumer<SearchArgument.Builder> group(
      Function<SearchArgument.Builder, SearchArgument.Builder> start,
      @Nullable Consumer<SearchArgument.Builder> first,
      @Nullable Consumer<SearchArgument.Builder> second) {
    if (first == null || second == null) {
      return null;
    }
    return builder -> {
      first.andThen(second).accept(start.apply(builder));
      builder.end();
    };
  }

  private static @Nullable Object literal(@Nullable Object value) {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    }
    if (value instanceof String) {
      return ((String) value).chars().allMatch(c -> c < 128) ? value : null;
    }
    if (value instanceof Date || value instanceof LocalDate) {
      LocalDate day = value instanceof Date ? ((Date) value).toLocalDate() : (LocalDate) value;
      boolean isPlain = day.isAfter(StoredTimes.FIRST_GREGORIAN_DAY) && day.getYear() <= 9999;
      // A zone can lack a whole day.
      return isPlain && Date.valueOf(day).toLocalDate().equals(day) ? Date.valueOf(day) : null;
    }
    return value;
  }

  private static PredicateLeaf.@Nullable Type typeOf(ColumnType type) {
    switch (type.kind()) {
      case BOOLEAN:
        return PredicateLeaf.Type.BOOLEAN;
      case INTEGER:
        return PredicateLeaf.Type.LONG;
      case DATE:
        return PredicateLeaf.Type.DATE;
      case TEXT:
        return type.isPadded() ? null : PredicateLeaf.Type.STRING;
      default:
        return null;
    }
  }
}
