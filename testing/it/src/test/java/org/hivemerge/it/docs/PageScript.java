package org.hivemerge.it.docs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.hivemerge.it.docs.Page.Kind;
import org.hivemerge.it.docs.Page.Part;

/**
 * Reads what a page asks a test to do: its examples, and the HTML comments that prepare them and
 * state their results. A page in which an example states no result is rejected.
 */
final class PageScript {
  /** All but the first two are the labels of comments, in lower case and with spaces. */
  enum Action {
    SQL,
    SH,
    /** Statements that the reader need not see. */
    SETUP,
    /** A merge that the reader need not see, with options as name=value. */
    MERGE,
    /** Saves the next block under a name. */
    FILE,
    /** Makes a staging table of the rows, given as name (columns). */
    SOURCE,
    /** Makes a target of the rows, given as name (columns), and adds its row_hash. */
    TARGET,
    /** The reason why the next block is not run. */
    NOT_RUN,
    /** The next block does in Spark what the last example does in Hive. */
    IN_SPARK,
    /** The example before it prints the rows. */
    PRINTS,
    /** The example before it fails with the code that the next block starts with. */
    REFUSED,
    /** A query, which gives the rows. */
    QUERY
  }

  /**
   * @param argument an example's code, or the text of a comment
   * @param content the table or block that belongs to a comment
   */
  record Instruction(Action action, String argument, String content, int line) {
    /** The cells of the table, without its header. Backticks are only for the reader. */
    List<List<String>> rows() {
      return content
          .lines()
          .skip(2)
          .map(row -> row.strip().replace("`", "").replaceAll("^\\||\\|$", "").split("\\|", -1))
          .map(cells -> Arrays.stream(cells).map(String::strip).toList())
          .toList();
    }
  }

  private static final Set<String> ILLUSTRATIONS = Set.of("", "text", "mermaid");
  private static final Set<Action> RESULTS = Set.of(Action.PRINTS, Action.REFUSED, Action.QUERY);

  private final Page page;
  private final Deque<Part> rest;
  private final List<Instruction> instructions = new ArrayList<>();
  private Part awaitsResult;

  private PageScript(Page page) {
    this.page = page;
    rest = new ArrayDeque<>(page.parts());
  }

  static List<Instruction> of(Page page) {
    return new PageScript(page).read();
  }

  private List<Instruction> read() {
    while (!rest.isEmpty()) {
      Part part = rest.remove();
      if (part.kind() == Kind.COMMENT) {
        readComment(part);
      } else if (part.kind() == Kind.HEADING) {
        requireResult();
      } else if (part.kind() == Kind.BLOCK && !ILLUSTRATIONS.contains(part.label())) {
        readExample(part);
      }
    }
    requireResult();
    return instructions;
  }

  private void readExample(Part block) {
    requireResult();
    Action action =
        switch (block.label()) {
          case "sql" -> Action.SQL;
          case "sh" -> Action.SH;
          default -> throw fault(block, "Mark the block as sql, sh or text, or as a file.");
        };
    instructions.add(new Instruction(action, block.body(), "", block.line()));
    awaitsResult = block;
  }

  private void readComment(Part comment) {
    Action action = actionOf(comment);
    if (action != Action.PRINTS
        && action != Action.REFUSED
        && action != Action.IN_SPARK
        && comment.body().isEmpty()) {
      throw fault(comment, "The comment needs a text after a colon.");
    }
    // A table that the reader need not see ends the comment itself.
    String[] sides = comment.body().split("(?m)^(?=\\|)", 2);
    String content =
        switch (action) {
          case SETUP, MERGE -> "";
          case FILE, NOT_RUN, IN_SPARK, REFUSED -> next(comment, Set.of(Kind.BLOCK));
          case PRINTS -> next(comment, Set.of(Kind.BLOCK, Kind.TABLE));
          default -> sides.length == 2 ? sides[1] : next(comment, Set.of(Kind.TABLE));
        };
    if (action != Action.NOT_RUN) {
      instructions.add(new Instruction(action, sides[0].strip(), content, comment.line()));
    }
    if (RESULTS.contains(action)) {
      awaitsResult = null;
    }
  }

  private Action actionOf(Part comment) {
    return Arrays.stream(Action.values())
        .filter(action -> action != Action.SQL && action != Action.SH)
        .filter(
            action ->
                action.name().toLowerCase(Locale.ROOT).replace('_', ' ').equals(comment.label()))
        .findAny()
        .orElseThrow(() -> fault(comment, "No comment is called '" + comment.label() + "'."));
  }

  private String next(Part comment, Set<Kind> kinds) {
    Part part = rest.poll();
    if (part == null || !kinds.contains(part.kind()) || part.body().isBlank()) {
      throw fault(comment, "The comment's table or block must come next.");
    }
    return part.body();
  }

  private void requireResult() {
    if (awaitsResult != null) {
      throw fault(
          awaitsResult,
          "The example states no result. Follow it with <!-- prints -->, <!-- refused --> or"
              + " <!-- query: SQL -->, or put <!-- not run: REASON --> before it.");
    }
  }

  private IllegalArgumentException fault(Part part, String message) {
    return new IllegalArgumentException(page + ":" + part.line() + ": " + message);
  }
}
