package org.hivemerge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.Api;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Trait;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command that scripts/hive-merge runs. */
@Command(
    name = "hive-merge",
    description = "Merges staging tables into Hive ACID tables, as SCD type 1 or 2.",
    scope = ScopeType.INHERIT,
    abbreviateSynopsis = true,
    sortOptions = false,
    usageHelpAutoWidth = true,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:A failure, or any error after a write has committed. Mend its cause, and run again.",
      "2:The command line is wrong.",
      "3:A refusal, with a MERGE_ code. The target is as it was.",
      "4:check found a fault, status a refused or overdue table, or erase rows on the disk."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  hive-merge demo", "  hive-merge run --help"},
    subcommands = {
      DemoCommand.class,
      SandboxCommand.class,
      InitCommand.class,
      RunCommand.class,
      DiffCommand.class,
      ChangesCommand.class,
      RollbackCommand.class,
      StatusCommand.class,
      HistoryCommand.class,
      PlanCommand.class,
      CheckCommand.class,
      RehashCommand.class,
      EraseCommand.class,
      StepsCommand.class
    })
@Api
public final class HiveMergeCommand {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private HiveMergeCommand() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    CommandLine command = new CommandLine(new HiveMergeCommand());
    // The jar is a flag of the connection.
    Set<Option> ofMerge =
        Option.all(option -> !option.is(Trait.OF_OTHER_JOB) && option != Option.JAR);
    Set<Option> ofTarget = Option.all(option -> option.is(Trait.OF_TARGET));
    addFlags(command, "run", ofMerge);
    addFlags(command, "diff", ofMerge, Option.LIMIT);
    addFlags(
        command, "changes", ofTarget, Option.SINCE, Option.UNTIL, Option.LIMIT, Option.SHOW_KEYS);
    addFlags(command, "rollback", ofTarget, Option.SINCE, Option.DRY_RUN);
    addFlags(command, "status", EnumSet.of(Option.TARGET, Option.LEDGER));
    addFlags(command, "history", EnumSet.of(Option.TARGET, Option.LIMIT));
    addFlags(
        command,
        "plan",
        Option.all(Option::staysWithTable),
        Option.TARGET,
        Option.AS_OF,
        Option.STEP);
    addFlags(command, "init", Option.all(Option::staysWithTable), Option.TARGET);
    addFlags(command, "check", ofTarget, Option.SHOW_KEYS);
    addFlags(command, "rehash", ofTarget, Option.DRY_RUN);
    addFlags(
        command,
        "erase",
        EnumSet.of(
            Option.TARGET,
            Option.SOURCE,
            Option.WHERE,
            Option.KEY,
            Option.TRIM,
            Option.BLANK_IS_NULL,
            Option.DRY_RUN));
    addFlags(command, "steps", EnumSet.of(Option.LEDGER, Option.RUN));
    // Plans and JSON are UTF-8 in any locale.
    command.setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true));
    command.setCaseInsensitiveEnumValuesAllowed(true);
    // A value such as a token may start with @.
    command.setExpandAtFiles(false);
    command.setExecutionExceptionHandler(HiveMergeCommand::report);
    return command;
  }

  private static int report(
      Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
    ServerCommand failed =
        command.getCommand() instanceof ServerCommand ? command.getCommand() : null;
    Answer answer =
        new Failure(failure, failed == null ? Server.Committed.NOTHING : failed.committed())
            .answer();
    command.getErr().println("hive-merge: " + answer.text);
    return failed != null && failed.json ? failed.print(answer) : answer.exitCode;
  }

  private static void addFlags(
      CommandLine command, String name, Set<Option> options, Option... more) {
    Set<Option> all = EnumSet.copyOf(options);
    all.addAll(Arrays.asList(more));
    MergeFlags.add(
        Objects.requireNonNull(command.getSubcommands().get(name)).getCommandSpec(), all);
  }
}
