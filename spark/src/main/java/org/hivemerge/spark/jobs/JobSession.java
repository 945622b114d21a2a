package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.ledger.files.Ledger;
import org.hivemerge.spark.store.KnownTables;
import org.hivemerge.spark.store.Store;
import org.hivemerge.spark.store.Transaction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The session of one {@link Request}. It lives on the driver, and ends with its job. */
final class JobSession extends Session {
  private static final Logger LOG = LoggerFactory.getLogger(JobSession.class);

  /** The steps that each of Spark's sessions has passed, which Hive keeps in its variables. */
  private static final Map<SparkSession, Map<String, String>> PASSED =
      Collections.synchronizedMap(new WeakHashMap<>());

  final Request request;
  private final Map<String, String> state;
  private final Configuration conf;
  private final String id = UUID.randomUUID().toString();
  private final Findings findings = new Findings();
  private final Map<String, String> ownSteps = new HashMap<>();
  private KnownTables tables;
  private Instant start = now();
  private @Nullable Transaction transaction;

  JobSession(Request request) {
    this(request, new HashMap<>(request.variables));
  }

  private JobSession(Request request, Map<String, String> state) {
    super(new Notes(state), request.store.commitLog());
    this.request = request;
    this.state = state;
    // The merge puts it back, without any quotes.
    state.keySet().removeIf(name -> Option.find(name) == Option.LEDGER);
    conf = request.store.hadoopConf();
    tables = request.store.tables();
  }

  /** The tables and the time are those after any wait for the locks. */
  void enter(Transaction begun) {
    transaction = begun;
    tables = request.store.tables();
    start = now();
  }

  Transaction transaction() {
    return Objects.requireNonNull(transaction);
  }

  @Override
  public Map<String, String> variables() {
    return request.variables;
  }

  @Override
  public Optional<Outline> outline() {
    return Optional.of(
        new Outline(
            variables(),
            target().database(),
            target(),
            byName(TableSchema::properties).apply(target())));
  }

  @Override
  public TableName target() {
    return request.target;
  }

  @Override
  public KnownTables catalog() {
    return tables;
  }

  /** A micro-batch is a run of its own, even within a workflow. */
  @Override
  public RunOptions run() {
    return new RunOptions(state, name -> request.microBatch == null ? conf.getRaw(name) : null);
  }

  @Override
  public Instant start() {
    return start;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Findings findings() {
    return findings;
  }

  @Override
  protected boolean hasRows() {
    return request.source.name != null;
  }

  @Override
  protected GivenOptions read(
      Map<String, String> variables,
      Function<TableName, Map<String, String>> defaults,
      Option... own) {
    GivenOptions given =
        GivenOptions.forTables(variables, target(), request.source.name, defaults, own);
    if (Objects.equals(request.source.name, TableName.UNNAMED) && given.get(Option.WHERE) != null) {
      throw Option.WHERE.refuse(
          "and the DataFrame both say which keys to erase. Give one of them.");
    }
    if (hasRows()) {
      tables.addSource(request.source.schema(given.source(), tables.find(target())));
    }
    return given;
  }

  @Override
  protected Run runInLedger() {
    Store store = request.store;
    return new Run(
        new Ledger(Objects.requireNonNull(run().ledger()), conf),
        store.commitLog(),
        run().token() == null
            ? ownSteps
            : PASSED.computeIfAbsent(request.spark, unused -> new ConcurrentHashMap<>()),
        store.user());
  }

  @Override
  protected RecordStore recordStore(TableName target) {
    return request.store.recordOf(target);
  }

  @Override
  protected Set<TableName> tablesBehind(TableName source) {
    return request.store.tablesIn(request.source.plan());
  }

  @Override
  protected Directory directory() {
    return tables.directory;
  }

  @Override
  protected CommittedIds seenWrites(TableName table) {
    return transaction().seenWrites(table);
  }

  @Override
  protected long ownWrites() {
    return transaction().ownWrites(target());
  }

  @Override
  protected String ownToken() {
    return request.microBatch == null ? super.ownToken() : request.microBatch.token();
  }

  @Override
  protected @Nullable String recordedToken() {
    return request.microBatch == null ? super.recordedToken() : request.microBatch.token();
  }

  @Override
  protected String warning(String line) {
    LOG.warn("{}", line);
    return line;
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }
}
