package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

// The prices of examples/legal-services. Quill misses the pass mark.
const marshPrice, quillPrice = "186400", "128357"

// A sitting is a buyer at work on that example. The case lies outside home, so that all in home is the product's doing.
type sitting struct {
	*testing.T
	home, tender string
	said         bytes.Buffer
}

func newSitting(t *testing.T) *sitting {
	t.Parallel()
	s := &sitting{T: t, home: t.TempDir(), tender: t.TempDir()}
	expect.Must(0, os.CopyFS(s.tender, os.DirFS("../../examples/legal-services")))
	return s
}

func (s *sitting) bidproof(status int, want string, args ...string) []byte {
	s.Helper()
	var messages bytes.Buffer
	cmd := inHome(s.home, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = s.home, &messages, append(cmd.Env, "TMPDIR="+s.home)
	out, _ := cmd.Output()
	all := string(out) + messages.String()
	if s.said.WriteString(all); cmd.ProcessState.ExitCode() != status || !strings.Contains(all, want) {
		s.Fatalf("%v: want status %d and %q, got %d:\n%s", args, status, want, cmd.ProcessState.ExitCode(), all)
	}
	return out
}

func (s *sitting) publish(want award.Status, args ...string) (r run.Result) {
	s.Helper()
	expect.Must(0, json.Unmarshal(s.bidproof(0, `"status":"`+string(want), append(args, "--json")...), &r))
	return r
}

// edit returns how to undo it.
func (s *sitting) edit(name, from, to string) (undo func()) {
	name = filepath.Join(s.tender, name)
	before := expect.Must(os.ReadFile(name))
	if !bytes.Contains(before, []byte(from)) {
		s.Fatalf("%s lacks %q", name, from)
	}
	expect.Must(0, os.WriteFile(name, bytes.Replace(before, []byte(from), []byte(to), 1), 0o600))
	return func() { expect.Must(0, os.WriteFile(name, before, 0o600)) }
}

func (s *sitting) shownNowhere(prices ...string) {
	s.Helper()
	for _, price := range prices {
		if files := expect.Showing(s, s.home, price); files != nil || expect.Shows(s.said.Bytes(), price) {
			s.Fatalf("the price %s is in the files %v, or in what was printed:\n%s", price, files, &s.said)
		}
	}
}

func TestASealedOrFailedBiddersPriceIsNowhere(t *testing.T) {
	s := newSitting(t)
	undo := s.edit("case.yaml", "technical: quill-technical.txt", "terms: {price: "+quillPrice+"}")
	s.bidproof(2, "move this supplier's prices", "run", s.tender)
	undo()
	undo = s.edit("quill-technical.txt", string(expect.Must(os.ReadFile(filepath.Join(s.tender, "quill-technical.txt")))),
		string(expect.Must(os.ReadFile(filepath.Join(s.tender, "quill-price.json")))))
	s.bidproof(2, "is a copy of the price file", "run", s.tender)
	undo()

	first := s.publish(award.TechnicalRanked, "run", s.tender)
	s.bidproof(0, "read again", "verify", "--replay", first.Dir)
	s.bidproof(2, "still sealed", "decide", first.Dir, "--award", "marsh", "--by", "Kim", "--reason", "Best")
	s.bidproof(2, "still sealed", "debrief", first.Dir)
	s.bidproof(2, "still sealed", "pack", first.Dir)
	s.bidproof(2, "still sealed", "export", first.Dir, "--format", "ocds")
	for name, change := range map[string][2]string{
		"panel.csv": {"5,4,5", "9,9,9"}, "tarn-price.json": {"171900", "141900"}, "marsh-technical.txt": {"four", "nine"}, "case.yaml": {"min_score: 6", "min_score: 4"},
	} {
		undo := s.edit(name, change[0], change[1])
		s.bidproof(2, name, "open", first.Dir, s.tender)
		undo()
	}
	s.shownNowhere(marshPrice, quillPrice, "171900", "141900")

	// A failed bidder's file may have gone back unopened.
	expect.Must(0, os.Rename(filepath.Join(s.tender, "quill-price.json"), filepath.Join(s.tender, ".returned")))
	second := s.publish(award.Recommended, "open", first.Dir, s.tender)
	if *second.Winner != "marsh" || second.Total.String() != marshPrice+".00" || !slices.Equal(second.Replaces, []run.ID{first.RunID}) {
		t.Errorf("%+v", second)
	}
	s.bidproof(2, "has been replaced", "open", first.Dir, s.tender)
	s.bidproof(2, "nothing left to open", "open", second.Dir, s.tender)
	s.bidproof(0, "read again", "verify", "--replay", second.Dir)
	s.bidproof(0, "passed with its price sealed", "diff", first.Dir, second.Dir)
	s.bidproof(0, "accepts", "decide", second.Dir, "--award", "marsh", "--by", "Kim", "--reason", "Best")
	s.bidproof(0, "quill", "debrief", second.Dir, "--out", "letters")
	if letter := expect.Must(os.ReadFile(filepath.Join(s.home, "letters/letter-quill.md"))); !bytes.Contains(letter, []byte("Your price was not opened")) {
		t.Errorf("%s", letter)
	}
	s.bidproof(0, "quill", "debrief", second.Dir, "--format", "docx")
	s.bidproof(0, marshPrice, "export", second.Dir, "--format", "order-csv")
	s.bidproof(0, "disqualified", "export", second.Dir, "--format", "ocds")
	s.bidproof(0, "1 replaced run", "pack", second.Dir, "--out", "award.zip")
	s.bidproof(0, "before the prices were opened, and none has changed", "verify", "award.zip", "--replay")
	s.shownNowhere(quillPrice)

	// The same search finds the price that was opened, in each kind of file.
	found := expect.Showing(t, s.home, marshPrice)
	for _, name := range []string{"marsh-price.json", run.ReportFile, run.WorkbookFile, run.FactsFile, run.SummaryFile} {
		if !slices.ContainsFunc(found, func(file string) bool { return path.Base(file) == name }) || !expect.Shows(s.said.Bytes(), marshPrice) {
			t.Errorf("the search misses the winner's price in %s, or in what was printed: %v", name, found)
		}
	}
}

func TestMarksAreFinalBeforeThePricesAreOpenedAndStayFinal(t *testing.T) {
	s := newSitting(t)
	s.edit("panel.csv", "9,8,9", "9,,9")
	s.edit("tarn-price.json", `"GBP"`, `"EUR"`)
	asking := s.publish(award.NeedsReview, "run", s.tender)
	s.bidproof(2, "answer its questions first", "open", asking.Dir, s.tender)
	mark := asking.Questions[0].ID
	ranked := s.publish(award.TechnicalRanked, "answer", asking.Dir, mark+"=set:8", "--by", "Kim")
	s.shownNowhere(marshPrice, quillPrice)

	opened := s.publish(award.NeedsReview, "open", ranked.Dir, s.tender)
	s.bidproof(2, "final before the prices were opened", "answer", opened.Dir, mark+"=set:0", "--by", "Kim")
	final := s.publish(award.Recommended, "answer", opened.Dir, opened.Questions[0].ID+"=set:1", "--by", "Kim")
	if score := final.Suppliers[0].Score.String(); score != "86.89" || final.Envelopes.Opens != string(ranked.RunID) {
		t.Errorf("the score is %s, and the run opens %s", score, final.Envelopes.Opens)
	}
	s.bidproof(0, "read again", "verify", "--replay", final.Dir)
	s.shownNowhere(quillPrice)

	s.bidproof(0, "Flag (prices_opened_before): Run "+string(final.RunID), "run", s.tender)
	attestation := filepath.Join(ranked.Dir, run.AttestationFile)
	expect.Must(0, os.Remove(attestation))
	s.bidproof(0, "was not held against it", "verify", final.Dir)
	expect.Must(0, os.WriteFile(attestation, expect.Must(os.ReadFile(filepath.Join(asking.Dir, run.AttestationFile))), 0o600))
	s.bidproof(1, "", "verify", final.Dir)
}

func TestInitWritesAScoreSheetForEachEvaluatorOnce(t *testing.T) {
	s := newSitting(t)
	s.edit("case.yaml", "[panel.csv]", "[marks/from-legal.xlsx, panel.csv]")
	s.bidproof(0, "from-legal.xlsx, for Legal to fill in", "init", s.tender)
	s.bidproof(2, "exist already", "init", s.tender)
	if flags := s.publish(award.TechnicalRanked, "run", s.tender).Flags; len(flags) != 2 || !strings.HasPrefix(flags[0].Message, "finance.xlsx") {
		t.Errorf("the two sheets that the case does not list give the flags %+v", flags)
	}
}
