package org.hivemerge.it.oozie;

import static org.apache.oozie.client.WorkflowJob.Status.KILLED;
import static org.apache.oozie.client.WorkflowJob.Status.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.oozie.client.WorkflowAction;
import org.junit.jupiter.api.Test;

/** A user's own workflow, which runs plain INSERTs after resumable.hql and sets no token. */
class OwnScriptIT extends OozieTest {
  @Test
  void resumesInARerunAndStartsAfreshInANewWorkflow() throws Exception {
    copyFolder(Servers.HOME.resolve("it-oozie/src/test/own-workflow"), deployed.resolve("own"));
    sql("CREATE TABLE orders (id INT)" + ACID);

    String workflow = startWorkflow("own");
    WorkflowAction failed = awaitEnd(workflow, KILLED);
    assertThat(oozie.beelineLog(failed)).contains("Table not found", "payments");
    assertThat(sql("SELECT id FROM orders")).containsExactly("1");

    sql("CREATE TABLE payments (id INT)" + ACID);
    rerunWorkflow(workflow);
    awaitEnd(workflow, SUCCEEDED);
    assertThat(sql("SELECT id FROM orders")).containsExactly("1");
    assertThat(sql("SELECT id FROM payments")).containsExactly("2");

    String another = startWorkflow("own");
    awaitEnd(another, SUCCEEDED);
    assertThat(sql("SELECT id FROM orders")).containsExactly("1", "1");
    assertThat(sql("SELECT id FROM payments")).containsExactly("2", "2");
    assertThat(steps("run, state"))
        .containsExactlyInAnyOrder(
            workflow + "@load|done",
            workflow + "@load|done",
            another + "@load|done",
            another + "@load|done");
  }
}
