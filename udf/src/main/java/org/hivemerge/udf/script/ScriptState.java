package org.hivemerge.udf.script;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.scripts.Script;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.Runs;
import org.hivemerge.hive.session.SessionCatalog;
import org.hivemerge.hive.session.SessionCommitLog;
import org.hivemerge.hive.session.SessionRecord;
import org.hivemerge.hive.session.SessionServer;
import org.hivemerge.hive.session.WorkTableReader;
import org.hivemerge.hive.sql.HiveServer;
import org.hivemerge.hive.sql.ScriptSession;
import org.hivemerge.hive.sql.WorkTables;
import org.hivemerge.hive.sql.WrittenPlan;
import org.jspecify.annotations.Nullable;

/** What all phases of a running script share. It lives in the session's variables. */
final class ScriptState extends ScriptSession {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String SCRIPT = "script";
  private static final String ID = "id";
  private static final String START = "start";
  private static final String OPTIONS = "option.";
  private static final String WRITTEN_PLAN = "written_plan";

  final SessionState session;
  private final SessionCatalog catalog;
  private @Nullable WorkTableReader contents;

  ScriptState(SessionState session) {
    super(
        new Notes(session.getHiveVariables()),
        SessionCommitLog.ofUser(new SessionCatalog(session)));
    this.session = session;
    catalog = new SessionCatalog(session);
  }

  /** Takes the user's options out of the session. */
  void begin(String script) {
    notes.put(SCRIPT, script);
    notes.put(
        WRITTEN_PLAN,
        Objects.toString(session.getHiveVariables().remove(WrittenPlan.VARIABLE), ""));
    notes.put(ID, Long.toHexString(RANDOM.nextLong()));
    notes.put(START, Long.toString(Instant.now().toEpochMilli()));
    notes.putAll(OPTIONS, SessionOptions.take(session.getHiveVariables(), session.getConf()));
  }

  Optional<Script> script() {
    return Script.named(notes.get(SCRIPT));
  }

  @Override
  public Map<String, String> variables() {
    return notes.getAll(OPTIONS);
  }

  @Override
  public Optional<Outline> outline() {
    return Outline.of(variables(), catalog.currentDatabase(), byName(TableSchema::properties));
  }

  @Override
  public TableName target() {
    return GivenOptions.targetOf(variables(), catalog.currentDatabase());
  }

  @Override
  public SessionCatalog catalog() {
    return catalog;
  }

  @Override
  public RunOptions run() {
    return Runs.options(session);
  }

  @Override
  public Instant start() {
    return Instant.ofEpochMilli(Long.parseLong(notes.get(START)));
  }

  @Override
  public String id() {
    return notes.get(ID);
  }

  @Override
  public HiveServer server() {
    return new SessionServer(session);
  }

  @Override
  public WorkTables workTables() {
    return writtenPlan().isEmpty()
        ? new WorkTables(catalog.currentDatabase(), Long.parseUnsignedLong(id(), 16))
        : WorkTables.ofWrittenPlan(catalog.currentDatabase());
  }

  @Override
  public WorkTableReader contents() {
    if (contents == null) {
      contents = new WorkTableReader(session, workTables());
    }
    return contents;
  }

  @Override
  public SearchedFiles erasedFiles() {
    return new SearchedFiles(this);
  }

  @Override
  public String writtenPlan() {
    return notes.get(WRITTEN_PLAN);
  }

  @Override
  protected GivenOptions read(
      Map<String, String> variables,
      Function<TableName, Map<String, String>> defaults,
      Option... own) {
    return new GivenOptions(variables, catalog.currentDatabase(), defaults, own);
  }

  @Override
  protected Run runInLedger() {
    return Runs.of(session);
  }

  @Override
  protected RecordStore recordStore(TableName target) {
    return new SessionRecord(session, target);
  }

  @Override
  protected Set<TableName> tablesBehind(TableName source) {
    return catalog.tablesBehind(source);
  }

  @Override
  protected boolean knowsStartOf(String token) {
    return HookLists.areOnFor(session, token);
  }
}
