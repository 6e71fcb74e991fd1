package main

import (
	"encoding/json"

	pb "example.com/gridjudge-example/generated/gridjudge/v1"
)

// A record is one printed line.
type record struct {
	Index   uint64          `json:"index"`
	ID      string          `json:"id"`
	Answer  json.RawMessage `json:"answer,omitempty"`
	Code    string          `json:"code,omitempty"`
	Error   string          `json:"error,omitempty"`
	Verdict string          `json:"verdict,omitempty"`
	Detail  *string         `json:"detail,omitempty"`
}

func newRecord(index uint64, result *pb.CaseResult) record {
	line := record{Index: index, ID: result.GetId()}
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
