package example;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gridjudge.v1.CaseResult;
import gridjudge.v1.TestCase;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A batch outlives its calls. It keeps each case until that case's result is printed. */
final class Batch {
  // The most chunks that may wait for results. It bounds memory, and still keeps the worker busy.
  private static final int WINDOW = 8;

  private final CaseFile file;
  private final Writer out;
  // The cases that have no result yet, oldest first. No chunk is empty.
  private final Deque<Deque<TestCase>> pending = new ArrayDeque<>();
  private long answered;
  private long errors;

  Batch(CaseFile file, Writer out) {
    this.file = file;
    this.out = out;
  }

  long answered() {
    return answered;
  }

  long errors() {
    return errors;
  }

  boolean allRead() {
    return !file.hasMore();
  }

  boolean allAnswered() {
    return allRead() && pending.isEmpty();
  }

  /** Sends the cases that earlier calls left unanswered. */
  void resend(Consumer<Iterable<TestCase>> send) {
    pending.forEach(send);
  }

  /** Reads and sends new chunks, until the window is full or the file ends. */
  void refill(Consumer<Iterable<TestCase>> send) throws IOException {
    while (file.hasMore() && pending.size() < WINDOW) {
      pending.add(file.readChunk());
      send.accept(pending.getLast());
    }
  }

  /**
   * Prints results and forgets their cases. Each call counts from 0, so {@code first} is the place
   * in the batch of the call's first case.
   */
  void accept(long first, List<CaseResult> results) throws IOException {
    for (CaseResult result : results) {
      if (pending.isEmpty() || first + result.getIndex() != answered) {
        throw new IOException("an unexpected result came after " + answered + " results");
      }
      out.write(format(answered, result) + "\n");
      answered++;
      if (result.hasError()) {
        errors++;
      }
      pending.getFirst().removeFirst();
      if (pending.getFirst().isEmpty()) {
        pending.removeFirst();
      }
    }
    out.flush();
  }

  private static JsonObject format(long index, CaseResult result) {
    JsonObject line = new JsonObject();
    line.addProperty("index", index);
    line.addProperty("id", result.getId());
    if (result.hasError()) {
      line.addProperty("code", result.getError().getCode().name());
      line.addProperty("error", result.getError().getMessage());
    } else {
      line.add("answer", JsonParser.parseString(result.getAnswer().getJson()));
    }
    if (result.hasJudgement()) {
      line.addProperty("verdict", result.getJudgement().getVerdict().name());
      line.addProperty("detail", result.getJudgement().getDetail());
    }
    return line;
  }
}
