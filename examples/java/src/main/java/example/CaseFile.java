package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import gridjudge.v1.TestCase;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Cuts JSON Lines into chunks, without parsing them. A chunk is the cases of one request. */
final class CaseFile implements Closeable {
  // Far below the worker's limits on a request, and large enough that a message's cost vanishes.
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final int CHUNK_CASES = 1000;

  private final BufferedReader lines;
  // Null at the end of the file.
  private TestCase next;

  CaseFile(Path path) throws IOException {
    try {
      lines = Files.newBufferedReader(path, UTF_8);
      next = readCase();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  boolean hasMore() {
    return next != null;
  }

  /** Call it only if the file has more. */
  Deque<TestCase> readChunk() throws IOException {
    Deque<TestCase> chunk = new ArrayDeque<>();
    int size = 0;
    try {
      do {
        chunk.add(next);
        size += next.getSerializedSize();
        next = readCase();
      } while (next != null
          && size + next.getSerializedSize() <= CHUNK_BYTES
          && chunk.size() < CHUNK_CASES);
    } catch (IOException e) {
      throw unreadable(e);
    }
    return chunk;
  }

  private TestCase readCase() throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String json = line.startsWith("\uFEFF") ? line.substring(1) : line;
      if (!json.isBlank()) {
        return TestCase.newBuilder().setJson(json).build();
      }
    }
    return null;
  }

  private static IOException unreadable(IOException cause) {
    return new IOException("cannot read the cases: " + cause, cause);
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
