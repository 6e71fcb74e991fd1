package main

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	pb "example.com/gridjudge-example/generated/gridjudge/v1"
)

const (
	// Far below the worker's limits on a request, and large enough that a message's cost vanishes.
	chunkBytes = 256 << 10
	chunkCases = 1000
	// The worker's default limit on a request. A Scanner's own is 64 KiB.
	maxLineBytes = 16 << 20
)

// A chunk is the cases of one request.
type chunk []*pb.TestCase

// A caseFile cuts JSON Lines into chunks, without parsing them.
type caseFile struct {
	lines *bufio.Scanner
	// The line that did not fit the last chunk, if any.
	held string
}

func newCaseFile(input io.Reader) *caseFile {
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxLineBytes)
	return &caseFile{lines: lines}
}

// readChunk gives an empty chunk at the end of the file.
func (f *caseFile) readChunk() (chunk, error) {
	var cases chunk
	for size := 0; len(cases) < chunkCases; {
		for f.held == "" {
			if !f.lines.Scan() {
				return cases, f.lines.Err()
			}
			f.held = strings.TrimSpace(strings.TrimPrefix(f.lines.Text(), "\uFEFF"))
		}
		if size += len(f.held); size > chunkBytes && len(cases) > 0 {
			break
		}
		if !utf8.ValidString(f.held) {
			return nil, errors.New("a line is not UTF-8")
		}
		cases = append(cases, &pb.TestCase{Input: &pb.TestCase_Json{Json: f.held}})
		f.held = ""
	}
	return cases, nil
}
