import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Properties;

/** Writes the value of each of Debezium's messages as a line of a file. */
public final class Capture {
  /** Takes the file, and then the connector's settings as name=value. */
  public static void main(String[] arguments) throws Exception {
    PrintStream topic = new PrintStream(arguments[0], StandardCharsets.UTF_8);
    Properties settings = new Properties();
    for (int i = 1; i < arguments.length; i++) {
      settings.setProperty(arguments[i].split("=", 2)[0], arguments[i].split("=", 2)[1]);
    }
    DebeziumEngine.create(Json.class).using(settings).notifying(message -> topic.println(message.value() == null ? "\\N" : message.value())).build().run();
  }
}
