package org.hivemerge.it.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hivemerge.it.Servers;

/** The README or a page of the manual, cut into the parts that matter to a test. */
record Page(String name, String text) {
  enum Kind {
    HEADING,
    COMMENT,
    BLOCK,
    TABLE
  }

  /**
   * @param label a comment's words before its colon, or a fenced block's language
   * @param body the rest, without its markers
   */
  record Part(Kind kind, String label, String body, int line) {}

  private static final Pattern PART =
      Pattern.compile(
          "(?m)^\\h*```(?<language>.*)\n(?<code>(?s:.*?))^\\h*```$"
              + "|<!--\\s*(?<label>[^:\n]*?)\\s*(?::(?<comment>(?s:.*?)))?-->"
              + "|(?<table>(?:^\\|.*\n)+)"
              + "|^#+ (?<heading>.*)");

  /** The README comes first. */
  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(read(Servers.HOME.resolve("README.md"))));
    try (Stream<Path> manual = Files.walk(Servers.HOME.resolve("docs"))) {
      for (Path file : manual.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(file));
      }
    }
    return pages;
  }

  static Page read(Path file) throws IOException {
    return new Page(Servers.HOME.relativize(file).toString(), Files.readString(file));
  }

  /** Cuts it at each comment "afresh". Each piece keeps the numbers of its lines. */
  List<Page> pieces() {
    List<Page> pieces = new ArrayList<>();
    String before = "";
    for (String piece : text.split("<!-- afresh -->", -1)) {
      pieces.add(new Page(name, before + piece));
      before += piece.replaceAll("[^\n]", "");
    }
    return pieces;
  }

  List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    for (Matcher found = PART.matcher(text); found.find(); ) {
      int line = 1 + (int) text.chars().limit(found.start()).filter(c -> c == '\n').count();
      if (found.group("code") != null) {
        parts.add(new Part(Kind.BLOCK, found.group("language"), found.group("code"), line));
      } else if (found.group("label") != null) {
        String body = found.group("comment") == null ? "" : found.group("comment").strip();
        parts.add(new Part(Kind.COMMENT, found.group("label"), body, line));
      } else if (found.group("table") != null) {
        parts.add(new Part(Kind.TABLE, "", found.group("table"), line));
      } else {
        parts.add(new Part(Kind.HEADING, "", found.group("heading"), line));
      }
    }
    return parts;
  }

  @Override
  public String toString() {
    return name;
  }
}
