package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.jspecify.annotations.Nullable;

/** The metastore's calls about tables. */
public final class Tables implements Directory {
  private static final String MANAGED = "MANAGED_TABLE";

  private final Metastore metastore;

  Tables(Metastore metastore) {
    this.metastore = metastore;
  }

  /** Refuses a table that is not transactional. */
  public Optional<HiveTable> find(TableName name) {
    Optional<Table> table = stored(name);
    if (table.isPresent() && !isTransactional(table.get())) {
      throw Refusal.of(
          ErrorCode.MERGE_NOT_TRANSACTIONAL,
          name + " is not a transactional table. Use it through Spark's own catalog.");
    }
    return table.map(this::describe);
  }

  public Optional<HiveTable> findIfTransactional(TableName name) {
    return stored(name).filter(Tables::isTransactional).map(this::describe);
  }

  /** Tells whether a plan made for this description would read the table rightly now. */
  public boolean stillReadsLike(HiveTable planned) {
    return stored(planned.name())
        .filter(Tables::isTransactional)
        .filter(now -> new HiveTable(now).readsLike(planned))
        .isPresent();
  }

  /** The same for a write, which also depends on the buckets and the constraints. */
  public boolean stillWritesLike(HiveTable planned) {
    return findIfTransactional(planned.name()).filter(now -> now.writesLike(planned)).isPresent();
  }

