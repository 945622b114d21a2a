package org.hivemerge.core.record;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Syntax;
import org.hivemerge.core.options.Trait;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/**
 * The options that give a target's rows their meaning, as its merges have had them. A column is
 * known by its place, so it may be renamed, and one that is added later may get any role.
 */
public final class Meaning {
  /** Those that a rehash changes on purpose. */
  public static final Set<Option> OF_HASHES =
      Collections.unmodifiableSet(
          EnumSet.of(
              Option.HASH,
              Option.CURRENT,
              Option.IGNORE,
              Option.OVERWRITE,
              Option.OVERWRITE_ALL,
              Option.VERSION_ID,
              Option.WRITTEN_AT,
              Option.WRITTEN_BY));

  /** Those by which a rollback reads and reopens versions. */
  public static final Set<Option> OF_HISTORY =
      Collections.unmodifiableSet(
          EnumSet.of(
              Option.KEY,
              Option.VALID_FROM,
              Option.VALID_TO,
              Option.CURRENT,
              Option.OPEN_END,
              Option.CURRENT_VALUES,
              Option.INCLUSIVE_END,
              Option.TIME_FORMAT,
              Option.FIRST_FROM,
              Option.WRITTEN_AT,
              Option.WRITTEN_BY,
              Option.VERSION_ID));

  /** The stored rows mean the same once a table has gained one of these. */
  private static final Set<Option> MAY_BE_GAINED =
      EnumSet.of(Option.SEQUENCE, Option.DATED_BY, Option.OPEN_END, Option.FIRST_FROM);

  private static final String WIDTH = "columns";
  private static final String NONE = "none";

  private final Form fields;
  private final TableSchema target;
  private final List<String> names;

  Meaning(Form fields, TableSchema target) {
    this.fields = fields;
    this.target = target;
    names = target.inLastingOrder().stream().map(Column::name).collect(Collectors.toList());
  }

  /** Tells whether an option names columns of the target. A sequence names those of the source. */
  public static boolean givesRole(Option option) {
    return option.is(Trait.RECORDED)
        && (option.syntax() == Syntax.COLUMN || option.syntax() == Syntax.COLUMNS)
        && option != Option.SEQUENCE
        && option != Option.DATED_BY;
  }

  /** False until a first merge is done. */
  public boolean isKnown() {
    return !fields.isEmpty();
  }

  public boolean has(Option option) {
    return fields.has(option.label());
  }

  /** Today's names of the columns that had this role. Only a key misses a dropped one. */
  public List<String> columns(Option role) {
    return Arrays.stream(fields.get(role.label()).split(",", -1))
        .filter(place -> place.matches("\\d{1,9}") && Integer.parseInt(place) < names.size())
        .map(place -> names.get(Integer.parseInt(place)))
        .filter(name -> role == Option.KEY || target.column(name) != null)
        .collect(Collectors.toList());
  }

  /** Takes over those of the options. */
  public Meaning with(MergeOptions options, Set<Option> taken) {
    Form next = fields.with(WIDTH, names.size());
    for (Option option : taken) {
      List<String> columns = columnsOf(option, options);
      next =
          next.with(option.label(), columns == null ? valueOf(option, options) : placesOf(columns));
    }
    return new Meaning(next, target);
  }

  /** Refuses options under which the rows would mean something else. */
  public void require(MergeOptions options, Set<Option> compared, String advice) {
    if (!isKnown()) {
      return;
    }
    // A forgotten type or sequence changes other options' defaults, and so comes first.
    Set<Option> ordered = new LinkedHashSet<>(Arrays.asList(Option.SCD, Option.SEQUENCE));
    ordered.addAll(compared);
    ordered.retainAll(compared);
    for (Option option : ordered) {
      List<String> columns = columnsOf(option, options);
      if (columns != null) {
        requireColumns(option, columns, advice);
      } else if (has(option) || !MAY_BE_GAINED.contains(option)) {
        requireSame(option, valueOf(option, options), fields.get(option.label()), advice);
      }
    }
  }

  public void requireColumns(Option role, List<String> given, String advice) {
    Set<String> old = new TreeSet<>(given);
    if (role != Option.KEY) {
      old.removeIf(name -> !names.contains(name) || names.indexOf(name) >= fields.number(WIDTH));
    }
    Set<String> recorded = new TreeSet<>(columns(role));
    if (isKnown() && !old.equals(recorded)) {
      requireSame(role, String.join(", ", given), String.join(", ", recorded), advice);
    }
  }

  Form fields() {
    return fields;
  }

  private void requireSame(Option option, String given, String recorded, String advice) {
    if (!given.equals(recorded)) {
      throw option.refuse(
          String.format(
              "is %s, but %s has been merged with %s. %s",
              given.isEmpty() ? NONE : Messages.quote(given),
              target,
              recorded.isEmpty() ? NONE : Messages.quote(recorded),
              advice));
    }
  }

  private String placesOf(List<String> columns) {
    return columns.stream()
        .map(name -> Integer.toString(names.indexOf(name)))
        .collect(Collectors.joining(","));
  }

  /** Returns null for an option that gives none of the target's columns a role. */
  private static @Nullable List<String> columnsOf(Option option, MergeOptions options) {
    boolean isIdle =
        !options.mode().keepsHistory()
            && (option == Option.VALID_FROM || option == Option.VALID_TO);
    return !givesRole(option) ? null : isIdle ? Collections.emptyList() : options.list(option);
  }

  /** Returns the empty text for an option that is not set, or that may differ in each batch. */
  private static String valueOf(Option option, MergeOptions options) {
    Object value =
        option.is(Trait.RECORDED) && options.has(option) ? options.given().value(option) : "";
    if (value instanceof List) {
      return String.join(option == Option.SEQUENCE ? ", " : ",", options.list(option));
    }
    return value instanceof AsOf ? AsOf.textOf(((AsOf) value).value()) : String.valueOf(value);
  }
}
