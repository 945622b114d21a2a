package org.hivemerge.hooks;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.session.HiveTables;
import org.hivemerge.hive.session.SyntaxTree;
import org.hivemerge.ledger.LedgerStorageHandler;
import org.jspecify.annotations.Nullable;

/**
 * What a statement means to change, read from its syntax. Hive's own list of outputs would not do:
 * it comes too late to skip anything, and is empty for a DROP TABLE IF EXISTS that finds no table.
 */
final class StatementWrites {
  /** Any statement that is not known to leave nothing behind counts as durable. */
  private static final Pattern FLEETING =
      Pattern.compile(
          "TOK_(SHOW.*|DESC.*|EXPLAIN.*|SWITCHDATABASE|SET_.*|(UN)?LOCK.*|(CREATE|DROP)MACRO|RELOADFUNCTIONS?"
              + "|START_TRANSACTION|COMMIT|ROLLBACK|ABORT_.*|KILL_QUERY|EXECUTE|REPL_STATUS|CACHE_METADATA)");

  private static final Pattern CHANGES_ROWS =
      Pattern.compile("TOK_(QUERY|MERGE|UPDATE_TABLE|DELETE_FROM)");
  private static final Pattern CHANGES_ITS_TABLE =
      Pattern.compile(
          "TOK_(MERGE|UPDATE_TABLE|DELETE_FROM|DROPTABLE|ALTERTABLE|TRUNCATETABLE|LOAD|ANALYZE|MSCK)");
  private static final Pattern CHANGES_ITS_DATABASE =
      Pattern.compile("TOK_(CREATE|DROP|ALTER)DATABASE.*");

  private final SessionState session;
  private final String statement;
  private final List<TableName> tables = new ArrayList<>();
  private final Set<String> targets = new TreeSet<>();
  private boolean durable;
  private boolean temporary;
  private boolean directory;

  StatementWrites(ASTNode tree, SessionState session) {
    this.session = session;
    statement = String.valueOf(tree.getText());
    if (statement.equals("TOK_QUERY") || isPrepared()) {
      SyntaxTree.find(tree, "TOK_INSERT_INTO", "TOK_DESTINATION").forEach(this::addDestination);
    } else if (!FLEETING.matcher(statement).matches() && !declaresTemporary(tree)) {
      addSubject(tree);
    }
  }

  boolean isDurable() {
    return durable && !onlyMarksSteps();
  }

  /** Hive 4 carries such a statement out later, under a name that shows none of its writes. */
  boolean isPrepared() {
    return statement.equals("TOK_PREPARE");
  }

  boolean includesTemporaryTable() {
    return temporary;
  }

  /** A directory is left out, because its address can hold a secret. */
  @Nullable String target() {
    return targets.isEmpty() ? null : String.join(",", targets);
  }

  StepKind kind() {
    if (!CHANGES_ROWS.matcher(statement).matches()) {
      return StepKind.PLAIN;
    }
    boolean transactional = !directory;
    for (TableName name : tables) {
      Table table = HiveTables.find(name);
      if (table != null && table.isNonNative()) {
        return StepKind.FOREIGN;
      }
      transactional &= table != null && AcidUtils.isTransactionalTable(table);
    }
    return transactional ? StepKind.TRANSACTIONAL : StepKind.PLAIN;
  }

  private void addDestination(ASTNode destination) {
    List<TableName> named = SyntaxTree.tables(destination, session.getCurrentDatabase());
    if (!named.isEmpty()) {
      addUnlessTemporary(named.get(0));
    } else if (!SyntaxTree.children(destination).stream()
        .allMatch(StatementWrites::isQueryResult)) {
      durable = true;
      directory = true;
    }
  }

  private void addSubject(ASTNode tree) {
    List<TableName> named = SyntaxTree.tables(tree, session.getCurrentDatabase());
    if (named.isEmpty()) {
      durable = true;
      if (CHANGES_ITS_DATABASE.matcher(statement).matches()) {
        targets.add(SyntaxTree.identifier(SyntaxTree.children(tree).get(0)));
      }
    } else if (!CHANGES_ITS_TABLE.matcher(statement).matches()) {
      add(named.get(0));
    } else {
      addUnlessTemporary(named.get(0));
      // A rename and an exchange of partitions change their second table too.
      if (durable && statement.equals("TOK_ALTERTABLE")) {
        named.subList(1, named.size()).forEach(this::add);
      }
    }
  }

  private void addUnlessTemporary(TableName table) {
    if (HiveTables.findTemporary(table, session) != null) {
      temporary = true;
    } else {
      add(table);
    }
  }

  private void add(TableName table) {
    durable = true;
    tables.add(table);
    targets.add(table.toString());
  }

  /** An operator's INSERT into the ledger must take effect each time. */
  private boolean onlyMarksSteps() {
    Table table =
        statement.equals("TOK_QUERY") && !directory && tables.size() == 1
            ? HiveTables.find(tables.get(0))
            : null;
    return table != null
        && LedgerStorageHandler.class.getName().equals(table.getProperty("storage_handler"));
  }

  private static boolean isQueryResult(ASTNode destination) {
    return destination.getChildCount() == 1
        && destination.getChild(0).getText().equals("TOK_TMP_FILE");
  }

  /** A table keeps the keyword as it was typed, and a function gets a token. Names come first. */
  private static boolean declaresTemporary(ASTNode tree) {
    return tree.getText().matches("TOK_(CREATETABLE|CREATEFUNCTION|DROPFUNCTION)")
        && SyntaxTree.children(tree).stream()
            .skip(1)
            .anyMatch(child -> child.getText().matches("(?i)(TOK_)?TEMPORARY"));
  }
}
