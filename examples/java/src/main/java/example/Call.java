package example;

import static java.util.concurrent.TimeUnit.SECONDS;

import gridjudge.v1.EvaluateRequest;
import gridjudge.v1.EvaluateResponse;
import gridjudge.v1.JudgeServiceGrpc;
import gridjudge.v1.Summary;
import gridjudge.v1.TestCase;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** One Evaluate call. gRPC's threads only fill a queue, so the batch needs no locks. */
final class Call implements StreamObserver<EvaluateResponse> {
  static final Status SILENT =
      Status.DEADLINE_EXCEEDED.withDescription("the worker sent nothing in time");
  private static final Status INCOMPLETE =
      Status.UNKNOWN.withDescription("the call ended with no summary that matches it");

  /** Either a response or the call's ending. */
  private record Event(EvaluateResponse response, Status ending) {}

  // The batch's window bounds this queue, and also gRPC's buffer of requests.
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

  private Call() {}

  /** Sends what is left of the batch. The status is OK only if all of it was answered. */
  static Status run(Batch batch, Settings settings) throws IOException, InterruptedException {
    // A new connection, so that a balancer can choose another worker.
    ManagedChannel channel =
        Grpc.newChannelBuilder(settings.address(), InsecureChannelCredentials.create())
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers(settings.token())))
            .build();
    try {
      Call call = new Call();
      StreamObserver<EvaluateRequest> requests = JudgeServiceGrpc.newStub(channel).evaluate(call);
      return call.exchange(batch, requests, settings.timeoutSeconds());
    } finally {
      // This cancels the call. onCompleted would end the batch as if it were complete.
      channel.shutdownNow();
    }
  }

  private Status exchange(Batch batch, StreamObserver<EvaluateRequest> requests, int timeoutSeconds)
      throws IOException, InterruptedException {
    Consumer<Iterable<TestCase>> send =
        cases -> requests.onNext(EvaluateRequest.newBuilder().addAllCases(cases).build());
    batch.resend(send);

    long first = batch.answered();
    boolean sending = true;
    Summary summary = null;
    while (true) {
      batch.refill(send);
      if (sending && batch.allRead()) {
        sending = false;
        requests.onCompleted();
      }

      // The clock runs only while we wait for the worker, so slow input or output is not a silence.
      Event event = events.poll(timeoutSeconds, SECONDS);
      if (event == null) {
        return SILENT;
      }
      if (event.ending() != null) {
        boolean matches = summary != null && summary.getCases() == batch.answered() - first;
        boolean complete = matches && batch.allAnswered();
        return event.ending().isOk() && !complete ? INCOMPLETE : event.ending();
      }
      batch.accept(first, event.response().getResultsList());
      if (event.response().hasSummary()) {
        summary = event.response().getSummary();
      }
    }
  }

  private static Metadata headers(String token) {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("gridjudge-heartbeats", Metadata.ASCII_STRING_MARSHALLER), "1");
    if (!token.isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    }
    return headers;
  }

  @Override
  public void onNext(EvaluateResponse response) {
    events.add(new Event(response, null));
  }

  @Override
  public void onError(Throwable error) {
    events.add(new Event(null, Status.fromThrowable(error)));
  }

  @Override
  public void onCompleted() {
    events.add(new Event(null, Status.OK));
  }
}
