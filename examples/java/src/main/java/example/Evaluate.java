package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;

/** Streams a case file through Evaluate and prints one JSON line per result. */
public final class Evaluate {
  private Evaluate() {}

  /** Takes the path of a case file. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length != 1) {
      System.err.println("usage: evaluate CASES");
      System.exit(2);
    }
    // System.out would hide write errors, and on Java 17 encode by the locale.
    Writer out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8);
    try (CaseFile file = new CaseFile(Path.of(args[0]))) {
      Batch batch = new Batch(file, out);
      Retry.evaluate(batch, Settings.fromEnvironment());
      System.err.println(batch.answered() + " cases, " + batch.errors() + " errors");
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(1);
    }
  }
}
