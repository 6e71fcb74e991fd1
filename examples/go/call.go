package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "example.com/gridjudge-example/generated/gridjudge/v1"
)

var (
	errSilent     = status.Error(codes.DeadlineExceeded, "the worker sent nothing in time")
	errIncomplete = status.Error(codes.Unknown, "the call ended with no summary that matches it")
)

// call sends what is left of the batch through one Evaluate call.
func call(ctx context.Context, cases *batch, with settings) error {
	// A new connection, so that a balancer can choose another worker.
	conn, err := grpc.NewClient(with.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()

	ctx = metadata.AppendToOutgoingContext(ctx, "gridjudge-heartbeats", "1")
	if with.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+with.token)
	}
	outbox := make(chan chunk, window)
	finishSending := sync.OnceFunc(func() { close(outbox) })
	defer finishSending()
	// Deferred last, so it runs first: CloseSend alone would end the batch as if it were complete.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	// The clock runs only while we wait for the worker, so slow input or output is not a silence.
	clock := time.AfterFunc(with.timeout, func() { cancel(errSilent) })
	stream, err := pb.NewJudgeServiceClient(conn).Evaluate(ctx)
	clock.Stop()
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	go send(stream, outbox)
	for _, unanswered := range cases.pending {
		outbox <- unanswered
	}

	first := cases.answered
	var summary *pb.Summary
	for {
		fresh, err := cases.refill()
		if err != nil {
			return err
		}
		for _, next := range fresh {
			outbox <- next
		}
		if cases.ended {
			finishSending()
		}

		clock.Reset(with.timeout)
		response, err := stream.Recv()
		clock.Stop()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if err := cases.accept(first, response.GetResults()); err != nil {
			return err
		}
		summary = cmp.Or(response.GetSummary(), summary)
	}
	if len(cases.pending) > 0 || summary == nil || summary.GetCases() != cases.answered-first {
		return errIncomplete
	}
	return nil
}

// send has a goroutine of its own, because Send blocks while results are unread.
func send(stream pb.JudgeService_EvaluateClient, outbox <-chan chunk) {
	for cases := range outbox {
		// An error means that the call has ended, and Recv tells why.
		_ = stream.Send(&pb.EvaluateRequest{Cases: cases})
	}
	_ = stream.CloseSend()
}
