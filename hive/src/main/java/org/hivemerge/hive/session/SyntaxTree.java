package org.hivemerge.hive.session;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.schema.TableName;

/**
 * Reads Hive's syntax trees by their tokens' names, because their numbers differ in each release.
 */
public final class SyntaxTree {
  private SyntaxTree() {}

  /**
   * The columns that a predicate reads.
   *
   * @throws IllegalArgumentException if it is no plain predicate, with the reason
   */
  public static Set<String> columnsOf(String predicate) {
    ASTNode query;
    try {
      query = ParseUtils.parse("SELECT 1 FROM t WHERE " + predicate, null);
      // The first alone would take a following clause, and this alone "a) OR (b".
      ParseUtils.parse("SELECT (" + predicate + ") IS NULL FROM t", null);
    } catch (ParseException | RuntimeException e) {
      throw new IllegalArgumentException("Hive cannot parse it", e);
    } catch (StackOverflowError tooDeep) {
      throw new IllegalArgumentException("it is nested too deeply for Hive's parser", tooDeep);
    }
    int levels = levels(children(find(query, "TOK_WHERE").get(0)));
    if (levels > Limits.PREDICATE_LEVELS) {
      throw new IllegalArgumentException(
          String.format(
              "it chains or nests %d operators, but the limit is %d. Use IN (...), or a join in a view",
              levels, Limits.PREDICATE_LEVELS));
    }
    if (find(query, "TOK_TABREF").size() > 1
        || !find(query, "TOK_SUBQUERY_EXPR", "TOK_WINDOWSPEC").isEmpty()) {
      throw new IllegalArgumentException("a subquery or a window belongs in a view");
    }
    Set<String> columns = new TreeSet<>();
    find(query, "TOK_TABLE_OR_COL").forEach(name -> columns.add(identifier(children(name).get(0))));
    return columns;
  }

  /** The operators on the longest way from these nodes to a column or a constant. */
  private static int levels(List<ASTNode> top) {
    int levels = 0;
    for (List<ASTNode> level = top; ; levels++) {
      level =
          level.stream()
              .filter(node -> !node.getText().equals("TOK_TABLE_OR_COL"))
              .flatMap(node -> children(node).stream())
              .collect(Collectors.toList());
      if (level.isEmpty()) {
        return levels;
      }
    }
  }

  public static ASTNode parse(String sql) {
    try {
      return ParseUtils.parse(sql, null);
    } catch (ParseException e) {
      throw new SessionException("parse a query", e);
    }
  }

  public static List<ASTNode> children(ASTNode node) {
    List<ASTNode> children = new ArrayList<>();
    for (int i = 0; i < node.getChildCount(); i++) {
      children.add((ASTNode) node.getChild(i));
    }
    return children;
  }

  /** The outermost nodes with one of the names, in the order of the text. */
  public static List<ASTNode> find(ASTNode root, String... names) {
    List<ASTNode> found = new ArrayList<>();
    // Not recursive, because a long chain of OR or UNION makes a deep tree.
    Deque<ASTNode> open = new ArrayDeque<>(Collections.singleton(root));
    while (!open.isEmpty()) {
      ASTNode node = open.pop();
      // An identifier can have a token's name, but it has no children.
      if (node.getChildCount() > 0 && Arrays.asList(names).contains(node.getText())) {
        found.add(node);
      } else {
        List<ASTNode> children = children(node);
        Collections.reverse(children);
        children.forEach(open::push);
      }
    }
    return found;
  }

  public static List<TableName> tables(ASTNode root, String database) {
    List<TableName> tables = new ArrayList<>();
    for (ASTNode name : find(root, "TOK_TABNAME")) {
      List<String> parts = new ArrayList<>();
      // Hive also takes `database.table` for two names.
      children(name)
          .forEach(part -> parts.addAll(Arrays.asList(identifier(part).split("\\.", -1))));
      tables.add(
          parts.size() == 1
              ? new TableName(database, parts.get(0))
              : new TableName(parts.get(0), parts.get(1)));
    }
    return tables;
  }

  public static String identifier(ASTNode node) {
    return BaseSemanticAnalyzer.unescapeIdentifier(node.getText()).toLowerCase(Locale.ROOT);
  }
}
