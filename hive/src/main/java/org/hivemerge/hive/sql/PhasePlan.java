package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/** The statements that a phase hands out, and the settings to run them with. */
public final class PhasePlan {
  /** No phase has more. */
  public static final int MOST_STATEMENTS = 4;

  private final List<String> statements = new ArrayList<>();
  private final List<Form> receipts = new ArrayList<>();
  private Map<String, String> settings = HiveSettings.forDefinitions();
  private @Nullable Write write;

  /** The names of a phase's lines in a script. The last is the phase's own, and holds any write. */
  public static List<String> linesOf(String phase, int statements) {
    return IntStream.rangeClosed(1, statements)
        .mapToObj(place -> place == statements ? phase : phase + "_" + place)
        .collect(Collectors.toList());
  }

  /** For a statement whose failure does no harm, or fails a later one. */
  public PhasePlan add(String statement) {
    return add(statement, Form.EMPTY);
  }

  /** Takes one of the {@link Receipts}. */
  PhasePlan add(String statement, Form receipt) {
    statements.add(statement);
    receipts.add(receipt);
    return this;
  }

  PhasePlan copy(TableName workTable, String query) {
    return add(Sql.temporaryCopy(workTable, query), Receipts.ofWorkTable(workTable));
  }

  /** Takes a statement that holds the claim. The metastore has its proof. */
  PhasePlan write(String statement, Write.Kind kind, TableName table, boolean changesRows) {
    write = new Write(kind, table, changesRows);
    return add(statement);
  }

  PhasePlan under(Map<String, String> next) {
    settings = next;
    return this;
  }

  public List<String> statements() {
    return Collections.unmodifiableList(statements);
  }

  /** One for each statement. */
  public List<Form> receipts() {
    return Collections.unmodifiableList(receipts);
  }

  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  /** Null unless the last statement writes a lasting table. */
  public @Nullable Write write() {
    return write;
  }
}