  @Override
  public @Nullable TableSchema peek(TableName name) {
    return stored(name).map(Tables::schemaOf).orElse(null);
  }

  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    Map<String, List<String>> near = new HashMap<>();
    Directory.patternsNear(target)
        .forEach(
            (databases, tables) ->
                metastore
                    .connections
                    .ask(
                        "list the tables around " + target,
                        client ->
                            client.get_table_meta(
                                metastore.inCatalog(databases),
                                tables,
                                Collections.singletonList(MANAGED)))
                    .forEach(
                        found ->
                            near.computeIfAbsent(found.getDbName(), unused -> new ArrayList<>())
                                .add(found.getTableName())));
    return near.entrySet().stream()
        .flatMap(database -> stored(database.getKey(), database.getValue()))
        .anyMatch(table -> test.test(schemaOf(table)));
  }

  public void alter(TableName name, List<HiveColumn> added, Map<String, String> properties) {
    alter(
        name,
        edit -> {
          added.forEach(edit::addColumn);
          properties.forEach(edit::setProperty);
        });
  }

  /** The partitions get any change of the columns too. */
  public void alter(TableName name, Consumer<TableEdit> changes) {
    TableEdit edit = new TableEdit(stored(name).orElseThrow(() -> dropped(name)));
    changes.accept(edit);
    AlterTableRequest request = alteration(name, edit.table);
    request.getEnvironmentContext().putToProperties("CASCADE", String.valueOf(edit.changesColumns));
    send("alter " + name, request);
  }

  AlterTableRequest alteration(TableName name, Table table) {
    AlterTableRequest request = new AlterTableRequest(name.database(), name.table(), table);
    request.setCatName(metastore.catalog);
    request.setEnvironmentContext(Statistics.withoutGathering());
    request.setProcessorCapabilities(Metastore.CAPABILITIES);
    request.setProcessorIdentifier(Metastore.AGENT);
    return request;
  }

  /** Hive 3 takes only the table and the context of the request. */
  void send(String purpose, AlterTableRequest request) {
    metastore.connections.tell(
        purpose,
        client -> {
          if (metastore.isHive3()) {
            client.alter_table_with_environment_context(
                metastore.inCatalog(request.getDbName()),
                request.getTableName(),
                request.getTable(),
                request.getEnvironmentContext());
          } else {
            client.alter_table_req(request);
          }
        });
  }

  public SideTableNames sideTablesOf(TableName target) {
    TableSchema table = peek(target);
    if (table == null) {
      throw dropped(target);
    }
    return new SideTableNames(this, table);
  }

  public boolean exists(TableName name) {
    return stored(name).isPresent();
  }

  public List<String> transactionalNames(String database) {
    List<String> managed =
        metastore.connections.ask(
            "list the tables of " + database,
            client -> client.get_tables_by_type(metastore.inCatalog(database), "*", MANAGED));
    return stored(database, managed)
        .filter(Tables::isTransactional)
        .map(Table::getTableName)
        .sorted()
        .collect(Collectors.toList());
  }

  /** Returns false if the name is taken. */
  public boolean create(NewTable design) {
    Table table = design.toThrift(metastore.catalog, metastore.connections.user());
    List<SQLNotNullConstraint> notNull = design.notNullConstraints(metastore.catalog);
    boolean isHive3 = metastore.isHive3();
    return metastore.connections.create(
        "create " + design.name,
        client -> {
          if (isHive3) {
            client.create_table_with_constraints(table, null, null, null, notNull, null, null);
          } else {
            CreateTableRequest request = new CreateTableRequest(table);
            request.setNotNullConstraints(notNull);
            request.setProcessorCapabilities(Metastore.CAPABILITIES);
            request.setProcessorIdentifier(Metastore.AGENT);
            client.create_table_req(request);
          }
        });
  }

  /** What becomes of a dropped table's files. */
  public enum Files {
    KEEP,
    TRASH,
    PURGE
  }

  public void drop(TableName name, Files files) {
    EnvironmentContext context =
        new EnvironmentContext(
            Collections.singletonMap("ifPurge", String.valueOf(files == Files.PURGE)));
    metastore.connections.tell(
        "drop " + name,
        client ->
            client.drop_table_with_environment_context(
                metastore.inCatalog(name.database()), name.table(), files != Files.KEEP, context));
  }

  Optional<Table> stored(TableName name) {
    GetTableRequest request = new GetTableRequest(name.database(), name.table());
    request.setCatName(metastore.catalog);
    request.setCapabilities(readsInsertOnlyTables());
    return metastore.connections.find(
        "describe " + name, client -> client.get_table_req(request).getTable());
  }

  private Stream<Table> stored(String database, List<String> names) {
    List<Table> tables = new ArrayList<>();
    for (List<String> batch : Partitions.inBatches(names)) {
      GetTablesRequest request = new GetTablesRequest(database);
      request.setTblNames(batch);
      request.setCatName(metastore.catalog);
      request.setCapabilities(readsInsertOnlyTables());
      tables.addAll(
          metastore.connections.ask(
              "list the tables of " + database,
              client -> client.get_table_objects_by_name_req(request).getTables()));
    }
    return tables.stream();
  }

  private HiveTable describe(Table table) {
    String name = table.getDbName() + "." + table.getTableName();
    if (!(NewTable.ORC_CLASSES + "OrcInputFormat").equals(table.getSd().getInputFormat())) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          name + " is not stored as ORC. Copy it into an ORC table with Hive.");
    }
    return metastore.connections.ask(
        "list the constraints of " + name, client -> withConstraints(table, client));
  }

  private HiveTable withConstraints(Table table, Client client) throws TException {
    String catalog = metastore.catalog;
    String database = table.getDbName();
    String name = table.getTableName();
    Set<String> notNull = new HashSet<>();
    client
        .get_not_null_constraints(new NotNullConstraintsRequest(catalog, database, name))
        .getNotNullConstraints()
        .stream()
        .filter(SQLNotNullConstraint::isEnable_cstr)
        .forEach(constraint -> notNull.add(lowerCase(constraint.getColumn_name())));
    Map<String, String> defaults = new HashMap<>();
    client
        .get_default_constraints(new DefaultConstraintsRequest(catalog, database, name))
        .getDefaultConstraints()
        .stream()
        .filter(SQLDefaultConstraint::isEnable_cstr)
        .forEach(
            constraint ->
                defaults.put(
                    lowerCase(constraint.getColumn_name()), constraint.getDefault_value()));
    List<String> checks =
        client
            .get_check_constraints(new CheckConstraintsRequest(catalog, database, name))
            .getCheckConstraints()
            .stream()
            .filter(SQLCheckConstraint::isEnable_cstr)
            .map(SQLCheckConstraint::getCheck_expression)
            .sorted()
            .collect(Collectors.toList());
    return new HiveTable(table, notNull, defaults, checks);
  }

  private static TableSchema schemaOf(Table stored) {
    HiveTable table = new HiveTable(stored);
    TableSchema.Kind kind =
        isTransactional(stored) && !table.isInsertOnly() && !table.isView()
            ? TableSchema.Kind.WRITABLE
            : TableSchema.Kind.OTHER_TABLE;
    return new TableSchema(
        table.name(), kind, table.layout(), table.properties(), stored.getCreateTime());
  }

  private static Refusal dropped(TableName name) {
    return Refusal.of(ErrorCode.MERGE_CONFLICT, name + " was dropped, and nothing was written.");
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static boolean isTransactional(Table table) {
    return table.isSetParameters()
        && Boolean.parseBoolean(table.getParameters().get("transactional"));
  }

  private static ClientCapabilities readsInsertOnlyTables() {
    return new ClientCapabilities(Collections.singletonList(ClientCapability.INSERT_ONLY_TABLES));
  }
}
