package org.hivemerge.cli.flags;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.core.options.Option;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The options of a merge as flags. The server reads their values, so that scripts and the command
 * agree.
 */
public final class MergeFlags {
  public static final Set<Option> OF_TARGET =
      Collections.unmodifiableSet(
          EnumSet.of(
              Option.TARGET,
              Option.KEY,
              Option.SCD,
              Option.HASH,
              Option.VALID_FROM,
              Option.VALID_TO,
              Option.CURRENT,
              Option.OPEN_END,
              Option.IGNORE,
              Option.CURRENT_VALUES,
              Option.INCLUSIVE_END,
              Option.TIME_FORMAT,
              Option.FIRST_FROM,
              Option.OVERWRITE,
              Option.OVERWRITE_ALL,
              Option.VERSION_ID,
              Option.WRITTEN_AT,
              Option.WRITTEN_BY,
              Option.SEQUENCE,
              Option.DATED_BY,
              Option.SNAPSHOT_BY));

  /** The flag that names a database in place of the target. */
  public static final String ALL = "--all";

  private static final String SWITCH = "true|false";
  private static final int FIRST_PLACE = 100;
  private static final Map<Option, List<String>> HELP = new EnumMap<>(Option.class);

  /** As in Beeline, a predicate's line may be a comment that starts with #, which SQL lacks. */
  private static final Pattern STRING_OR_HASH_COMMENT =
      Pattern.compile(
          "('(?:[^'\\\\]++|\\\\(?s:.))*+'|\"(?:[^\"\\\\]++|\\\\(?s:.))*+\"|`[^`]*+`|--.*)|\n\\h*#.*");

