package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;

/** The copy of a transactional table in Iceberg, against the plain statement that makes one. */
record MigrationRace(SparkSide spark, Workload workload, int runs) {
  private static final String PLAIN_COPY = "CREATE TABLE AS SELECT";

  void run() throws IOException, SQLException {
    String source = "acid.default." + spark.transactionalCopy(workload, "migrated");
    String copy = Format.ICEBERG.table(workload.name("copy"));
    String call = "CALL hive_merge.migrate(source => '%s', target => '%s', verify => %b)";
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put(
        PLAIN_COPY, "CREATE TABLE %s USING iceberg AS SELECT * FROM %s".formatted(copy, source));
    statements.put("migrate", call.formatted(source, copy, false));
    statements.put("migrate, with the comparison", call.formatted(source, copy, true));
    List<Contender> contenders = new ArrayList<>();
    statements.forEach(
        (name, statement) ->
            contenders.add(
                new Contender(
                    name,
                    () -> spark.run("DROP TABLE IF EXISTS " + copy + " PURGE"),
                    () -> spark.run(statement),
                    spark.digest(workload.columns().names(), copy))));
    Race.warmUp(spark.bench(), contenders);
    Race race = new Race(spark.bench(), "A copy in Iceberg");
    race.run(runs, contenders);
    race.report(PLAIN_COPY);

    Contender catchUp =
        new Contender(
            "migrate, after 1,000 updates",
            () -> spark.run("UPDATE " + source + " SET c1 = c1 WHERE id < 1000"),
            () -> spark.run(call.formatted(source, copy, false)),
            spark.digest(workload.columns().names(), copy));
    Race.warmUp(spark.bench(), List.of(catchUp));
    Race later = new Race(spark.bench(), "A later call");
    later.run(runs, List.of(catchUp));
    later.report(catchUp.name());
  }
}
