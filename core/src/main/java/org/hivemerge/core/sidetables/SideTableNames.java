package org.hivemerge.core.sidetables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.text.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * Which side tables are a target's. They are named after it, and one of its properties lists them,
 * so it keeps them through a rename. Its record would not do, because a truncation deletes that.
 */
public final class SideTableNames {
  /** A side table's usual name is the target's, two underscores and its kind. */
  public enum Kind implements Labelled {
    EVENTS,
    ERASED,
    IDS,
    REJECTED,
    STREAMS;

    public TableName nameFor(TableName target) {
      return target.withSuffix("__" + label());
    }
  }

  public static final String STREAMS_FORMAT = "hive_merge.streams.format";

  static final String TARGET_CREATED = "hive_merge.target_created";

  /** Marks a memory that its target lists, so that no other table can take it for its own. */
  static final String IS_LISTED = "hive_merge.listed";

  private static final String PROPERTY = "hive_merge.side_tables";
  private static final String CREATED = "created";
  private static final Pattern WITH_VALUES = Pattern.compile("(.+)__(events(_\\d+)?|rejected)");

  private final Directory directory;
  private final TableSchema target;
  private final Form list;

  public SideTableNames(Directory directory, TableSchema target) {
    this.directory = directory;
    this.target = target;
    list = new Form(target.properties().getOrDefault(PROPERTY, ""));
  }

  public static boolean isSideTable(Map<String, String> properties) {
    return properties.containsKey(SideTable.FORMAT) || properties.containsKey(STREAMS_FORMAT);
  }

  /** Tells whether it is a memory or a table of rejected rows, which can hold a target's values. */
  public static boolean mayHoldValues(TableSchema table) {
    return isSideTable(table.properties()) && WITH_VALUES.matcher(table.name().table()).matches();
  }

  /** The table that the target has, or else the one to make. */
  public TableName of(Kind kind) {
    TableSchema side = kind == Kind.EVENTS ? memory() : listed(kind);
    if (side != null) {
      return side.name();
    }
    TableSchema holder = kind == Kind.EVENTS ? directory.peek(usual(kind)) : null;
    // A renamed table may still have the memory of this name.
    return holder != null && isListedByAnother(holder)
        ? usual(kind).withSuffix("_" + target.createdAt())
        : usual(kind);
  }

  public TableName usual(Kind kind) {
    return kind.nameFor(target.name());
  }

  /** An erasure holds for a table under any name, and for any table of that name. */
  public List<TableName> erasedLists() {
    return Stream.of(of(Kind.ERASED), usual(Kind.ERASED))
        .distinct()
        .filter(name -> directory.peek(name) != null)
        .collect(Collectors.toList());
  }

  /** Null if it has none, be there one of an earlier table of its name. */
  public @Nullable TableSchema memory() {
    TableSchema listed = listed(Kind.EVENTS);
    TableSchema usual = listed == null ? directory.peek(usual(Kind.EVENTS)) : null;
    return usual != null && isOwnMemory(usual) ? usual : listed;
  }

  /** The name of its memory, if a later table of its former name has made a new one there. */
  public Optional<TableName> replacedMemory() {
    return listedName(Kind.EVENTS)
        .filter(name -> !name.equals(usual(Kind.EVENTS)))
        .filter(name -> directory.peek(name) != null && memory() == null);
  }

  public boolean isListed(Kind kind) {
    return listed(kind) != null;
  }

