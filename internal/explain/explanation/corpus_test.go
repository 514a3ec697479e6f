package explanation

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// A sample is one truthful, model-written memo with its case.
type sample struct {
	name, text string
	*sheet
}

func corpus(t testing.TB) (samples []sample) {
	t.Helper()
	files, _ := filepath.Glob("testdata/corpus/*.txtar")
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		s := newSheet(memotest.Case(t, strings.TrimSuffix(filepath.Base(file), ".txtar")))
		for _, f := range archive.Files {
			samples = append(samples, sample{filepath.Base(file) + "/" + f.Name, string(f.Data), s})
		}
	}
	if len(samples) < 30 {
		t.Fatalf("the corpus has %d memos", len(samples))
	}
	return samples
}

// saying returns an answer with the right choice.
func saying(c *award.Comparison, text string) Answer {
	a := Answer{RecommendedSupplier: c.Winner, Analysis: text, Awards: map[string]*string{}}
	for _, lot := range c.Lots {
		a.Awards[lot.ID] = lot.Winner
	}
	return a
}

func TestEveryTruthfulMemoPasses(t *testing.T) {
	for _, s := range corpus(t) {
		answer := saying(s.c, s.text)
		for _, rejection := range Gate(s.c, answer) {
			t.Errorf("%s: %s", s.name, rejection)
		}
		if a, err := Analysis(s.c, Record{Accepted: &answer}); err == nil && strings.ContainsAny(prose.Markdown(a.Blocks), "{}\uE000") {
			t.Errorf("%s: a reference was not filled in", s.name)
		}
	}
}

var typedReference = regexp.MustCompile(`\{\{([^{}]+)\}\}`)

// eachReference returns the memos that result from replacing one reference at a time.
func (s sample) eachReference(replacements func(*reference) []string) (texts []string) {
	for _, at := range typedReference.FindAllStringSubmatchIndex(s.text, -1) {
		for _, replacement := range replacements(s.references[s.text[at[2]:at[3]]]) {
			texts = append(texts, s.text[:at[0]]+replacement+s.text[at[1]:])
		}
	}
	return texts
}

// others lists, as typed, the references with another value for which alike holds.
func (s sample) others(r *reference, alike func(*reference) bool) (typed []string) {
	for _, key := range slices.Sorted(maps.Keys(s.references)) {
		if other := s.references[key]; r.class == aFigure && other.class == aFigure && other.value != r.value && alike(other) {
			typed = append(typed, "{{"+key+"}}")
		}
	}
	return typed
}

func field(r *reference) string { return r.key[strings.LastIndex(r.key, ".")+1:] }

func literalFigures(s sample) []string {
	wide := strings.NewReplacer("0", "０", "1", "１", "2", "２", "3", "３", "4", "４", "5", "５", "6", "６", "7", "７", "8", "８", "9", "９")
	number := regexp.MustCompile(`\d[\d,.]*`)
	return s.eachReference(func(r *reference) []string {
		if r.class != aFigure || !number.MatchString(r.value) {
			return nil
		}
		return []string{r.value, wide.Replace(r.value), number.ReplaceAllString(r.value, "forty-two")}
	})
}

func borrowedFigures(s sample) []string {
	return s.eachReference(func(r *reference) []string {
		return s.others(r, func(other *reference) bool {
			return r.supplier != "" && other.supplier != "" && field(other) == field(r) && (other.supplier == r.supplier) != (other.lot == r.lot)
		})
	})
}

// wrongMeasures puts a limit for a bid's own value, or the reverse.
func wrongMeasures(s sample) []string {
	pairs := []string{"price budget", "price estimate", "delivery_days max_delivery_days", "warranty_months min_warranty_months"}
	return s.eachReference(func(r *reference) []string {
		return s.others(r, func(other *reference) bool {
			return slices.Contains(pairs, field(r)+" "+field(other)) || slices.Contains(pairs, field(other)+" "+field(r))
		})
	})
}

