package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gridjudge.v1.CaseResult;
import gridjudge.v1.EvaluateRequest;
import gridjudge.v1.EvaluateResponse;
import gridjudge.v1.JudgeServiceGrpc;
import gridjudge.v1.Summary;
import gridjudge.v1.TestCase;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.MetadataUtils;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Streams a case file through Evaluate and prints one JSON line per result.
 *
 * <p>gRPC runs one call's callbacks one at a time, so the fields need no locks.
 */
public final class Evaluate implements ClientResponseObserver<EvaluateRequest, EvaluateResponse> {
  // Far below the worker's limits on a request, and large enough that a message's cost vanishes.
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final int CHUNK_CASES = 1000;

  private final CompletableFuture<Summary> outcome = new CompletableFuture<>();
  private final BufferedReader lines;
  private final Writer out;
  private ClientCallStreamObserver<EvaluateRequest> requests;
  private TestCase next;
  private boolean sending = true;
  private long sent;
  private long received;
  private Summary summary;

  private Evaluate(BufferedReader lines, Writer out) throws IOException {
    this.lines = lines;
    this.out = out;
    this.next = readCase();
  }

  /** Takes the path of a case file. */
  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("usage: evaluate CASES");
      System.exit(2);
    }
    try {
      Summary summary = evaluate(Path.of(args[0]));
      System.err.println(summary.getCases() + " cases, " + summary.getErrors() + " errors");
    } catch (IOException e) {
      System.err.println("error: cannot read " + args[0] + ": " + e);
      System.exit(1);
    } catch (CompletionException e) {
      System.err.println("error: " + e.getCause().getMessage());
      System.exit(1);
    }
  }

  private static Summary evaluate(Path path) throws IOException {
    Metadata headers = new Metadata();
    String token = System.getenv().getOrDefault("GRIDJUDGE_TOKEN", "");
    if (!token.isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    }
    String address = System.getenv().getOrDefault("GRIDJUDGE_SERVER", "");
    ManagedChannel channel =
        Grpc.newChannelBuilder(
                address.isEmpty() ? "127.0.0.1:50051" : address,
                InsecureChannelCredentials.create())
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .build();
    try (BufferedReader lines = Files.newBufferedReader(path, UTF_8)) {
      // System.out would hide write errors, and on Java 17 encode by the locale.
      Writer out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8);
      Evaluate call = new Evaluate(lines, out);
      JudgeServiceGrpc.newStub(channel).evaluate(call);
      return call.outcome.join();
    } finally {
      channel.shutdownNow();
    }
  }

  @Override
  public void beforeStart(ClientCallStreamObserver<EvaluateRequest> stream) {
    requests = stream;
    requests.setOnReadyHandler(this::send);
  }

  /** Sends only while gRPC is ready, because onNext never blocks: it buffers without limit. */
  private void send() {
    try {
      while (sending && requests.isReady()) {
        if (next == null) {
          sending = false;
          requests.onCompleted();
        } else {
          requests.onNext(readChunk());
        }
      }
    } catch (IOException e) {
      abort("cannot read the cases: " + e);
    }
  }

  private EvaluateRequest readChunk() throws IOException {
    EvaluateRequest.Builder chunk = EvaluateRequest.newBuilder();
    int size = 0;
    do {
      chunk.addCases(next);
      size += next.getSerializedSize();
      sent++;
      next = readCase();
    } while (next != null
        && size + next.getSerializedSize() <= CHUNK_BYTES
        && chunk.getCasesCount() < CHUNK_CASES);
    return chunk.build();
  }

  /** Gives null at the end of the file. */
  private TestCase readCase() throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String json = line.startsWith("\uFEFF") ? line.substring(1) : line;
      if (!json.isBlank()) {
        return TestCase.newBuilder().setJson(json).build();
      }
    }
    return null;
  }

  @Override
  public void onNext(EvaluateResponse response) {
    try {
      for (CaseResult result : response.getResultsList()) {
        out.write(format(result) + "\n");
        received++;
      }
      out.flush();
    } catch (IOException e) {
      abort("cannot write the results: " + e);
    }
    if (response.hasSummary()) {
      summary = response.getSummary();
    }
  }

  @Override
  public void onError(Throwable error) {
    outcome.completeExceptionally(error);
  }

  @Override
  public void onCompleted() {
    if (sending || summary == null || summary.getCases() != sent || received != sent) {
      abort("no summary that matches " + sent + " cases and " + received + " results");
    } else {
      outcome.complete(summary);
    }
  }

  /** Cancels the call, because onCompleted would end the batch as if it were complete. */
  private void abort(String message) {
    sending = false;
    outcome.completeExceptionally(new IOException(message));
    requests.cancel(message, null);
  }

  private static JsonObject format(CaseResult result) {
    JsonObject line = new JsonObject();
    line.addProperty("index", result.getIndex());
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
