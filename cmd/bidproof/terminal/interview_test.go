package terminal

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

func TestAnInterviewTakesLettersFiguresAndWholeAnswers(t *testing.T) {
	days := []award.Option{{Answer: "set:NUMBER"}, {Answer: "exclude"}}
	fee := []award.Option{{Answer: "as_read"}, {Answer: "add:AMOUNT"}, {Answer: "add:PERCENT%"}}
	for typed, c := range map[string]struct {
		options []award.Option
		want    []audit.Said
	}{
		"2\nBy phone\n":     {days, []audit.Said{{Question: "q", Answer: "set:2", Reason: "By phone"}}},
		"B\n\nLate\n":       {days, []audit.Said{{Question: "q", Answer: "exclude", Reason: "Late"}}},
		"B\n\n":             {days, nil},
		"soon\nset:7\n":     {days, []audit.Said{{Question: "q", Answer: "set:7"}}},
		"12\nc\n12\nFuel\n": {fee, []audit.Said{{Question: "q", Answer: "add:12%", Reason: "Fuel"}}},
		"a\n":               {fee, []audit.Said{{Question: "q", Answer: "as_read"}}},
		"\n":                {fee, nil},
		"b\n":               {fee, nil},
	} {
		var reply audit.Reply
		comparison := &award.Comparison{Outcome: award.Outcome{Questions: []award.Question{{ID: "q", Options: c.options}}}}
		NewInterview(t.Context(), strings.NewReader("\nAnn\n"+typed), io.Discard).Ask(comparison, &reply, true)
		if reply.By != "Ann" || !slices.Equal(reply.Answers, c.want) {
			t.Errorf("%q gave %+v", typed, reply)
		}
	}
}
