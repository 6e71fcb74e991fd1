package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	pb "example.com/gridjudge-example/generated/gridjudge/v1"
)

// The most chunks that may wait for results. It bounds memory, and still keeps the worker busy.
const window = 8

// A batch outlives its calls. It keeps each case until that case's result is printed.
type batch struct {
	file *caseFile
	out  *bufio.Writer
	// The cases that have no result yet, oldest first. No chunk is empty.
	pending []chunk
	// Whether the file has no more cases.
	ended            bool
	answered, errors uint64
}

func newBatch(file *caseFile, out io.Writer) *batch {
	return &batch{file: file, out: bufio.NewWriter(out)}
}

// refill reads until the window is full or the file ends, and gives the new chunks.
func (b *batch) refill() ([]chunk, error) {
	before := len(b.pending)
	for !b.ended && len(b.pending) < window {
		cases, err := b.file.readChunk()
		if err != nil {
			return nil, fmt.Errorf("cannot read the cases: %w", err)
		}
		if b.ended = len(cases) == 0; !b.ended {
			b.pending = append(b.pending, cases)
		}
	}
	return b.pending[before:], nil
}

// accept prints results and forgets their cases. Each call counts from 0, so first is the place
// in the batch of the call's first case.
func (b *batch) accept(first uint64, results []*pb.CaseResult) error {
	encoder := json.NewEncoder(b.out)
	for _, result := range results {
		if len(b.pending) == 0 || first+result.GetIndex() != b.answered {
			return fmt.Errorf("an unexpected result came after %d results", b.answered)
		}
		if err := encoder.Encode(newRecord(b.answered, result)); err != nil {
			return err
		}
		b.answered++
		if result.GetError() != nil {
			b.errors++
		}
		if b.pending[0] = b.pending[0][1:]; len(b.pending[0]) == 0 {
			b.pending = b.pending[1:]
		}
	}
	return b.out.Flush()
}
