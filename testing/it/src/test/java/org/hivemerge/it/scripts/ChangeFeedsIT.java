package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The examples of docs/guides/change-feeds.md. The messages are written from the vendors'
 * documents. A time is given as its second within one minute.
 */
class ChangeFeedsIT extends HiveTest {
  /** In New York, where the server runs, this day has no 02:30. */
  private static final String MINUTE = "2026-03-08 02:30:";

  @BeforeEach
  void createCustomer() throws SQLException {
    sql(
        "CREATE TABLE customer (%s, city STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)%s"
            .formatted(ID_NAME, ACID));
  }

  @Test
  @Tag("exhaustive")
  void goldenGate() throws Exception {
    stageAs(
        "goldengate_topic",
        "message STRING",
        // A missing column keeps its value, and a null clears it.
        goldenGate("I", 10, 1, "'after':{'ID':1,'NAME':'Zoë','CITY':'Oslo'}"),
        goldenGate("U", 20, 2, "'before':{},'after':{'ID':1,'CITY':'Bergen'}"),
        goldenGate("U", 30, 3, "'before':{'CITY':'Bergen'}, 'after': {'ID' : 1, 'CITY' : null}"),
        // Any value may come as text.
        goldenGate("I", 10, 4, "'before':null,'after':{'ID':'2','NAME':'Al','CITY':'Rome'}"),
        goldenGate("D", 20, 5, "'before':{'ID':'2'},'after':null"),
        "\\N",
        // A new key takes its values from both images.
        goldenGate("I", 10, 6, "'after':{'ID':3,'NAME':'Bo','CITY':'Lima'}"),
        goldenGate(
            "U",
            20,
            7,
            "'before':{'ID':3,'NAME':'Bo','CITY':'Lima'},'after':{'ID':4,'CITY':'Rio'}"),
        goldenGate("I", 10, 8, "'after':{'ID':5,'NAME':'Cy','CITY':'Bern'}"),
        goldenGate("U", 20, 9, "'before':{'ID':5},'after':{'ID':6}"),
        // The position orders, although the clock went back.
        goldenGate("I", 10, 10, "'after':{'ID':7,'NAME':'Di','CITY':'first'}"),
        goldenGate("U", 30, 11, "'after':{'ID':7,'CITY':'second'}"),
        goldenGate("U", 20, 12, "'after':{'ID':7,'CITY':'third'}"),
        // A number keeps all its digits.
        goldenGate("I", 10, 15, "'after':{'ID':9,'NAME':123456789012345678.91,'CITY':-1.10E-2}"),
        // A column's name within a value is not that column.
        goldenGate("I", 10, 13, "'after':{'ID':8,'NAME':'Ed','CITY':'Kyiv'}"),
        goldenGate("U", 20, 14, "'after':{'ID':8,'NAME':'\\'CITY\\':'}"));

    mergeWith("goldengate.hql");

    assertThat(versions())
        .containsExactlyInAnyOrder(
            "1|Zoë|Oslo|10|20",
            "1|Zoë|Bergen|20|30",
            "1|Zoë|NULL|30|NULL",
            "2|Al|Rome|10|20",
            "3|Bo|Lima|10|20",
            "4|Bo|Rio|20|NULL",
            "5|Cy|Bern|10|20",
            "6|NULL|NULL|20|NULL",
            "7|Di|first|10|30",
            "7|Di|third|30|NULL",
            "9|123456789012345678.91|-1.10E-2|10|NULL",
            "8|Ed|Kyiv|10|20",
            "8|\"CITY\":|Kyiv|20|NULL");
  }

  @Test
  @Tag("exhaustive")
  void goldenGateWithALateUpdateAndATruncate() throws Exception {
    String update = goldenGate("U", 30, 3, "'after':{'ID':1,'CITY':'Bergen'}");
    Path topic =
        stageAs(
            "goldengate_topic",
            "message STRING",
            goldenGate("I", 10, 1, "'after':{'ID':1,'NAME':'Ann','CITY':'Oslo'}"),
            update);
    mergeWith("goldengate.hql");

    write(topic, update, goldenGate("U", 20, 2, "'after':{'ID':1,'NAME':'Anne'}"));
    mergeWith("goldengate.hql");
    write(topic, goldenGate("T", 40, 4, "'table':'SHOP.CUSTOMER'"));

    assertThat(failure(() -> mergeWith("goldengate.hql"))).contains("MERGE_NULL_KEY");
    assertThat(versions())
        .containsExactlyInAnyOrder(
            "1|Ann|Oslo|10|20", "1|Anne|Oslo|20|30", "1|Anne|Bergen|30|NULL");
  }

