package org.hivemerge.memory;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.spark.sql.Row;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.it.Engine;

/** Catches what a job in this JVM logs. */
public final class Warnings {
  /** Tests run side by side, and a job logs on its test's thread. */
  private static final ThreadLocal<List<String>> WARNINGS = ThreadLocal.withInitial(ArrayList::new);

  static {
    Appender appender =
        new AbstractAppender("warnings", null, null, false, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            WARNINGS.get().add(event.getMessage().getFormattedMessage());
          }
        };
    appender.start();
    ((Logger) LogManager.getLogger("org.hivemerge")).addAppender(appender);
  }

  private Warnings() {}

  /** Runs the job, and turns its refusal into the error that Hive's driver would give. */
  public static Engine.Said around(Supplier<List<Row>> job) throws SQLException {
    WARNINGS.get().clear();
    try {
      Stream<String> rows = job.get().stream().map(row -> String.join("|", SparkRows.textsOf(row)));
      return new Engine.Said(List.copyOf(WARNINGS.get()), rows.toList());
    } catch (Refusal refusal) {
      throw new SQLException(refusal.getMessage(), refusal);
    }
  }
}
