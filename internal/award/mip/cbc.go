package mip

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const modelFile, priorityFile = "model.lp", "priority.csv"

// A Runner starts CBC on files, with commands, and returns what it printed. Its error matches ErrCrashed if CBC itself ended badly.
type Runner func(files map[string][]byte, commands []string) ([]byte, error)

// ErrCrashed marks a failure that other settings may get round.
var ErrCrashed = errors.New("the solver crashed")

// CBC returns the Solver that uses a Runner, whose files are in dir.
func CBC(dir string, run Runner) Solver {
	return func(p *Program) (Answer, error) {
		files := map[string][]byte{modelFile: p.lp(), priorityFile: p.priorities()}
		log, err := run(files, append(p.commands(dir, false), "solution", "stdout"))
		if errors.Is(err, ErrCrashed) {
			// CBC 2.10 crashes on printing a solution once its tightening of bounds has shown that there is none.
			if log, err := run(files, p.commands(dir, false)); err == nil && bytes.Contains(log, []byte("\nProblem is infeasible - tightenPrimalBounds!")) {
				return Answer{Finished: true}, nil
			}
			log, err = run(files, append(p.commands(dir, true), "solution", "stdout"))
		}
		if err != nil {
			return Answer{}, err
		}
		return p.parse(string(log))
	}
}

// nodes bounds a search by work. A node of the search tree takes time in about the square of the program's size.
func (p *Program) nodes() int {
	size := float64(len(p.Columns) + 700)
	return int(1e11/size/size) >> p.Halvings
}

// commands run on one thread and read no clock, so that the same program gets the same answer.
// CBC's preprocessing stays off, since it has been seen to discard the best answer.
func (p *Program) commands(dir string, plain bool) []string {
	commands := fmt.Sprintf("preprocess off presolve off integerTolerance 1e-9 primalTolerance 1e-9 allowableGap 0 ratioGap 0 increment %g maxNodes %d", Margin, p.nodes())
	if p.Ceiling != nil {
		commands += " cutoff " + number(*p.Ceiling)
	}
	switch size := len(p.Columns); {
	case plain:
		commands += " cuts off heuristics off"
	case size > 10_000:
		commands += " cuts off heuristics off strongBranching 0 trust 0"
	case size > 2500 && p.Halvings > 0: // A proof is unlikely, so a good answer matters more.
		commands += " cuts off heuristics off DivingCoefficient on rins on"
	case size > 2500:
		commands += " cuts off heuristics off"
	}
	return append([]string{dir + "/" + modelFile, "priorityIn", dir + "/" + priorityFile}, strings.Fields(commands+" dualSimplex solve")...)
}

func number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

func (p *Program) lp() []byte {
	var b bytes.Buffer
	term := func(column int, factor float64) {
		sign := "+"
		if factor < 0 {
			sign = "-"
		}
		fmt.Fprintf(&b, " %s %s v%d\n", sign, number(math.Abs(factor)), column)
	}
	b.WriteString("Minimize\n cost:")
	for i, c := range p.Columns {
		term(i, c.Cost)
	}
	b.WriteString("Subject To\n")
	for i, r := range p.Rows {
		fmt.Fprintf(&b, " r%d:", i)
		for _, t := range r.Terms {
			term(t.Column, t.Factor)
		}
		if len(r.Terms) == 0 {
			term(0, 0)
		}
		fmt.Fprintf(&b, " %s %s\n", r.Sense, number(r.Bound))
	}
	for _, section := range []struct {
		title, line string
		from, to    Kind
	}{{"Bounds", " v%d free\n", Real, Real}, {"Binaries", " v%d\n", Switch, Binary}, {"Generals", " v%d\n", Count, Count}} {
		title := section.title + "\n"
		for i, c := range p.Columns {
			if section.from <= c.Kind && c.Kind <= section.to {
				fmt.Fprintf(&b, title+section.line, i)
				title = ""
			}
		}
	}
	b.WriteString("End\n")
	return b.Bytes()
}

func (p *Program) priorities() []byte {
	list := []byte("name,priority\n")
	for i, c := range p.Columns {
		if c.Kind == Switch || c.Kind == Count { // Any other has 1000.
			list = fmt.Appendf(list, "v%d,%d\n", i, 1+999*int(c.Kind))
		}
	}
	return list
}

var (
	verdictLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(.*) - objective value (\S+)$`) })
	floorLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^Lower bound: +(\S+)$`) })
)

// parse reads the last verdict, and the values after it.
func (p *Program) parse(log string) (a Answer, err error) {
	unreadable := errors.New("the solver gave no answer that can be read")
	verdicts := verdictLine().FindAllStringSubmatchIndex(log, -1)
	if verdicts == nil {
		return a, unreadable
	}
	last := verdicts[len(verdicts)-1]
	verdict, floor := log[last[2]:last[3]], log[last[4]:last[5]]
	switch bound := floorLine().FindStringSubmatch(log); {
	case verdict == "Infeasible" || verdict == "Integer infeasible":
		return Answer{Finished: true}, nil
	case verdict == "Optimal":
		a.Finished = true
	case strings.HasPrefix(verdict, "Stopped on iterations") && bound != nil:
		floor = bound[1]
	default:
		return a, fmt.Errorf("the solver gave up, with the verdict %.60q", verdict)
	}
	if a.Floor, err = finite(floor); err != nil {
		return a, unreadable
	}
	a.Values = make([]float64, len(p.Columns))
	for line := range strings.Lines(log[last[1]:]) {
		// As in: 122 v122 1 710
		fields := strings.Fields(strings.TrimPrefix(line, "**"))
		if len(fields) != 4 || !strings.HasPrefix(fields[1], "v") {
			continue
		}
		column, errColumn := strconv.ParseUint(fields[1][1:], 10, 31)
		value, errValue := finite(fields[2])
		if errColumn != nil || errValue != nil || int(column) >= len(a.Values) {
			return a, unreadable
		}
		a.Values[column] = value
	}
	if strings.Contains(verdict, "no integer solution") {
		return Answer{Hints: a.Values, Floor: a.Floor}, nil
	}
	return a, p.check(a)
}

func finite(text string) (float64, error) {
	f, err := strconv.ParseFloat(text, 64)
	if err == nil && (math.IsNaN(f) || math.Abs(f) > 1e30) {
		err = strconv.ErrRange
	}
	return f, err
}
