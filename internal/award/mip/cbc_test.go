package mip_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
)

// either takes one of two columns.
func either() *mip.Program {
	return &mip.Program{
		Columns: []mip.Column{{Cost: 20}, {Cost: 10}},
		Rows:    []mip.Row{{Terms: []mip.Term{{Column: 0, Factor: 1}, {Column: 1, Factor: 1}}, Sense: mip.Equal, Bound: 1}},
	}
}

func TestWhatTheSolverPrintsIsReadStrictly(t *testing.T) {
	for log, want := range map[string]string{
		"Optimal - objective value 10.00\n 1 v1 1 10\n":                                                                     "{[0 1] [] true 10}",
		"Integer infeasible - objective value 3\n 1 v1 0.5 10\n":                                                            "{[] [] true 0}",
		"Lower bound:   7.500\nStopped on iterations - objective value 20\n 0 v0 1 20\n":                                    "{[1 0] [] false 7.5}",
		"Lower bound: 7\nStopped on iterations (no integer solution - continuous used) - objective value 7\n 0 v0 0.5 20\n": "{[] [0.5 0] false 7}",
		"Stopped on difficulties - objective value 10\n":                                                                    "gave up",
		"Optimal - objective value 30\n 0 v0 1 20\n 1 v1 1 10\n":                                                            "breaks a condition",
		"Optimal - objective value 15\n 0 v0 0.5 20\n 1 v1 0.5 10\n":                                                        "all or nothing",
		"Optimal - objective value 10\n 0 v0 1 20\n":                                                                        "misstates",
		"Optimal - objective value NaN\n 1 v1 1 10\n":                                                                       "no answer that can be read",
		"Optimal - objective value 10\n 7 v7 1 10\n":                                                                        "no answer that can be read",
		"": "no answer that can be read",
	} {
		answer, err := mip.CBC("", func(map[string][]byte, []string) ([]byte, error) { return []byte(log), nil })(either())
		got := fmt.Sprint(answer)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", log, got, want)
		}
	}
}

func TestACrashIsTriedAgainWithPlainSettings(t *testing.T) {
	var cuts []bool
	_, err := mip.CBC("", func(_ map[string][]byte, commands []string) ([]byte, error) {
		cuts = append(cuts, !slices.Contains(commands, "cuts"))
		return nil, mip.ErrCrashed
	})(either())
	if err == nil || !slices.Equal(cuts, []bool{true, true, false}) {
		t.Error(cuts, err)
	}
}

func TestAProgramThatOnlyFractionsMeetHasNoAnswer(t *testing.T) {
	p := either()
	p.Rows = append(p.Rows, mip.Row{Terms: []mip.Term{{Column: 0, Factor: 2}}, Sense: mip.AtMost, Bound: 1}, mip.Row{Terms: []mip.Term{{Column: 1, Factor: 2}}, Sense: mip.AtMost, Bound: 1})
	if answer, err := miptest.Solver(t)(p); err != nil || !answer.Finished || answer.Values != nil {
		t.Error(answer, err)
	}
}
