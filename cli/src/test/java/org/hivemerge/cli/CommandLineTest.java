package org.hivemerge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Trait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What the command says before it reaches any server. */
class CommandLineTest {
  private final StringWriter said = new StringWriter();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      run --target t                                        | Give the server with --url
      run --targt t                                         | --targt
      run --target t --password x                           | --password
      run --target t --url jdbc:hive2://server/dw;password=x | keep passwords out of --url
      run --target t --all dw                               | cannot go with --all
      run --target t --file f --source s                    | either --file or --source
      init --target t --encoding UTF-16                     | need --file
      run --all dw --parallel 65                            | from 1 to 64
      erase --target t --status --readmit                   | either --status or --readmit
      status --all dw --max-age 26                          | a number with its unit
      """)
  void aWrongCommandLineIsExplained(String arguments, String explanation) {
    assertThat(execute(arguments)).isEqualTo(2);
    assertThat(said.toString()).contains(explanation);
  }

  @Test
  void theHelpHasAFlagForEachOptionOfAMerge() {
    assertThat(execute("run --help")).isZero();

    assertThat(said.toString())
        .contains("Examples:", "Exit codes:")
        .contains(
            Option.all(option -> !option.is(Trait.OF_OTHER_JOB)).stream()
                .map(option -> "--" + option.label().replace('_', '-'))
                .toList());
  }

  private int execute(String arguments) {
    CommandLine command = HiveMergeCommand.commandLine();
    return command
        .setOut(new PrintWriter(said))
        .setErr(new PrintWriter(said))
        .execute(arguments.split(" ", -1));
  }
}
