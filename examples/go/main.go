// Command evaluate streams a case file through Evaluate and prints one JSON line per result.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

type settings struct {
	address, token string
	// Failures in a row, without a result, that the batch may survive.
	retries int
	// How long the worker may send nothing while a response is due.
	timeout time.Duration
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: evaluate CASES")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, path string) error {
	retries, err := number("GRIDJUDGE_RETRIES", 20, 0)
	if err != nil {
		return err
	}
	seconds, err := number("GRIDJUDGE_TIMEOUT", 30, 1)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read the cases: %w", err)
	}
	defer file.Close()

	cases := newBatch(newCaseFile(file), os.Stdout)
	err = evaluate(ctx, cases, settings{
		address: cmp.Or(os.Getenv("GRIDJUDGE_SERVER"), "127.0.0.1:50051"),
		token:   os.Getenv("GRIDJUDGE_TOKEN"),
		retries: retries,
		timeout: time.Duration(seconds) * time.Second,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%d cases, %d errors\n", cases.answered, cases.errors)
	return nil
}

// number reads a whole number from the environment.
func number(name string, fallback, least int) (int, error) {
	text := cmp.Or(os.Getenv(name), strconv.Itoa(fallback))
	value, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(value) < least {
		return 0, fmt.Errorf("%s is %q, expected a whole number from %d", name, text, least)
	}
	return int(value), nil
}
