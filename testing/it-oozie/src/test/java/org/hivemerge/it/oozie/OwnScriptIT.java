package org.hivemerge.it.oozie;

import static org.apache.oozie.client.WorkflowJob.Status.KILLED;
import static org.apache.oozie.client.WorkflowJob.Status.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.WorkflowAction;
import org.junit.jupiter.api.Test;

/** A user's own workflow, which runs plain INSERTs after resumable.hql and sets no token. */
class OwnScriptIT extends OozieTest {
  @Test
  void resumesInARerunAndStartsAfreshInANewWorkflow() throws Exception {
    useOwnWorkflow();
    sql("CREATE TABLE orders (id INT)" + ACID);

    String workflow = startJob();
    WorkflowAction failed = awaitEnd(workflow, KILLED);
    assertThat(oozie.beelineLog(failed)).contains("Table not found", "payments");
    assertThat(sql("SELECT id FROM orders")).containsExactly("1");

    sql("CREATE TABLE payments (id INT)" + ACID);
    rerunWorkflow(workflow);
    awaitEnd(workflow, SUCCEEDED);
    assertThat(sql("SELECT id FROM orders")).containsExactly("1");
    assertThat(sql("SELECT id FROM payments")).containsExactly("2");

    String another = startJob();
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

  private void useOwnWorkflow() throws IOException {
    Path template = Servers.HOME.resolve("testing/it-oozie/src/test/own-workflow");
    Path application = Files.createDirectory(workFolder.resolve("own"));
    Files.copy(template.resolve("load.hql"), application.resolve("load.hql"));
    Files.writeString(
        application.resolve("workflow.xml"),
        Files.readString(template.resolve("workflow.xml"))
            .replace("@OWN_SCRIPT@", Example.OWN_SCRIPT.text()));
    job.remove(OozieClient.COORDINATOR_APP_PATH);
    job.setProperty(OozieClient.APP_PATH, "file://" + application);
  }
}
