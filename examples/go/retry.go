package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	firstWait   = 100 * time.Millisecond
	longestWait = 3 * time.Second
	// A silence uses up the retries that would have taken as long.
	silenceCost = 10
)

// evaluate makes calls until the whole batch is answered. See "Retries" in docs/clients.md.
func evaluate(ctx context.Context, cases *batch, with settings) error {
	used, wait := 0, firstWait
	for {
		before := cases.answered
		err := call(ctx, cases, with)
		if err == nil || ctx.Err() != nil || !worthRetrying(err) {
			return err
		}
		if cases.answered > before {
			used, wait = 0, firstWait
		}
		if used >= with.retries {
			return fmt.Errorf("gave up after %d results: %w", cases.answered, err)
		}
		if errors.Is(err, errSilent) {
			used += silenceCost
		} else {
			used++
		}
		fmt.Fprintf(os.Stderr, "retrying after %d results: %v\n", cases.answered, err)
		// Partly random, so that callers who failed together do not return together.
		time.Sleep(wait - rand.N(wait/4))
		wait = min(2*wait, longestWait)
	}
}

func worthRetrying(err error) bool {
	// An error of our own, such as a failed read, has no status. It would read as Unknown.
	ending, hasStatus := status.FromError(err)
	switch ending.Code() {
	case codes.Unavailable, codes.Canceled, codes.Internal, codes.Unknown, codes.Aborted,
		codes.DeadlineExceeded:
		return hasStatus
	default:
		return false
	}
}
