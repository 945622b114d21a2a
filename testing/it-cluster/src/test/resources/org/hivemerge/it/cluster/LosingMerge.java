import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.SparkSession;

/** Runs statements. Each merge loses its executor once, when it starts to write. */
public final class LosingMerge implements SparkPlugin, ExecutorPlugin {
  private static final String MARK = "test.mark";

  /** Takes a folder for the marks of the losses, and then the statements. */
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    for (int i = 1; i < arguments.length; i++) {
      spark.sparkContext().setLocalProperty(MARK, arguments[0] + "/" + i);
      spark.sql(arguments[i]);
    }
    spark.stop();
  }

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void onTaskStart() {
    TaskContext task = TaskContext.get();
    try {
      if (String.valueOf(task.getLocalProperty("callSite.short")).startsWith("Hive Merge: write") && new File(task.getLocalProperty(MARK)).createNewFile()) {
        Runtime.getRuntime().halt(137);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