  @Test
  @Tag("exhaustive")
  void dms() throws Exception {
    Path files =
        stageAs(
            "dms_files",
            "op STRING, changed_at STRING, id STRING, name STRING, city STRING, change_seq STRING, bi_id STRING",
            // The full load, with and without Op.
            dms("I", 10, "1|Ann|Oslo", "", ""),
            dms("\\N", 10, "2|Al|\\N", "\\N", "\\N"),
            dms("I", 10, "3|Bo|Lima", "__null", "__null"),
            dms("I", 10, "5|Cy|loaded", "", ""));
    mergeWith("dms.hql");

    write(
        files,
        dms("U", 20, "1|__omitted|Bergen", changeSeq(1), "1"),
        dms("U", 30, "1|__omitted|__null", changeSeq(2), ""),
        dms("D", 20, "2|__null|__null", changeSeq(3), "__null"),
        dms("U", 20, "4|Bo|Lima", changeSeq(4), "3"),
        // It committed while the full load ran, before the loaded row reached S3.
        dms("U", 5, "5|Cy|changed", changeSeq(5), "__null"),
        // One transaction, whose numbers differ only in the last of 35 digits.
        dms("U", 20, "6|Di|second", changeSeq(7), "6"),
        dms("I", 20, "6|Di|first", changeSeq(6), ""));
    mergeWith("dms.hql");

    write(files, dms("U", 40, "1|Ann|unnumbered", "", ""));
    assertThat(failure(() -> mergeWith("dms.hql"))).contains("MERGE_NULL_SEQUENCE");
    write(files, dms("I", 40, "1|Ann|loaded again", "", ""));
    assertThat(failure(() -> mergeWith("dms.hql"))).contains("MERGE_SEQUENCE_TIE");
    assertThat(versions())
        .containsExactlyInAnyOrder(
            "1|Ann|Oslo|10|20",
            "1|Ann|Bergen|20|30",
            "1|Ann|NULL|30|NULL",
            "2|Al|NULL|10|20",
            "3|Bo|Lima|10|20",
            "4|Bo|Lima|20|NULL",
            "5|Cy|changed|10|NULL",
            "6|Di|second|20|NULL");
  }

  @Test
  @Tag("exhaustive")
  void sqlServer() throws Exception {
    // The last bytes are 7F, 80 and 00, so an order by signed bytes would be wrong.
    int first = 0x7F;
    int second = 0x80;
    int third = 0x100;
    stageAs(
        "lsn_time_mapping",
        "start_lsn BINARY, tran_end_time TIMESTAMP",
        lsn(first) + "|" + time(10),
        lsn(second) + "|" + time(20),
        lsn(third) + "|" + time(30));
    Path changes =
        stageAs(
            "customer_ct",
            "`__$start_lsn` BINARY, `__$command_id` INT, `__$operation` INT, id INT, name STRING, city STRING",
            // The name is a large value, so it is NULL in the row before an update.
            lsn(first) + "|1|2|1|Ann|Oslo",
            lsn(second) + "|1|3|1|\\N|Oslo",
            lsn(second) + "|1|4|1|Ann|Bergen",
            lsn(third) + "|1|3|1|Ann|Bergen",
            lsn(third) + "|1|4|1|\\N|Bergen",
            // A new key.
            lsn(first) + "|2|2|2|Al|Rome",
            lsn(second) + "|2|1|2|\\N|Rome",
            lsn(second) + "|2|2|3|Al|Rome",
            // An update that comes as a delete and an insert of one key.
            lsn(first) + "|3|2|4|Bo|Lima",
            lsn(second) + "|3|2|4|Bo|Rio",
            lsn(second) + "|3|1|4|Bo|Lima",
            // Within a transaction, the command decides before the operation.
            lsn(first) + "|4|2|5|Cy|Bern",
            lsn(second) + "|10|1|5|Cy|Basel",
            lsn(second) + "|9|3|5|\\N|Bern",
            lsn(second) + "|9|4|5|Cy|Basel");
    mergeWith("sql-server.hql");

    int unmapped = 0x200;
    write(changes, lsn(unmapped) + "|1|2|6|Di|Kyiv");

    assertThat(failure(() -> mergeWith("sql-server.hql"))).contains("MERGE_NULL_SEQUENCE");
    assertThat(versions())
        .containsExactlyInAnyOrder(
            "1|Ann|Oslo|10|20",
            "1|Ann|Bergen|20|30",
            "1|NULL|Bergen|30|NULL",
            "2|Al|Rome|10|20",
            "3|Al|Rome|20|NULL",
            "4|Bo|Lima|10|20",
            "4|Bo|Rio|20|NULL",
            "5|Cy|Bern|10|20");
  }

  private Path stageAs(String table, String columns, String... rows)
      throws IOException, SQLException {
    Path file = stage(columns, rows);
    sql("ALTER TABLE src RENAME TO " + table);
    return file;
  }

  private void mergeWith(String example) throws IOException, SQLException {
    session.runScript(Servers.script("examples/" + example));
    session.runScript(Servers.script("merge.hql"));
  }

  /** A time outside the minute stays whole, and so fails the comparison. */
  private List<String> versions() throws SQLException {
    return sql(
            "SELECT id, name, city, CAST(valid_from AS STRING), CAST(valid_to AS STRING) FROM customer")
        .stream()
        .map(row -> row.replace(MINUTE, ""))
        .toList();
  }

  /** The images have ' for each double quote. */
  private static String goldenGate(String op, int second, int offset, String images) {
    return "{'op_type':'%s','op_ts':'%s','pos':'9999999999%010d',%s}"
        .formatted(op, time(second), offset, images)
        .replace('\'', '"');
  }

  private static String dms(String op, int second, String row, String changeSeq, String oldId) {
    return String.join("|", op, time(second), row, changeSeq, oldId);
  }

  private static String changeSeq(int record) {
    return "2026030802300000%019d".formatted(record);
  }

  /** Ten bytes, as Hive's text files hold them. */
  private static String lsn(int position) {
    return Base64.getEncoder().encodeToString(ByteBuffer.allocate(10).putInt(6, position).array());
  }

  private static String time(int second) {
    return MINUTE + "%02d.000000".formatted(second);
  }
}
