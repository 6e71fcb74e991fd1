// Command evaluate streams a case file through Evaluate and prints one JSON line per result.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "example.com/gridjudge-example/generated/gridjudge/v1"
)

const (
	// Far below the worker's limits on a request, and large enough that a message's cost vanishes.
	chunkBytes = 256 << 10
	chunkCases = 1000
	// The worker's default limit on a request. A Scanner's own is 64 KiB.
	maxLineBytes = 16 << 20
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: evaluate CASES")
		os.Exit(2)
	}
	if err := evaluate(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func evaluate(ctx context.Context, path string) error {
	address := cmp.Or(os.Getenv("GRIDJUDGE_SERVER"), "127.0.0.1:50051")
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()

	if token := os.Getenv("GRIDJUDGE_TOKEN"); token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stream, err := pb.NewJudgeServiceClient(conn).Evaluate(ctx)
	if err != nil {
		return err
	}

	counted := make(chan uint64, 1)
	go func() {
		sent, err := send(stream, path)
		// Send gives io.EOF once the call has ended, and only Recv tells why.
		if err != nil && !errors.Is(err, io.EOF) {
			// CloseSend would end the batch as if it were complete.
			cancel(err)
		}
		counted <- sent
	}()
	received, summary, err := receive(stream)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}

	if sent := <-counted; summary == nil || summary.GetCases() != sent || received != sent {
		return fmt.Errorf("no summary that matches %d cases and %d results", sent, received)
	}
	fmt.Fprintf(os.Stderr, "%d cases, %d errors\n", summary.GetCases(), summary.GetErrors())
	return nil
}

// send streams the file's cases and counts them. Send blocks as flow control requires.
func send(stream pb.JudgeService_EvaluateClient, path string) (sent uint64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLineBytes)

	var cases []*pb.TestCase
	size := 0
	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF"))
		if line == "" {
			continue
		}
		if !utf8.ValidString(line) {
			return sent, fmt.Errorf("cannot read %s: it is not UTF-8", path)
		}
		if len(cases) > 0 && (size+len(line) > chunkBytes || len(cases) == chunkCases) {
			if err := stream.Send(&pb.EvaluateRequest{Cases: cases}); err != nil {
				return sent, err
			}
			cases, size = nil, 0
		}
		cases = append(cases, &pb.TestCase{Input: &pb.TestCase_Json{Json: line}})
		size += len(line)
		sent++
	}
	if err := lines.Err(); err != nil {
		return sent, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if len(cases) > 0 {
		if err := stream.Send(&pb.EvaluateRequest{Cases: cases}); err != nil {
			return sent, err
		}
	}
	return sent, stream.CloseSend()
}

// receive prints results until the call ends, and counts them.
func receive(stream pb.JudgeService_EvaluateClient) (received uint64, summary *pb.Summary, err error) {
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return received, summary, nil
		}
		if err != nil {
			return received, nil, err
		}
		for _, result := range response.GetResults() {
			if err := encoder.Encode(newRecord(result)); err != nil {
				return received, nil, err
			}
			received++
		}
		if err := out.Flush(); err != nil {
			return received, nil, err
		}
		summary = cmp.Or(response.GetSummary(), summary)
	}
}

type record struct {
	Index   uint64          `json:"index"`
	ID      string          `json:"id"`
	Answer  json.RawMessage `json:"answer,omitempty"`
	Code    string          `json:"code,omitempty"`
	Error   string          `json:"error,omitempty"`
	Verdict string          `json:"verdict,omitempty"`
	Detail  *string         `json:"detail,omitempty"`
}

func newRecord(result *pb.CaseResult) record {
	line := record{Index: result.GetIndex(), ID: result.GetId()}
	if failure := result.GetError(); failure != nil {
		line.Code, line.Error = failure.GetCode().String(), failure.GetMessage()
	} else {
		line.Answer = json.RawMessage(result.GetAnswer().GetJson())
	}
	if judgement := result.GetJudgement(); judgement != nil {
		line.Verdict, line.Detail = judgement.GetVerdict().String(), &judgement.Detail
	}
	return line
}
