package terminal

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local"
)

const (
	// maxInFull is the most cases that are shown with their tables. More get a line each.
	maxInFull = 12
	barWidth  = 30
	clearLine = "\r\x1b[K"
)

// A Batch shows cases as they end: results on out, and progress and causes on messages.
type Batch struct {
	out, messages io.Writer
	verbose, live bool

	counts        map[award.Status]int
	done, resumed int
	finished      bool // no case is left
	drawn         time.Time
	barShown      bool
	// unshown holds the questions of the cases that got one line each.
	unshown tally
}

// NewBatch draws a progress bar only where messages is a terminal.
func NewBatch(out, messages io.Writer, verbose bool) *Batch {
	f, isFile := messages.(*os.File)
	live := isFile && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
	return &Batch{out: out, messages: messages, verbose: verbose, live: live, counts: map[award.Status]int{}, unshown: tally{}}
}

// Count returns how many cases ended in a status.
func (b *Batch) Count(status award.Status) int { return b.counts[status] }

// Add counts a case and gives its cause if it has no report. With show, it also shows its result.
func (b *Batch) Add(o local.Outcome, show bool) {
	b.done++
	b.finished = b.done == o.Known
	b.counts[o.Status]++
	if o.Resumed {
		b.resumed++
	}
	if show || !o.Published() || o.Unlisted != nil {
		b.hideBar()
	}
	if o.Unlisted != nil {
		printf(b.messages, "%s: %s. Mend that, and run the same command with --resume.\n", o.CaseID, o.Unlisted.Error())
	}
	switch {
	case !o.Published():
		failure(b.messages, o.Summary)
		if b.verbose {
			listChecks(b.messages, o)
		}
	case !show:
	case o.Known > maxInFull && !b.verbose:
		printf(b.out, "%s: %s (run %s)\n", o.CaseID, verdict(o.Summary), string(o.RunID))
		b.unshown.add(o.Summary)
	default:
		if b.done > 1 {
			fmt.Fprintln(b.out)
		}
		result(b.out, o.Summary)
		if o.Claim != nil && o.Claim.Comparison != nil {
			readings(b.out, o.Claim.Comparison)
		}
		if b.verbose {
			listChecks(b.out, o)
		}
		checksAndFiles(b.out, o, b.verbose)
	}
	if id := string(o.Namesake); id != "" {
		b.hideBar()
		printf(b.messages, "Note:   Run %s may be of the same purchase, but no id shows it. Both are kept, and both count.\n", id)
		printf(b.messages, "        If this one corrects it, run the same command with --replaces %s.\n", id)
	}
}

// Progress draws the bar.
func (b *Batch) Progress(known int) {
	if !b.live || known < 2 || b.barShown && time.Since(b.drawn) < 100*time.Millisecond {
		return
	}
	filled := barWidth * b.done / known
	fmt.Fprintf(b.messages, "%s[%s%s] %d of %d cases", clearLine, strings.Repeat("#", filled), strings.Repeat(".", barWidth-filled), b.done, known)
	b.drawn, b.barShown = time.Now(), true
}

func (b *Batch) hideBar() {
	if b.barShown {
		fmt.Fprint(b.messages, clearLine)
	}
	b.barShown = false
}

// End totals a batch of several cases, or one that was interrupted.
func (b *Batch) End(store string, interrupted bool) {
	b.hideBar()
	b.unshown.show(b.out)
	var parts []string
	for _, status := range []award.Status{award.Recommended, award.NeedsReview, award.NoAward, award.TechnicalRanked, award.Invalid, award.Failed} {
		if n := b.counts[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, spoken(status)))
		}
	}
	if b.resumed > 0 {
		parts = append(parts, fmt.Sprintf("%d of them published earlier", b.resumed))
	}
	if b.done > 1 {
		printf(b.messages, "\n%d cases: %s. The runs are in %s.\n", b.done, strings.Join(parts, ", "), store)
	}
	if interrupted && !b.finished {
		printf(b.messages, "Interrupted. Cases finished: %d. Run the same command with --resume to do the rest.\n", b.done)
	}
}

func listChecks(w io.Writer, o local.Outcome) {
	checks := o.Verdict.Checks
	if o.Claim != nil && !o.Verdict.Withheld {
		checks = slices.Concat(o.Claim.Evidence.Checks, checks)
	}
	for _, c := range checks {
		printf(w, "  %-6s %-26s %s\n", map[bool]string{true: "passed", false: "FAILED"}[c.Passed], string(c.ID), c.Detail)
		if c.Control != "" {
			printf(w, "  %33s control: %s\n", "", c.Control)
		}
	}
	for _, c := range o.Verdict.NotApplicable {
		printf(w, "  %-6s %-26s %s\n", "n/a", string(c.ID), c.Reason)
	}
}

func checksAndFiles(w io.Writer, o local.Outcome, verbose bool) {
	switch {
	case o.Resumed:
		printf(w, "Checks: %d passed when this run was published, earlier\n", o.ChecksPassed)
	case verbose:
		printf(w, "Checks: %d passed, %d do not apply\n", o.ChecksPassed, len(o.Verdict.NotApplicable))
	default:
		printf(w, "Checks: %d passed, %d do not apply (--verbose lists them)\n", o.ChecksPassed, len(o.Verdict.NotApplicable))
	}
	printf(w, "Files:  %s\n", nearby(o.Dir))
	printf(w, "        Start with report.html or recommendation.md.\n")
	for _, id := range o.Replaces {
		printf(w, "        It replaces run %s.\n", string(id))
	}
	if o.Status == award.TechnicalRanked {
		printf(w, "Next:   Open the prices of the bids that pass with `bidproof open %s CASE`.\n", shellWord(nearby(o.Dir)))
	}
	if o.Status == award.NeedsReview {
		var ids []string
		for _, s := range listed(o.Suppliers) {
			ids = append(ids, strconv.Quote(s.ID))
		}
		if len(o.Questions) == 0 {
			printf(w, "Next:   This run was published without questions. Run its case without --resume to get them.\n")
		} else {
			printf(w, "Next:   Answer with the command above, or one by one with `bidproof answer %s`.\n", shellWord(nearby(o.Dir)))
		}
		if !o.Sealed() {
			printf(w, "        To decide without answers, use `bidproof decide`. Its --award takes an id, such as %s.\n", strings.Join(ids, ", "))
		}
	}
}
