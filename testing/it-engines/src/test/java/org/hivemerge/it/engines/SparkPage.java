package org.hivemerge.it.engines;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;

/** The example of docs/reference/row-hash.md, with the built jar in place of the page's. */
record SparkPage(List<String> creations, String query, String result) {
  static SparkPage read() throws IOException {
    String page = Files.readString(Project.HOME.resolve("docs/reference/row-hash.md"));
    String example =
        page.substring(page.indexOf("## Hashes in Spark"))
            .split("```(sql)?", -1)[1]
            .replace("hdfs:///apps/hive-merge.jar", Project.JAR.toUri().toString());
    List<String> parts = Arrays.stream(example.split(";", -1)).map(String::strip).toList();
    int query = parts.size() - 2;
    String result = parts.get(query + 1).replace("-- ", "").replaceAll(" +", "|");
    return new SparkPage(parts.subList(0, query), parts.get(query), result);
  }
}