  static {
    help(
        Option.TARGET,
        "TABLE",
        "The table to write. Its merge.* properties give the other options' defaults.");
    help(Option.SOURCE, "TABLE", "The table or view to read.");
    help(Option.KEY, "COLUMNS", "The business key.");
    help(Option.SCD, "1|2", "1 keeps the latest state, 2 keeps the history.");
    help(Option.AS_OF, "TIME", "When the batch takes effect. Default: now, in UTC.");
    help(Option.HASH, "COLUMN", "The target's hash column, or none. Default: row_hash.");
    help(Option.VALID_FROM, "COLUMN", "A version's start, or none. Default: valid_from.");
    help(Option.VALID_TO, "COLUMN", "A version's end. Default: valid_to.");
    help(Option.CURRENT, "COLUMN", "The flag of the open version.");
    help(Option.OPEN_END, "TIME", "The end of an open version, such as 9999-12-31. Default: NULL.");
    help(Option.IGNORE, "COLUMNS", "Columns of the target that never count as a change.");
    help(
        Option.CURRENT_VALUES,
        "OPEN,CLOSED",
        "The flag's values, such as Y,N, unless it is a BOOLEAN.");
    help(
        Option.INCLUSIVE_END,
        "UNIT",
        "A version ends a day, second, millisecond, microsecond or 1 before the next.");
    help(
        Option.TIME_FORMAT,
        "PATTERN",
        "How text or integer boundaries spell a time, such as yyyyMMdd.");
    help(Option.FIRST_FROM, "TIME", "The start of each key's first version, such as 1900-01-01.");
    help(Option.OVERWRITE, "COLUMNS", "Columns that are written into the version in force.");
    help(
        Option.OVERWRITE_ALL, "COLUMNS", "Columns that are written into every version of the key.");
    help(Option.VERSION_ID, "COLUMN", "A BIGINT that gets a lasting number for each row.");
    help(
        Option.WRITTEN_AT, "COLUMN", "Gets the merge's time, in each row that it adds or changes.");
    help(Option.WRITTEN_BY, "COLUMN", "Gets the run's token, or a name for the batch, likewise.");
    help(Option.DATED_BY, "COLUMN", "Dates the versions, if the sequence is a log position.");
    help(Option.SNAPSHOT_BY, "COLUMN", "Dates the extracts, if the source holds many.");
    help(Option.PATCH, "COLUMNS", "Columns that a source row may omit, or * for all.");
    help(Option.OMITTED, "TEXT", "The text that marks an omitted value. Default: NULL does.");
    help(Option.TRIM, SWITCH, "Drop the white space around the source's text.");
    help(Option.BLANK_IS_NULL, SWITCH, "Take the source's empty text as NULL.");
    help(
        Option.MAX_REJECTED,
        "SHARE",
        "The share of the rows that may be set aside as bad. Default: 0.");
    help(Option.DELETE_WHEN, "SQL", "A predicate on the source that marks deletes.");
    help(Option.SNAPSHOT, SWITCH, "Delete the keys that the source lacks.");
    help(Option.SCOPE, "SQL", "A predicate on the target: the rows that the snapshot covers.");
    help(Option.MAX_DELETE, "SHARE", "The largest share of them that it may delete. Default: 0.1.");
    help(Option.SEQUENCE, "COLUMNS", "The source's columns that order a key's events.");
    help(Option.OLDEST_EVENT, "VALUE", "Refuse earlier events, and drop their memory.");
    help(
        Option.NEW_COLUMNS,
        "ACTION",
        "For source columns that the target lacks: refuse, ignore or add.");
    help(
        Option.FIXED_PARTITIONS,
        SWITCH,
        "No key ever changes its partition, so look only in those of the batch.");
    help(
        Option.LATE,
        "RULE",
        "For a batch that is older than an earlier merge's: refuse, or by_key.");
    help(Option.REDEFINE, SWITCH, "These options replace those of the earlier merges.");
    help(Option.DRY_RUN, SWITCH, "Check and count, but write nothing.");
    help(Option.SHOW_KEYS, SWITCH, "With false, messages name no keys or values.");
    help(Option.RUN, "TOKEN", "The token that only this run and its reruns have.");
    help(Option.STEP, "NAME", "The merge's name in the ledger.");
    help(Option.LEDGER, "FOLDER", "The ledger's folder.");
    help(Option.SINCE, "TIME", "The first time in the history that counts.");
    help(Option.UNTIL, "TIME", "The first time that is left out. Default: none is.");
    help(Option.LIMIT, "N", "Show this many keys or jobs. Default: 100.");
    help(
        Option.WHERE,
        "SQL",
        "Instead of --source, a predicate that finds the keys by any of their rows.");
  }

  private MergeFlags() {}

  public static Set<Option> ofMerge() {
    return HELP.keySet().stream().filter(Option::suitsMerge).collect(Collectors.toSet());
  }

  public static void add(CommandSpec command, Collection<Option> options) {
    for (Option option : options) {
      List<String> help = Objects.requireNonNull(HELP.get(option));
      OptionSpec.Builder flag =
          OptionSpec.builder(flag(option))
              .type(String.class)
              .paramLabel(help.get(0))
              .description(help.get(1))
              .order(FIRST_PLACE + command.options().size())
              .required(option == Option.TARGET && command.findOption(ALL) == null);
      command.addOption(
          (help.get(0).equals(SWITCH) ? flag.arity("0..1").fallbackValue("true") : flag).build());
    }
  }

  public static Map<String, String> given(CommandSpec command) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Option option : HELP.keySet()) {
      OptionSpec flag = command.findOption(flag(option));
      String value = flag == null ? null : flag.getValue();
      if (value != null) {
        variables.put(
            option.toString(),
            option.isPredicate() ? STRING_OR_HASH_COMMENT.matcher(value).replaceAll("$1") : value);
      }
    }
    return variables;
  }

  private static String flag(Option option) {
    return "--" + option.label().replace('_', '-');
  }

  private static void help(Option option, String label, String description) {
    HELP.put(option, Arrays.asList(label, description));
  }
}
