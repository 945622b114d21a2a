package org.hivemerge.it.oozie;

import static org.apache.oozie.client.WorkflowJob.Status.KILLED;
import static org.apache.oozie.client.WorkflowJob.Status.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.oozie.client.CoordinatorAction;
import org.apache.oozie.client.Job;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The shipped coordinator.xml, on days in the past, which are due at once. */
class CoordinatorIT extends OozieTest {
  @BeforeEach
  void createTarget() throws Exception {
    sql(
        "CREATE TABLE tgt (id INT, name STRING,"
            + " row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)"
            + ACID);
  }

  @Test
  void mergesADayAsOfItsNominalTimeAndSkipsItsRerun() throws Exception {
    stage("id INT, name STRING", "1|a", "2|b");
    set("start=2020-03-01T02:30Z", "end=2020-03-02T00:00Z");
    String coordinator = startJob();
    String first = awaitDay(coordinator, 1, SUCCEEDED).getId();

    String name = "merge-src-into-tgt-in-" + database;
    assertThat(client.getCoordJobInfo(coordinator).getAppName()).isEqualTo(name);
    assertThat(sql("SELECT id, name, CAST(valid_from AS STRING), valid_to FROM tgt"))
        .containsExactlyInAnyOrder("1|a|2020-03-01 02:30:00|NULL", "2|b|2020-03-01 02:30:00|NULL");
    assertThat(steps("run, state, inserted")).containsExactly(name + "@2020-03-01T02:30Z|done|2");

    // A merge that was not skipped would bring this key back.
    sql("DELETE FROM tgt WHERE id = 2");
    await(() -> client.getCoordJobInfo(coordinator).getStatus(), Job.Status.SUCCEEDED::equals);
    rerunDay(coordinator, "2020-03-01T02:30Z");
    String second = awaitDay(coordinator, 1, SUCCEEDED).getId();

    assertThat(second).isNotEqualTo(first);
    assertThat(sql("SELECT id FROM tgt")).containsExactly("1");
    assertThat(steps("run, state, inserted")).containsExactly(name + "@2020-03-01T02:30Z|done|2");
  }

  @Test
  void startsADayWhenTheOneBeforeHasEndedEvenInFailure() throws Exception {
    set("source=missing", "start=2020-03-01T02:30Z", "end=2020-03-03T00:00Z");
    String coordinator = startJob();

    WorkflowJob first = awaitDay(coordinator, 1, KILLED);
    WorkflowJob second = awaitDay(coordinator, 2, KILLED);

    assertThat(second.getCreatedTime()).isAfterOrEqualTo(first.getEndTime());
    assertThat(first.getConf()).contains("@2020-03-01T02:30Z");
    assertThat(second.getConf()).contains("@2020-03-02T02:30Z");
  }

  /** Waits for the workflow of a day, counted from 1, to end as expected. */
  private WorkflowJob awaitDay(String coordinator, int day, WorkflowJob.Status expected)
      throws Exception {
    await(() -> client.getCoordJobInfo(coordinator).getActions().size(), days -> days >= day);
    CoordinatorAction started =
        await(
            () -> client.getCoordActionInfo(coordinator + "@" + day),
            action -> action.getExternalId() != null);
    awaitEnd(started.getExternalId(), expected);
    return client.getJobInfo(started.getExternalId());
  }
}
