package org.hivemerge.it.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks of the README and the manual that need no server. */
class DocsTextIT {
  private static final Pattern RELATIVE_LINK =
      Pattern.compile("\\]\\((?!\\w+:)(?<file>[^)#\\s]*)(?:#(?<anchor>[^)\\s]*))?\\)");

  @Test
  void everyLinkResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void aMissingFileOrHeadingIsFound() throws IOException {
    Page page = new Page("README.md", "[a](LICENSE) [b](gone.md) [c](#limits) [d](#gone)");

    assertThat(brokenLinks(page)).containsExactly("](gone.md)", "](#gone)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```sql\nSELECT 1;\n```\n",
        "```sh\ntrue\n```\n<!-- setup: SELECT 1 -->\n",
        "```sh\ntrue\n```\n```sh\necho a\n```\n<!-- prints -->\n```text\na\n```\n",
        "```sh\necho a\n```\n## Next\n<!-- prints -->\n```text\na\n```\n",
        "```sh\ntrue\n```\n<!-- prints -->\n",
        "<!-- not run -->\n```sh\ntrue\n```\n",
        "<!-- skipped: slow -->\n```sh\ntrue\n```\n",
        "```bash\ntrue\n```\n"
      })
  void anExampleNeedsAResultOrAReason(String text) {
    assertThatThrownBy(() -> PageScript.of(new Page("page.md", text)))
        .hasMessageMatching("page.md:\\d: .*");
  }

  private static List<String> brokenLinks(Page page) throws IOException {
    Path own = Servers.HOME.resolve(page.name());
    List<String> broken = new ArrayList<>();
    for (Matcher link = RELATIVE_LINK.matcher(page.text()); link.find(); ) {
      Path file = link.group("file").isEmpty() ? own : own.resolveSibling(link.group("file"));
      String anchor = link.group("anchor");
      if (!Files.exists(file) || (anchor != null && !anchors(file).contains(anchor))) {
        broken.add(link.group());
      }
    }
    return broken;
  }

  /** The anchors that GitHub makes of a page's headings. */
  private static List<String> anchors(Path file) throws IOException {
    return Page.read(file).parts().stream()
        .filter(part -> part.kind() == Page.Kind.HEADING)
        .map(part -> part.body().toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\p{L}\\d _-]", "").replace(' ', '-'))
        .toList();
  }
}
