package scoresheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/scoresheet"
	"github.com/bidproof/bidproof/internal/report/bidform"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	panel   = "panel: [Ann Lee, evaluator-2]\n"
	noPanel = ""
)

func tenderWith(t testing.TB, more string) tender.Case {
	t.Helper()
	c, err := casefile.Parse("case.yaml", []byte(more+`case_id: clean-26
description: Office cleaning
method: {type: weighted, price: {weight: 50}, criteria: [{id: quality, weight: 30, max: 10}, {id: key_staff, weight: 20, max: 5}]}
suppliers: [{id: ash, name: Ash Cleaning Ltd, source: a.csv}, {id: elm, name: Elm & Sons, source: e.csv}]
`))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// sheets reads CSV, with "|" for a line's end. A part that begins "# NAME|" is a sheet of that name.
func sheets(t testing.TB, more, name, text string) (*offer.ScoreSheet, error) {
	t.Helper()
	var g grid.Grid
	for part := range strings.SplitSeq(strings.TrimPrefix(text, "# "), "|# ") {
		title := ""
		if strings.HasPrefix(text, "# ") {
			title, part, _ = strings.Cut(part, "|")
		}
		one, err := grid.CSV(strings.ReplaceAll(part, "|", "\n") + "\n")
		if err != nil {
			return nil, err
		}
		one[0].Name, g = title, append(g, one...)
	}
	c := tenderWith(t, more)
	return scoresheet.Read(c.Scoring(), name, g)
}

// marks lists the marks by bid, criterion and evaluator.
func marks(s *offer.ScoreSheet) string {
	var all []string
	for _, m := range s.Scores {
		if m.Mark != nil {
			all = append(all, fmt.Sprintf("%s%.1s%.1s=%s", m.Supplier, m.Criterion, strings.ToLower(m.Evaluator), m.Mark.Trim()))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

const (
	both   = "ashka=4 ashke=3 ashqa=8 ashqe=7.5 elmka=2 elmke=1 elmqa=6 elmqe=5"
	across = "Supplier,Criterion,Ann Lee,Evaluator 2|ash,quality,8,7.5|ash,key_staff,4,3|elm,quality,6,5|elm,key_staff,2,1"
)

var layouts = map[string]string{
	"evaluators across": across,
	"criteria first, with repeats left blank": "Criterion,Bidder,ANN LEE,Evaluator2|Quality,Ash Cleaning,8,7.5|,Elm and Sons,6,5|" +
		"Key staff,Ash Cleaning Limited,4,3|,Elm & Sons,2,1",
	"no headings over the labels": ",,Ann Lee,evaluator-2|Ash,Quality,8,7.5|,Key staff,4,3|Elm,Quality,6,5|,Key staff,2,1",
	"a title, weights, means, totals and comments": "Office cleaning tender,,,,,,,|Date: 3 March 2026||No.,Supplier,Criterion,Weight,Ann Lee,Evaluator 2,Average,Comments|" +
		"1,Ash,Quality (0-10),30%,8,7.5,7.75,Average|2,Ash,Key staff (max 5),20%,4,3,3.5,Better than Elm|,,Total,50%,12,10.5,11.25,|" +
		"3,Elm,Quality (0-10),30%,6,5,5.5,|4,Elm,Key staff (max 5),20%,2,1,1.5,||Signed:,A. Lee",
	"bidders over evaluators":  ",Ash,,Elm,|Criterion,Ann Lee,Evaluator 2,Ann Lee,Evaluator 2|1. Quality (30%),8,7.5,6,5|2. Key staff (20%),4,3,2,1|Total,12,10.5,8,6",
	"evaluators over bidders":  "Criterion,Max,Ann Lee,,Evaluator 2,|,,Ash,Elm,Ash,Elm|Quality,10,8,6,7.5,5|Key staff,5,4,2,3,1",
	"evaluators over criteria": "Bidder,Ann Lee,,Evaluator 2,|,Quality,Key staff,Quality,Key staff|Weight,30,20,30,20|Ash,8,4,7.5,3|Elm,6,2,5,1",
	"one heading for both":     "Vendor,Ann Lee - quality,Ann Lee - key staff,Quality (Evaluator 2),Key staff (Evaluator 2)|Ash,8,4,7.5,3|Elm,6,2,5,1",
	"a group heading":          ",,Evaluators,|Supplier,Criterion,Ann Lee,Evaluator 2|ash,quality,8,7.5|ash,key_staff,4,3|elm,quality,6,5|elm,key_staff,2,1",
	"a block for each bidder":  "Bidder: Ash|Criterion,Ann Lee,Evaluator 2|Quality,8,7.5|Key staff,4,3||Bidder: Elm|Criterion,Ann Lee,Evaluator 2|Quality,6,5|Key staff,2,1",
	"the bidder in the corner": "Ash,Ann Lee,Evaluator 2|Quality,8,7.5|Key staff,4,3||Elm,Ann Lee,Evaluator 2|Quality,6,5|Key staff,2,1",
	"sections in one table":    "Supplier,Ann Lee,Evaluator 2|Quality,,|Ash,8,7.5|Elm,6,5|Key staff,,|Ash,4,3|Elm,2,1",
	"a sheet for each bidder":  "# Ash|Criterion,Ann Lee,Evaluator 2|Quality,8,7.5|Key staff,4,3|# Elm|Criterion,Ann Lee,Evaluator 2|Quality,6,5|Key staff,2,1",
	"a sheet each, and a summary": "# Summary|,Ash,Elm|Quality,7.75,5.5|Key staff,3.5,1.5|# Ann Lee|,Ash,Elm|Quality,8,6|Key staff,4,2|" +
		"# Evaluator 2|,Ash,Elm|Quality,7.5,5|Key staff,3,1",
	"evaluators down the side": "Evaluator,Supplier,Quality,Key staff|Ann Lee,Ash,8,4|Ann Lee,Elm,6,2|Evaluator 2,Ash,7.5,3|Evaluator 2,Elm,5,1",
	"a row for each mark": "Supplier,Criterion,Evaluator,Score|ash,quality,Ann Lee,8/10|ash,quality,Evaluator 2,7.5|ash,key staff,Ann Lee,4|ash,key staff,Evaluator 2,3|" +
		"elm,quality,Ann Lee,6|elm,quality,Evaluator 2,5|elm,key staff,Ann Lee,2|elm,key staff,Evaluator 2,1",
	"a comment beside each mark": "Supplier;Criterion;Ann Lee;Comment;Evaluator 2;Comment|ash;quality;8;Good;7,5;Fair|ash;key_staff;4;;3;|elm;quality;6;;5;|elm;key_staff;2;;1;",
	"set in from the edge":       ",Scores|,Supplier,Criterion,Ann Lee,Evaluator 2|,ash,quality,8,7.5|,ash,key_staff,4,3|,elm,quality,6,5|,elm,key_staff,2,1",
	"set in, with corners":       ",Ash,Ann Lee,Evaluator 2|,Quality,8,7.5|,Key staff,4,3|,Elm,Ann Lee,Evaluator 2|,Quality,6,5|,Key staff,2,1",
	"labels on the right":        "Comments,Evaluator 2,Ann Lee,Criterion,Supplier|Good,7.5,８,quality,ash|,3,4E+00,key_staff,ash|,5,6,quality,elm|,1,2,key_staff,elm",
	"numbered blocks under two titles": "Tender evaluation: clean-26|Panel meeting of 3 March 2026|Marks out of 10||Bidder 1: Ash|Score,Ann Lee,Evaluator 2|Quality,8,7.5|Key staff,4,3|" +
		"Comments,Average,Good||Bidder 2: Elm|Score,Ann Lee,Evaluator 2|Quality,6,5|Key staff,2,1",
	"numbered, signed and dated": "#,Supplier,Criterion,Ann Lee,Evaluator 2|1,ash,quality,8,7.5|2,ash,key_staff,4,3|3,elm,quality,6,5|4,elm,key_staff,2,1|,Signed,,A Lee,B Jones|,Date,,3/3/2026,4/3/2026",
	"a description for each":     "Supplier,Criterion,Description,Ann Lee,Evaluator 2|ash,quality,How well,8,7.5|ash,key_staff,Who,4,3|elm,quality,How well,6,5|elm,key_staff,Who,2,1",
}

func TestEveryLayoutGivesTheSameMarksAndNoQuestion(t *testing.T) {
	for name, text := range layouts {
		for _, more := range []string{panel, noPanel} {
			if more == noPanel && (name == "one heading for both" || name == "a sheet each, and a summary") {
				continue // only a panel tells these names from other words
			}
			s, err := sheets(t, more, "panel.csv", text)
			if err != nil {
				t.Errorf("%s, %q: %v", name, more, err)
			} else if marks(s) != both || s.Unread != nil {
				t.Errorf("%s, %q:\n%s\n%v", name, more, marks(s), s.Unread)
			}
		}
	}
}

func TestAFileThatNamesNobodyIsThatOfTheEvaluatorItIsNamedFor(t *testing.T) {
	s, err := sheets(t, panel, "scores/Ann Lee final.csv", "Criterion,Ash,Elm,Comments|Quality,8,6,|Key staff,4,n/a,")
	if err != nil || marks(s) != "ashka=4 ashqa=8 elmqa=6" || s.Unread != nil {
		t.Errorf("%v\n%+v", err, s)
	}
}

func TestCommentsGoWithTheirMarks(t *testing.T) {
	for text, want := range map[string]string{
		layouts["a comment beside each mark"]:                                                                 "ash quality Ann Lee Good; ash quality evaluator-2 Fair",
		"Supplier,Criterion,Ann Lee,Evaluator 2,Notes|ash,quality,8,7,Thorough":                               "ash quality  Thorough",
		"Evaluator,Ann Lee|Supplier,Criterion,Score,Comment|elm,quality,,I know the owner|ash,quality,7,Fine": "ash quality Ann Lee Fine; elm quality Ann Lee I know the owner",
	} {
		s, err := sheets(t, panel, "panel.csv", text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range s.Scores {
			if m.Comment != "" {
				got = append(got, strings.Join([]string{m.Supplier, m.Criterion, m.Evaluator, m.Comment}, " "))
			}
		}
		if strings.Join(got, "; ") != want || s.Unread != nil {
			t.Errorf("got %q and %v, want %s", got, s.Unread, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsQuoted(t *testing.T) {
	with := func(heading, value string) string {
		return strings.Replace(strings.Replace(across, "Evaluator 2", "Evaluator 2,"+heading, 1), "7.5", "7.5,"+value, 1)
	}
	for text, want := range map[string]string{
		across + "||Elm is disqualified":                              "Elm is disqualified",
		"Scores|Lower is better|" + across:                            "Lower is better",
		"Scores|All scores to be halved|" + across:                    "halved",
		"Lower scores are better|" + across:                           "Lower scores",
		strings.Replace(across, "elm,q", "elm (-2),q", 1):             "elm (-2)",
		across + "|elm,Price,5,5":                                     "5 (elm, Price",
		strings.Replace(across, "|", "|,,Chair,Finance|", 1):          "Finance",
		"Marks out of 20|" + across:                                   "out of 20",
		"Ash withdrew|" + across:                                      "Ash withdrew",
		"Case reference,roads-25|" + across:                           `for "roads-25"`,
		across + "|# Notes|Add two marks for local firms":             "",
		strings.Replace(across, "elm,q", "elm (late),q", 1):           "elm (late)",
		strings.Replace(across, "ash,quality", "ash,quality /20", 1):  "quality /20",
		strings.Replace(across, "ash,quality", "ash,quality 45%", 1):  "quality 45%",
		strings.Replace(across, "Ann Lee", "Ann Lee (not voting)", 1): "not voting",
		with("Consensus", "9"):                                        "not counted: 9",
		with("Agreed", "8"):                                           "not counted: 8",
		with("Average", "6.5"):                                        "not counted: 6.5",
		with("Weight", "45"):                                          "case says: 45",
		with("Status", "Fail"):                                        "Fail",
		with("", "3"):                                                 "3",
		with("Total", "void"):                                         "void",
	} {
		if want == "" {
			text, want = "# Marks|"+text, "local firms"
		}
		s, err := sheets(t, panel, "panel.csv", text)
		if err != nil || marks(s) != both || !slices.ContainsFunc(s.Unread, func(p offer.Passage) bool { return strings.Contains(p.Text, want) }) {
			t.Errorf("%s: %v\n%+v\nwant a passage with %q", text, err, s, want)
		}
	}
	agreed := panel + "consensus: [{supplier: ash, criterion: quality, score: 9, reason: Visit}]\n"
	if s, err := sheets(t, agreed, "panel.csv", with("Consensus", "9")); err != nil || s.Unread != nil {
		t.Errorf("the case's own consensus: %v\n%+v", err, s)
	}
}

func TestATitleIsHarmlessOnlyIfAllItsWordsAreKnown(t *testing.T) {
	blocks := layouts["a block for each bidder"]
	places := []string{"%s|" + blocks, "Score sheet|%s|" + blocks, "Subject,%s|" + blocks, "# %s|" + blocks}
	for title, asked := range map[string]bool{
		"Rankings": true, "Ranks": true, "Ranking": true, "1 = best": true, "Lower is better": true, "Order of merit": true, "Penalty points": true,
		"Percentages": true, "Before moderation": true, "Weighted scores": true, "Weights": true, "Scores (%)": true, "Golf scoring": true, "DRAFT": true,
		"Platzierung": true, "Superseded 3 March 2026": true, "Anytown Council": true,
		"Score sheet": false, "Office cleaning: final scores": false, "CLEAN-26 evaluation matrix": false, "Panel scores 3rd Mar 2026": false,
		"Quality and key staff scores": false, "Sheet1": false,
	} {
		for _, place := range places {
			text := fmt.Sprintf(place, title)
			if s, err := sheets(t, panel, "panel.csv", text); err != nil || marks(s) != both || asked != (s.Unread != nil) {
				t.Errorf("%.50s: %v\n%+v", text, err, s)
			}
		}
	}
}

func TestAnEvaluatorWhoGaveOnlyRanksIsAskedAbout(t *testing.T) {
	s, err := sheets(t, panel, "panel.csv", strings.Replace(across, "Evaluator 2", "Evaluator 2 rank", 1))
	if err != nil || len(s.Unread) != 1 || !strings.HasSuffix(s.Unread[0].Text, "Evaluator 2 rank") {
		t.Errorf("%v\n%+v", err, s)
	}
}

func TestAWrittenSheetNamesALaterRoundAndAsksNothing(t *testing.T) {
	c := tenderWith(t, panel)
	c.Description = "Total care: 100% cover, ranking & weights"
	c.Suppliers = append(c.Suppliers, tender.Supplier{ID: "ash2", Name: "Ash Cleaning Ltd", Supersedes: "ash"}, tender.Supplier{ID: "elm-2", Supersedes: "elm"})
	data, err := bidform.ScoreSheet(c, "Ann Lee")
	if err != nil {
		t.Fatal(err)
	}
	g, err := grid.XLSX(data)
	if err != nil {
		t.Fatal(err)
	}
	rows := g[0].Rows[len(g[0].Rows)-4:]
	for i := range rows {
		rows[i].Cells = append(rows[i].Cells, grid.Cell{Text: fmt.Sprint(i + 1), Column: 3, Kind: grid.Number})
	}
	s, err := scoresheet.Read(c.Scoring(), "any.xlsx", g)
	if named := rows[0].Cells[0].Text + "; " + rows[2].Cells[0].Text; named != "Ash Cleaning Ltd (ash2); Elm & Sons (elm-2)" ||
		err != nil || marks(s) != "ash2ka=2 ash2qa=1 elm-2ka=4 elm-2qa=3" || s.Unread != nil {
		t.Errorf("%s: %v\n%+v", named, err, s)
	}
}

func TestWhatCannotBeRightIsNamedWithItsPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"4,3", "4,6", "line 3, column D: the mark 6 that evaluator-2 gave ash for key_staff is out of range"},
		{"4,3", "-1,3", "line 3, column C: the mark -1"},
		{"4,3", "4/10,3", `line 3, column C: "4/10" is not a mark`},
		{"4,3", "80%,3", `"80%" is not a mark`},
		{"4,3", "3 or 4,3", `"3 or 4" is not a mark`},
		{"Ann Lee", "Mallory", `line 1, column C: "Mallory" is not on the panel`},
		{"Evaluator 2", "Evaluator 4", `line 1, column D: "Evaluator 4" is not on the panel`},
		{"Supplier,", "Evaluator: Mallory|Supplier,", `"Mallory" is not on the panel`},
		{"elm,quality", "oak,quality", `line 4, column A: "oak" is not one supplier`},
		{"elm,quality", "Oak Ltd,,,|,quality", `line 4, column A: "Oak Ltd" is not one supplier`},
		{"Supplier,", "Evaluator 9|Supplier,", `"Evaluator 9" is not on the panel`},
		{"elm,quality", "elm,safety", `line 4, column B: "safety" is not one criterion`},
		{"elm,quality", "ash,quality", "gave ash 6 for quality here, and 8 at line 2, column C"},
		{"Ann Lee,Evaluator 2", "Score,Total", "nothing says whose mark this is"},
		{"Ann Lee,Evaluator 2", "Ann Lee (weighted),Evaluator 2 (weighted)", `line 1, column C: "Ann Lee (weighted)" says that the figures are totals or ranks`},
		{"Ann Lee,Evaluator 2", "Ann Lee rank,Evaluator 2 rank", `line 1, column C: "Ann Lee rank" says`},
		{"Supplier,", "Ranking|Supplier,", `line 1, column A: "Ranking" says`},
		{across, "Item,Price|Desk,100", "no table in it names"},
	} {
		if _, err := sheets(t, panel, "panel.csv", strings.Replace(across, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestTheSheetThatIsWrittenIsReadWithNoQuestion(t *testing.T) {
	c := tenderWith(t, panel)
	data, err := bidform.ScoreSheet(c, "Ann Lee")
	if err != nil {
		t.Fatal(err)
	}
	got := read.Read(protocol.Request{Name: "any.xlsx", Scoring: new(c.Scoring())}, data)
	if got.Failure != "" || got.ScoreSheet.Scores != nil || got.ScoreSheet.Unread != nil {
		t.Fatalf("blank: %s %+v", got.Failure, got.ScoreSheet)
	}
	g, err := grid.XLSX(data)
	if err != nil {
		t.Fatal(err)
	}
	rows := g[0].Rows[len(g[0].Rows)-4:]
	for i := range rows {
		rows[i].Cells = append(rows[i].Cells, grid.Cell{Text: fmt.Sprint(i + 1), Column: 3, Kind: grid.Number})
	}
	rows[0].Hidden, rows[1].Cells[3].Struck = true, true
	g[0].Asides = []grid.Aside{{Text: "Thin", Row: rows[2].Number, Column: 3}}
	s, err := scoresheet.Read(c.Scoring(), "any.xlsx", g)
	if err != nil || marks(s) != "ashqa=1 elmka=4 elmqa=3" || s.Scores[1].Comment != "Thin" ||
		len(s.Unread) != 2 || !strings.HasPrefix(s.Unread[0].Text, "Hidden") || !strings.HasPrefix(s.Unread[1].Text, "Struck") {
		t.Errorf("filled in: %v\n%+v", err, s)
	}
}

func FuzzEveryMarkIsInRangeAndOfTheCase(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := sheets(t, panel, "panel.csv", text)
		if err != nil {
			return
		}
		for _, m := range s.Scores {
			if m.Supplier != "ash" && m.Supplier != "elm" || m.Mark != nil && (m.Mark.Sign() < 0 || m.Mark.Rat().Num().BitLen() > 128 || m.Evaluator != "Ann Lee" && m.Evaluator != "evaluator-2") {
				t.Fatalf("%+v", m)
			}
		}
	})
}

func TestFiguresThatNothingCallsMarksAreAskedAboutByTheFilesNameOrTheirOwnOrder(t *testing.T) {
	const ranks, marked = "Criterion,Ash,Elm|Quality,1,2|Key staff,2,1", "Criterion,Ash,Elm|Quality,8,6|Key staff,4,2"
	for _, c := range []struct{ more, name, text, want string }{
		{panel, "rankings.csv", across, "name, over figures that were counted as marks: rankings"},
		{panel, "Ann Lee - penalty points.csv", marked, "penalty points"},
		{panel, "ann-lee-weighted.csv", marked, "weighted"},
		{panel, "Ann Lee Platzierung.csv", "Scores|" + ranks, "Platzierung"},
		{panel, "Ann Lee.csv", ranks, "could be ranks: the figures of Ann Lee"},
		{panel, "panel.csv", "Supplier,Criterion,Ann Lee,Evaluator 2|ash,quality,8,1|elm,quality,6,2", "could be ranks: the figures of evaluator-2"},
		{noPanel, "rankings.csv", ranks, "could be ranks"},
		{noPanel, "rank.csv", marked, "rank"},
		{noPanel, "Bo.csv", marked, ""},
		{panel, "Copy of ann_lee_v2 (1) 3rd Mar 2026.csv", marked, ""},
		{panel, "CLEAN-26 scores.csv", across, ""},
		{panel, "Ann Lee, Anytown.csv", "Marks|" + marked, ""},
		{panel, "Ann Lee.csv", "Criterion,Max,Ash,Elm|Quality,10,1,2|Key staff,5,2,1", ""},
	} {
		s, err := sheets(t, c.more, c.name, c.text)
		if err != nil || len(s.Unread) != min(len(c.want), 1) || c.want != "" && !strings.Contains(s.Unread[0].Text, c.want) {
			t.Errorf("%s: %v\n%+v\nwant %q", c.name, err, s, c.want)
		}
	}
}
