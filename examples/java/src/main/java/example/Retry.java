package example;

import io.grpc.Status;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/** When to try again, and when to give up. See "Retries" in docs/clients.md. */
final class Retry {
  private static final long FIRST_WAIT_MILLIS = 100;
  private static final long LONGEST_WAIT_MILLIS = 3000;
  // A silence uses up the retries that would have taken as long.
  private static final int SILENCE_COST = 10;

  private Retry() {}

  /** Makes calls until the whole batch is answered. */
  static void evaluate(Batch batch, Settings settings) throws IOException, InterruptedException {
    int used = 0;
    long wait = FIRST_WAIT_MILLIS;
    while (true) {
      final long before = batch.answered();
      Status ending = Call.run(batch, settings);
      if (ending.isOk()) {
        return;
      }
      String reason = describe(ending);
      if (!worthRetrying(ending)) {
        throw new IOException(reason);
      }
      if (batch.answered() > before) {
        used = 0;
        wait = FIRST_WAIT_MILLIS;
      }
      if (used >= settings.retries()) {
        throw new IOException("gave up after " + batch.answered() + " results: " + reason);
      }
      used += ending == Call.SILENT ? SILENCE_COST : 1;
      System.err.println("retrying after " + batch.answered() + " results: " + reason);
      // Partly random, so that callers who failed together do not return together.
      Thread.sleep(wait - ThreadLocalRandom.current().nextLong(wait / 4));
      wait = Math.min(2 * wait, LONGEST_WAIT_MILLIS);
    }
  }

  private static String describe(Status ending) {
    String text = ending.asException().getMessage();
    return ending.getCause() == null ? text : text + ": " + ending.getCause().getMessage();
  }

  private static boolean worthRetrying(Status ending) {
    return switch (ending.getCode()) {
      case UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, ABORTED, DEADLINE_EXCEEDED -> true;
      default -> false;
    };
  }
}
