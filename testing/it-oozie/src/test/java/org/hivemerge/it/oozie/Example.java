package org.hivemerge.it.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The fenced blocks of docs/guides/oozie.md, each found by words that no other block has. */
enum Example {
  DEPLOY("hdfs dfs"),
  START_JOB("oozie job -run"),
  RETRY_SETTING("<property>"),
  RERUN_WORKFLOW("$WORKFLOW_ID"),
  RERUN_DAY("$COORDINATOR_ID"),
  OWN_SCRIPT("<query>");

  /** Also takes a fence of tildes, one in a list or a quotation, and one that is left open. */
  private static final Pattern FENCED_BLOCK =
      Pattern.compile("(?ms)^[ \\t>*+.\\d-]*(`{3,}|~{3,})[^\\n]*\\n(.*?)(?:^[ \\t>]*\\1|\\z)");

  private final String words;

  Example(String words) {
    this.words = words;
  }

  String text() throws IOException {
    List<String> found = blocksOnPage().stream().filter(block -> block.contains(words)).toList();
    assertThat(found).as("the blocks of docs/guides/oozie.md with %s", words).hasSize(1);
    return found.get(0);
  }

  static List<String> blocksOnPage() throws IOException {
    String page = Files.readString(Servers.HOME.resolve("docs/guides/oozie.md"));
    return FENCED_BLOCK.matcher(page).results().map(block -> block.group(2)).toList();
  }
}
