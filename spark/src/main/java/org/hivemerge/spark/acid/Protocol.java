package org.hivemerge.spark.acid;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.Ledger;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.hivemerge.spark.acid.transaction.AcidTransaction;

/**
 * Connects the {@link CommitProtocol} to Spark's metastore, its transaction and the ledger's files.
 */
public final class Protocol {
  /** The steps that each session has passed, which Hive keeps in a session's variables. */
  private static final Map<SparkSession, Map<String, String>> PASSED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Protocol() {}

  public static CommitProtocol of(
      SparkSession spark, ConnectorOptions settings, RunOptions options) {
    org.hivemerge.core.ledger.CommitLog metastore = knowledgeOf(settings);
    // A merge without a token is a run of its own.
    Map<String, String> passed =
        options.token() == null
            ? new HashMap<>()
            : PASSED.computeIfAbsent(spark, unused -> new ConcurrentHashMap<>());
    return new CommitProtocol(
        new Notes(new HashMap<>()),
        metastore,
        () ->
            new Run(
                new Ledger(Objects.requireNonNull(options.ledger()), settings.hadoopConf()),
                metastore,
                passed,
                settings.metastore().user()));
  }

  static org.hivemerge.core.ledger.CommitLog knowledgeOf(ConnectorOptions settings) {
    return new Knowledge(settings.metastore().transactions());
  }

  /** A transaction that has held its leases since before its snapshot. */
  public static org.hivemerge.core.commit.OpenTransaction claimant(
      SparkSession spark, AcidTransaction transaction) {
    return new org.hivemerge.core.commit.OpenTransaction() {
      @Override
      public long id() {
        return transaction.id();
      }

      @Override
      public String snapshot() {
        return "its only one";
      }

      @Override
      public String queryId() {
        return spark.sparkContext().applicationId();
      }

      @Override
      public CommittedIds visibleWrites(TableName table) {
        return transaction.seenWrites(table);
      }

      @Override
      public boolean takeLease(Write write) {
        return false;
      }
    };
  }

  private static final class Knowledge implements org.hivemerge.core.ledger.CommitLog {
    private final Transactions calls;

    Knowledge(Transactions calls) {
      this.calls = calls;
    }

    @Override
    public TransactionState stateOf(long transaction) {
      return calls.stateOf(transaction);
    }

    @Override
    public CommittedIds writes(TableName table) {
      return calls.writes(table, calls.committed());
    }

    @Override
    public String howToEnd(long transaction) {
      return "If its owner died, the metastore aborts it after hive.txn.timeout, or an administrator can run ABORT TRANSACTIONS "
          + transaction
          + " in Hive.";
    }
  }
}
