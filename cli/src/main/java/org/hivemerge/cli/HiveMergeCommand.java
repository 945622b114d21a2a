package org.hivemerge.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command that scripts/hive-merge runs. */
@Command(
    name = "hive-merge",
    description = "Merges staging tables into Hive ACID tables, as SCD type 1 or 2.",
    subcommands = DemoCommand.class)
public final class HiveMergeCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private HiveMergeCommand() {}

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new HiveMergeCommand());
    command.setExecutionExceptionHandler(
        (failure, failed, parsed) -> {
          failed.getErr().println("hive-merge: " + failure);
          return CommandLine.ExitCode.SOFTWARE;
        });
    System.exit(command.execute(args));
  }
}
