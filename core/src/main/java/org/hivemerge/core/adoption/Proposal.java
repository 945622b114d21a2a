package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;

/** The options for an existing table: the user's own, and the conventions found so far. */
public final class Proposal {
  final TableSchema source;
  final TableSchema target;

  private final GivenOptions given;
  private final List<Convention> conventions = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private MergeOptions options;

  Proposal(MergeOptions options, TableSchema source, TableSchema target) {
    this.options = options;
    this.source = source;
    this.target = target;
    given = options.given();
  }

  public List<Convention> conventions() {
    return Collections.unmodifiableList(conventions);
  }

  /** The same, by the variables' names. */
  public Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    conventions.forEach(found -> variables.put(found.option().toString(), found.value()));
    return variables;
  }

  /** Sentences on what was assumed. */
  public List<String> remarks() {
    return Collections.unmodifiableList(remarks);
  }

  MergeOptions options() {
    return options;
  }

  TargetDesign design() {
    return new TargetDesign(options, source);
  }

  /** Those of the target's columns that the source lacks, and no option has named yet. */
  List<Column> unexplained(Predicate<Column> wanted) {
    return design().unexplainedColumns(target).stream().filter(wanted).collect(Collectors.toList());
  }

  /** By a flag or a property, and be it as none. */
  boolean isGiven(Option option) {
    return given.get(option) != null;
  }

  boolean isFound(Option option) {
    return conventions.stream().anyMatch(found -> found.option() == option);
  }

  /** Merges may have written such a table, so an option that it lacks may be meant as none. */
  boolean isAdopted() {
    return !given.keyOfTarget().isEmpty();
  }

  void add(Option option, String value, String evidence) {
    conventions.add(new Convention(option, value, evidence));
    Map<String, String> all = variables();
    given.explicit().forEach((explicit, text) -> all.put(explicit.toString(), text));
    options =
        new MergeOptions(
            GivenOptions.forTables(all, target.name(), source.name(), table -> target.properties()),
            options.start());
  }

  void add(Option option, Column column, String evidence) {
    boolean isPlain = column.name().matches("(?!none$)\\w+");
    add(option, isPlain ? column.name() : Names.quoted(column.name()), evidence);
  }

  void remark(String sentence) {
    remarks.add(sentence);
  }

  Refusal ask(Option option, String doubt, String remedy) {
    return option.refuse("is not set, and " + Messages.oneLine(doubt + ". " + remedy) + ".");
  }

  /** The table has two conventions where it may have one. */
  Refusal mixed(String mixture, String remedy) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_TARGET,
        Messages.oneLine(target + " mixes " + mixture + ". " + remedy) + ".");
  }

  Refusal contradicted(Option option, String fact, String remedy) {
    return option.refuse(
        String.format(
            "is %s, but %s.",
            Messages.quote(String.valueOf(given.get(option))),
            Messages.oneLine(fact + ". " + remedy)));
  }
}