  /** Those that the property names, and that still exist. */
  public Map<Kind, TableName> listed() {
    Map<Kind, TableName> names = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      Optional.ofNullable(listed(kind)).ifPresent(side -> names.put(kind, side.name()));
    }
    return names;
  }

  /**
   * The property that lists the side tables as they are now, unless the target has it or needs
   * none.
   *
   * @param makesMemory true if a memory is about to be made, which must be listed first
   * @param hasInherited true if the list of erased keys under its present name has them all
   */
  public Map<String, String> missingNote(boolean makesMemory, boolean hasInherited) {
    Form next = Form.EMPTY;
    for (Kind kind : Kind.values()) {
      TableSchema side =
          kind == Kind.EVENTS
              ? memory()
              : directory.peek(kind == Kind.ERASED && hasInherited ? usual(kind) : of(kind));
      if (side != null && isSideTable(side.properties())) {
        next = next.with(kind.label(), side.name()).with(markOf(kind), markOf(side));
      } else if (kind == Kind.EVENTS && makesMemory) {
        next = next.with(kind.label(), of(kind)).with(markOf(kind), target.createdAt());
      }
    }
    String text = next.with(CREATED, target.createdAt()).toString();
    return text.equals(list.toString()) || (next.isEmpty() && list.isEmpty())
        ? Collections.emptyMap()
        : Collections.singletonMap(PROPERTY, text);
  }

  /** Those that it has, and that a restore takes back. Erasures and ids are for good. */
  public Map<Kind, TableSchema> restored() {
    Map<Kind, TableSchema> tables = new EnumMap<>(Kind.class);
    tables.compute(Kind.EVENTS, (unused, none) -> memory());
    tables.compute(Kind.REJECTED, (unused, none) -> directory.peek(of(Kind.REJECTED)));
    tables.values().removeIf(side -> !isSideTable(side.properties()));
    return tables;
  }

  /** Those that a copy of the target needs. A stream notes its batches anew there. */
  public Map<Kind, TableSchema> toCopy() {
    if (erasedLists().size() > 1) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          target
              + " has two lists of erased keys since its rename. Run a merge first, which joins them.");
    }
    Map<Kind, TableSchema> tables = restored();
    tables.compute(Kind.IDS, (unused, none) -> directory.peek(of(Kind.IDS)));
    erasedLists()
        .forEach(list -> tables.compute(Kind.ERASED, (unused, none) -> directory.peek(list)));
    tables.values().removeIf(side -> !isSideTable(side.properties()));
    return tables;
  }

  /** Tells whether a side table's property says what its rows mean. */
  public static boolean isCopied(String property) {
    return Arrays.asList(
            SideTable.FORMAT,
            SideTable.KEY,
            EventTable.SEQUENCE,
            EventTable.OLDEST_EVENT,
            TARGET_CREATED,
            "comment")
        .contains(property);
  }

  /** Those that make the copy of a side table belong to the copy of its target. */
  public static Map<String, String> propertiesOfCopy(TableSchema side, TableSchema copiedTarget) {
    Map<String, String> properties = new HashMap<>(side.properties());
    properties.keySet().removeIf(name -> !isCopied(name));
    properties.replace(TARGET_CREATED, Long.toString(copiedTarget.createdAt()));
    return properties;
  }

  /** Those that hold its values and serve no other table, and so should go when it is dropped. */
  public List<TableName> droppedWithTarget() {
    return Stream.of(memory(), directory.peek(of(Kind.REJECTED)))
        .filter(side -> side != null && mayHoldValues(side) && !servesAnother(side))
        .map(side -> Objects.requireNonNull(side).name())
        .collect(Collectors.toList());
  }

  /** Of the tables in the target's database, those that hold the values of a dropped table. */
  public List<TableName> leftOver(Set<TableName> tables) {
    List<TableName> found = new ArrayList<>();
    for (TableName name : tables) {
      TableName namesake = namesakeOf(name);
      // Most belong to the table whose name they bear, which need not be looked up for that.
      boolean isDoubtful =
          namesake != null
              && (namesake.equals(target.name())
                  || !tables.contains(namesake)
                  || name.table().matches(".*\\d"));
      TableSchema side = isDoubtful ? directory.peek(name) : null;
      if (side != null && mayHoldValues(side) && !uses(side) && !servesAnother(side)) {
        found.add(name);
      }
    }
    return found;
  }

  private boolean uses(TableSchema side) {
    return Stream.of(memory(), directory.peek(of(Kind.REJECTED)))
        .anyMatch(own -> own != null && own.name().equals(side.name()));
  }

  private boolean servesAnother(TableSchema side) {
    TableName name = Objects.requireNonNull(namesakeOf(side.name()));
    TableSchema namesake = name.equals(target.name()) ? null : directory.peek(name);
    if (namesake != null && new SideTableNames(directory, namesake).uses(side)) {
      return true;
    }
    // No two tables share a memory, and the search is slow.
    return !(side.properties().containsKey(TARGET_CREATED) && uses(side))
        && isListedByAnother(side);
  }

  private boolean isListedByAnother(TableSchema side) {
    Kind kind = side.properties().containsKey(TARGET_CREATED) ? Kind.EVENTS : Kind.REJECTED;
    return directory.anyNear(
        Objects.requireNonNull(namesakeOf(side.name())),
        other ->
            !other.name().equals(target.name())
                && new SideTableNames(directory, other).lists(kind, side));
  }

  /** Takes the table at the usual name. It may have been renamed or copied with the target. */
  private boolean isOwnMemory(TableSchema memory) {
    long madeFor = markOf(memory);
    boolean isYounger = memory.createdAt() > target.createdAt();
    if (memory.properties().containsKey(IS_LISTED)) {
      return list.has(Kind.EVENTS.label())
          && list.number(markOf(Kind.EVENTS)) == madeFor
          && (isOwnList() || isYounger)
          && !isListedByAnother(memory);
    }
    // A migration made it, or an earlier release that listed none.
    return madeFor == target.createdAt()
        || (isYounger && madeFor < target.createdAt() && !isListedByAnother(memory));
  }

  private @Nullable TableSchema listed(Kind kind) {
    return listedName(kind).map(directory::peek).filter(side -> lists(kind, side)).orElse(null);
  }

  private boolean lists(Kind kind, TableSchema side) {
    return listedName(kind).filter(side.name()::equals).isPresent()
        && list.number(markOf(kind)) == markOf(side);
  }

  private Optional<TableName> listedName(Kind kind) {
    return isOwnList() && list.has(kind.label())
        ? Optional.of(directory.resolve(TableName.parse(list.get(kind.label()))))
        : Optional.empty();
  }

  /** False if the property was copied from another table, as by SHOW CREATE TABLE. */
  private boolean isOwnList() {
    return list.number(CREATED) == target.createdAt();
  }

  private static @Nullable TableName namesakeOf(TableName side) {
    Matcher name = WITH_VALUES.matcher(side.table());
    return name.matches() ? new TableName(side.database(), name.group(1)) : null;
  }

  private static String markOf(Kind kind) {
    return kind.label() + "_mark";
  }

  /** What tells a side table from a later one of its name. */
  private static long markOf(TableSchema side) {
    String madeFor = side.properties().getOrDefault(TARGET_CREATED, "");
    return madeFor.matches("\\d{1,18}") ? Long.parseLong(madeFor) : side.createdAt();
  }
}
