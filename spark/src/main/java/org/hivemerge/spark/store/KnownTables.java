package org.hivemerge.spark.store;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The tables of one job. It asks its store once for each, and also knows the job's source. */
public abstract class KnownTables implements Catalog {
  /** It answers anew each time. */
  public final Directory directory;

  private final Map<TableName, @Nullable TableSchema> schemas = new HashMap<>();
  private final Map<TableName, Boolean> searches = new HashMap<>();

  protected KnownTables(Directory directory) {
    this.directory = directory;
  }

  public final void addSource(TableSchema source) {
    schemas.put(source.name(), source);
  }

  @Override
  public final @Nullable TableSchema find(TableName name) {
    if (!schemas.containsKey(name)) {
      schemas.put(name, directory.peek(name));
    }
    return schemas.get(name);
  }

  /** Spark goes by file rights alone. */
  @Override
  public final @Nullable TableSchema peek(TableName name) {
    return find(name);
  }

  @Override
  public final TableName resolve(TableName noted) {
    return directory.resolve(noted);
  }

  /** A job asks only whether another table lists the memory that has its target's name. */
  @Override
  public final boolean anyNear(TableName target, Predicate<TableSchema> test) {
    return searches.computeIfAbsent(target, unused -> directory.anyNear(target, test));
  }

  @Override
  public final Set<String> columnsOf(String predicate) {
    return SqlText.columnsOf(predicate);
  }

  @Override
  public final List<Mask> masks(TableName name) {
    return Collections.emptyList();
  }
}