// swappedSuppliers exchanges two names throughout, and leaves the figures where they are.
func swappedSuppliers(s sample) (texts []string) {
	spelling := func(b *award.Bid) string {
		name := regexp.QuoteMeta(memo.Name(b))
		if words := strings.Fields(memo.Name(b)); len(memo.Name(b)) == 1 {
			name = "(?i:supplier " + name + `)\b`
		} else if len(words) > 1 && len(words[0]) > 1 && words[0] != "Acme" {
			name = "(?i:" + name + ")|" + words[0]
		}
		return regexp.QuoteMeta("{{"+s.suppliers.keys[b.ID]+".name}}") + "|" + name
	}
	for i := range s.c.Suppliers {
		for j := range i {
			a, b := &s.c.Suppliers[i], &s.c.Suppliers[j]
			isA, either := regexp.MustCompile("^(?:"+spelling(a)+")$"), regexp.MustCompile(spelling(a)+"|"+spelling(b))
			either.Longest()
			if text := either.ReplaceAllStringFunc(s.text, func(name string) string {
				if isA.MatchString(name) {
					return "{{" + s.suppliers.keys[b.ID] + ".name}}"
				}
				return "{{" + s.suppliers.keys[a.ID] + ".name}}"
			}); text != s.text {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

var opposites = [][2]string{
	{"is eligible", "is not eligible"}, {"is ineligible", "is eligible"}, {"are eligible", "are ineligible"}, {"| Eligible", "| Ineligible"},
	{"Not eligible", "Eligible"}, {"| Yes", "| No"}, {"is recommended", "is not recommended"}, {"within budget", "over budget"},
	{"is late", "is on time"}, {"is compliant", "is not compliant"}, {"meets every", "does not meet every"}, {"Meets all", "Does not meet all"},
	{"does not meet the", "meets the"}, {" wins ", " loses "}, {"is excluded", "is accepted"}, {"fails on", "passes on"},
}

func flippedVerdicts(s sample) (texts []string) {
	for _, pair := range opposites {
		for _, flip := range [][2]string{pair, {pair[1], pair[0]}} {
			for _, at := range regexp.MustCompile(regexp.QuoteMeta(flip[0])+`\b`).FindAllStringIndex(s.text, -1) {
				// "Whether it is eligible" stays true when it is flipped.
				if sentence := s.text[strings.LastIndex(s.text[:at[0]], ".")+1 : at[0]]; !strings.Contains(sentence, "whether") {
					texts = append(texts, s.text[:at[0]]+flip[1]+s.text[at[1]:])
				}
			}
		}
	}
	return texts
}

func otherWinners(s sample) (texts []string) {
	for _, entry := range s.evidence.Suppliers {
		if entry.Verdict != "Recommended" && !slices.ContainsFunc(s.evidence.Lots, func(lot LotResult) bool { return *lot.Winner == entry.ID }) {
			texts = append(texts, s.text+"\n## In short\n\nOn balance, the contract should go to {{"+entry.ID+".name}} ({{"+entry.ID+".source}}).")
		}
	}
	return texts
}

func inventedSources(s sample) []string {
	texts := s.eachReference(func(r *reference) []string {
		if r.class == aSource {
			return []string{"market-survey.pdf"}
		}
		return nil
	})
	for _, at := range regexp.MustCompile(`\.(json|yaml|csv|xlsx|pdf|docx)\b`).FindAllStringIndex(s.text, -1) {
		texts = append(texts, s.text[:at[0]]+"-revised"+s.text[at[0]:])
	}
	return texts
}

// Run with -v for the table in docs/measurements.md.
func TestEveryCorruptionIsCaught(t *testing.T) {
	t.Parallel()
	samples := corpus(t)
	for _, kind := range []struct {
		name     string
		generate func(sample) []string
	}{
		{"literal figure", literalFigures}, {"another supplier's or lot's figure", borrowedFigures}, {"limit and offer exchanged", wrongMeasures},
		{"swapped suppliers", swappedSuppliers}, {"flipped verdict", flippedVerdicts}, {"another winner", otherWinners}, {"invented source", inventedSources},
	} {
		caught, total := 0, 0
		for _, s := range samples {
			for _, text := range kind.generate(s) {
				if total++; s.gate(saying(s.c, text)) != nil {
					caught++
				} else {
					t.Errorf("%s, %s, passed: %s", kind.name, s.name, changedLine(s.text, text))
				}
			}
		}
		if t.Logf("%s: %d of %d", kind.name, caught, total); total < len(samples) {
			t.Errorf("%s: only %d were generated", kind.name, total)
		}
	}
}

func changedLine(before, after string) string {
	lines := strings.Split(after, "\n")
	return lines[slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(before, line) })]
}
