package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
)

func among(id, day, description string, names ...string) *run.Summary {
	s := won(id, day, "USD")
	s.Description, s.Suppliers = description, nil
	for _, name := range names {
		s.Suppliers = append(s.Suppliers, award.Standing{ID: name, Name: name})
	}
	return s
}

func TestASearchFindsWhatAPersonMeans(t *testing.T) {
	deck := among("B -43355-A", "2026-03-05", "Bridge deck overlay", "E & B PAVING, INC.", "O'Brien Steel")
	deck.RunID = "26262626aaaaaaaaaaaa"
	shelf := noted(deck,
		among("R-43355-B", "2026-03-04", "Resurfacing, phase A", "Rieth-Riley Construction", "Milestone Paving", "E&B Electric"),
		among("R-2601", "2026-03-03", "Bürostühle für 0676350", "Müller GmbH", "J.R. Webb Paving"),
		among("east", "2026-03-02", "東京都庁舎の机", "&&", `"Quote" OR NOT* (Co)`))
	const b, r, chairs = "B -43355-A", "R-43355-B", "R-2601"
	for text, want := range map[string]string{
		"E & B Paving": b, "E&B Paving": b, "eb paving": b, "e. b. pav": b, "E&B": b + " " + r, "Paving": b + " " + r + " " + chairs,
		"B-43355-A": b, "B -43355-A": b, "b43355a": b, "43355": b + " " + r, "433": b + " " + r, "R-43355-A": "",
		"26": chairs, "2626262": "", "26262626": b, string(deck.RunID): b, "676350": chairs,
		"overlay E&B": b, "milestone rieth": r, "riethriley": r, "obrien": b, "O’Brien": b, "JR Webb": chairs,
		"STÜHLE": chairs, "muller": chairs, "東京": "east", "京東": "",
		`"Quote" OR NOT*`: "east", `paving OR east`: "", `tokens:paving`: "", `" ( *`: "", "x0": "", "\x00\xff": "",
	} {
		if got := cases(shelf, Query{Text: text}); got != want {
			t.Errorf("a search for %q gives %q, want %q", text, got, want)
		}
	}
	for name, want := range map[string]string{
		"e&b paving inc": b, "E & B Paving": b, "E&B": b + " " + r, "riley": r, "Milestone Electric": "", "overlay": "", "&&": "east", "%": "",
	} {
		if got := cases(shelf, Query{Supplier: name}); got != want {
			t.Errorf("the supplier %q gives %q, want %q", name, got, want)
		}
	}
}

func TestSuppliersAreFoundByAnyPartOfTheirName(t *testing.T) {
	const long = "Société Générale de Travaux Publics et Bâtiments du "
	names := []string{`"*"`, long + "Nord", long + "Sud"}
	for i := range fewFirms {
		names = append(names, fmt.Sprint("Firm ", i))
	}
	shelf := noted(among("a", "2026-03-01", "", names...))
	for text, want := range map[string]int{
		"": fewFirms + 3, "firm": fewFirms, "RM 9": 11, "99": 1, `"*"`: 1, "\x00\xff\"": 0, "\x00": 0, "oak": 0, "é": 2, long: 2, long + "Sud": 1, long + "Jura": 0,
	} {
		if got, _ := shelf.Suppliers(text, PerRun, 0, 500); len(got) != want {
			t.Errorf("%q finds %d suppliers, want %d", text, len(got), want)
		}
	}
}

func TestASearchFindsWhatReadingEveryRunWould(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("abcdä012東京 -")
	text := func(n int) string {
		runes := make([]rune, n)
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	shelf, all := noted(), []*Run{}
	for i := range 200 {
		all = append(all, Of(among(fmt.Sprint(1000+i), "2026-01-01", text(12)), nil))
	}
	shelf[0].Note(all...)
	slices.SortFunc(all, newestFirst)
	found := 0
	for i := range 300 {
		q := Query{Text: strings.ReplaceAll(text(1+i%4), " ", "a"), Limit: len(all)}
		if i == 0 {
			q.Text = "10" // the start of more numbers than are looked up one by one
		}
		terms := termsOf(q.Text)
		want := slices.DeleteFunc(slices.Clone(all), func(r *Run) bool { return len(terms) == 0 || !anyHolds(r.texts(), terms...) })
		got, _ := shelf.List(q)
		if found += len(got); !slices.EqualFunc(got, want, func(a, b *Run) bool { return a.ID == b.ID }) {
			t.Fatalf("%q finds %d runs, want %d", q.Text, len(got), len(want))
		}
	}
	if found < 1000 {
		t.Errorf("the searches found only %d runs", found)
	}
}

func TestPagesHoldEachRunOnceThoughManyShareAPlace(t *testing.T) {
	var runs []*Run
	for i, seen := 0, map[int64]*Run{}; len(runs) < 12; i++ {
		r := Of(won(fmt.Sprint("case ", i), "2026-01-01", "USD"), nil)
		if twin := seen[r.Cursor().place()]; twin != nil {
			runs = append(runs, twin, r)
		}
		seen[r.Cursor().place()] = r
	}
	slices.SortFunc(runs, newestFirst)
	var want []string
	for _, r := range runs {
		want = append(want, r.CaseID)
	}
	for range 2 {
		shelf := noted()
		for _, r := range runs {
			shelf[0].Note(r)
		}
		if got := cases(shelf, Query{}); got != strings.Join(want, " ") {
			t.Errorf("%s, want %v", got, want)
		}
		slices.Reverse(runs)
	}
}
