package org.hivemerge.hooks;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.Api;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.text.StatementText;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.Runs;
import org.hivemerge.hive.session.SessionException;
import org.hivemerge.hive.session.StatementStep;
import org.hivemerge.hive.session.SyntaxTree;
import org.hivemerge.hive.sql.Sql;

/**
 * Looks a statement up before Hive analyzes it, and replaces a completed one by a query that says
 * so. Settings hold this class's name.
 */
@Api
public final class SkipHook extends AbstractSemanticAnalyzerHook {

  private static final int DIGITS_IN_NAME = 12;

  @Override
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree)
      throws SemanticException {
    SessionState session = SessionState.get();
    StatementStep attempt = new StatementStep(context.getConf());
    // Hive compiles a statement again after another writer's commit, and after some failures.
    StepRecord earlier = attempt.record();
    if (!HookLists.areOn(session) || (attempt.isExamined() && earlier == null)) {
      return tree;
    }
    try {
      String text = StatementText.normalize(context.getCommand());
      StatementWrites writes = new StatementWrites(tree, session);
      if (!writes.isDurable() || isOfShippedScript(text, session)) {
        attempt.ignore();
        return tree;
      }
      requireResumable(writes, context.getConf());
      Run run = Runs.of(session);
      String token = HookLists.requireToken(session);
      String digest = Digest.of(text);
      StepRecord last =
          run.lookUp(token, earlier != null ? earlier.step() : name(run, token, digest, session));
      if (last.is(StepState.DONE)) {
        run.requireSame(last, StepField.DIGEST, digest, "a different statement");
        run.requireSame(last, StepField.TARGET, writes.target(), "another current database");
        attempt.set(last);
        return announce(Resumption.skipped(last), context.getConf());
      }
      attempt.set(
          run.attemptAfter(last)
              .with(StepField.DIGEST, digest)
              .with(StepField.TARGET, writes.target())
              .with(StepField.KIND, writes.kind())
              .with(StepField.QUERY_ID, attempt.queryId()));
      return tree;
    } catch (Refusal | SessionException e) {
      // Hive would add a stack trace to the message of any other exception.
      throw new SemanticException(e.getMessage(), e);
    }
  }

  /** merge.hql records itself as one step, and erase.hql is safe to repeat. */
  private static boolean isOfShippedScript(String text, SessionState session) {
    if (session.getHiveVariables().containsKey("hive_merge.phase")
        && text.contains("merge_phase('write')")) {
      return true; // A written plan spells its write out.
    }
    return new Notes(session.getHiveVariables())
        .getAll("").values().stream()
            .anyMatch(statement -> text.equals(StatementText.normalize(statement)));
  }

  private static void requireResumable(StatementWrites writes, Configuration conf) {
    HookLists.requireComplete(conf);
    if (writes.isPrepared()) {
      throw Refusal.of(
          ErrorCode.MERGE_NOT_RESUMABLE,
          "A prepared statement that writes cannot be recorded. Run it directly, with variables for its parameters.");
    }
    if (writes.includesTemporaryTable()) {
      throw Refusal.of(
          ErrorCode.MERGE_NOT_RESUMABLE,
          "This statement writes both temporary and lasting data, so a rerun could neither skip nor repeat it. Split it in two.");
    }
  }

  private static String name(Run run, String token, String digest, SessionState session) {
    String given = Option.STEP.valueIn(session.getHiveVariables());
    session.getHiveVariables().keySet().removeIf(name -> Option.find(name) == Option.STEP);
    if (given == null) {
      return run.nextName(token, digest.substring(0, DIGITS_IN_NAME));
    }
    if (run.hasPassed(token, given)) {
      throw Refusal.of(
          ErrorCode.MERGE_STEP_CHANGED,
          Option.STEP
              + " is "
              + Messages.quote(given)
              + ", like an earlier step of this script. Give each step its own name.");
    }
    return given;
  }

  /** A row reaches every client, which the server's log does not. */
  private static ASTNode announce(String message, Configuration statement) {
    statement.set("hive.fetch.task.conversion", "more");
    // These two would take the replaced statement's text for the query's.
    statement.setBoolean("hive.query.results.cache.enabled", false);
    statement.setBoolean("hive.materializedview.rewriting.sql", false);
    return SyntaxTree.parse("SELECT " + Sql.text(message) + " AS skipped");
  }
}
