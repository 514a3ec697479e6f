package scoresheet

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

//go:embed words.txt
var wordList string

// An axis is one of the three things that a mark needs besides its value.
type axis int

const (
	supplier axis = iota
	criterion
	evaluator
	axes
)

var axisNames = [axes]string{"supplier", "criterion", "evaluator"}

// A role is what the cells under or beside a label hold, as words.txt names it.
type role string

const (
	mark      role = "mark"
	weight    role = "weight"
	scale     role = "scale"
	heading   role = "heading"
	reference role = "reference"
	agreed    role = "agreed"
	total     role = "total"
	price     role = "price"
	comment   role = "comment"
)

// precedence decides between the roles of one cell: a "weighted score" is a total, and a "total" of "comments" a comment.
var precedence = []role{"", mark, weight, scale, heading, reference, agreed, total, price, comment}

func (r role) or(other role) role {
	return precedence[max(slices.Index(precedence, r), slices.Index(precedence, other))]
}

// names holds a supplier's id, a criterion's id and an evaluator's name, where each is known.
type names [axes]string

// or fills in what n lacks.
func (n names) or(other names) names {
	for a := range axes {
		n[a] = cmp.Or(n[a], other[a])
	}
	return n
}

// A label is what one cell's words say.
type label struct {
	text string
	names
	role role
	// lists is set for each axis that the words call by its kind, as "Bidder" does.
	lists [axes]bool
	// unknown holds the words that mean nothing here, and numbers the figures that are part of no name.
	unknown, numbers []string
	// outOf is the top of a scale that the words state.
	outOf string
	// signs is set for words that a person's name follows, as "Signed" is.
	signs bool
}

func (l label) isNamed() bool { return l.names != names{} }

// isKnown reports whether the words mean something, and all of them do.
func (l label) isKnown() bool {
	return len(l.unknown) == 0 && (l.isNamed() || l.role != "" || l.lists != [axes]bool{})
}

// isStrange reports whether the words may be a name that the case does not know, as "Evaluator 4" is.
func (l label) isStrange() bool {
	return !l.isNamed() && (len(l.unknown) > 0 || len(l.numbers) > 0 && l.role == "")
}

// isNumbered reports whether the only figure counts the name off, as in "2. Elm" and "Bidder 2: Elm".
func (l label) isNumbered() bool {
	return len(l.numbers) == 1 && (strings.HasPrefix(l.text, l.numbers[0]) || l.lists != [axes]bool{} && !strings.HasSuffix(notation.Words(l.text), l.numbers[0]))
}

// listed returns the axis of which the label heads a list, as "Bidder" does and "Bidder Ash" does not.
func (l label) listed() (axis, bool) {
	a := slices.Index(l.lists[:], true)
	return axis(a), a >= 0 && !l.isNamed() && l.role == "" && len(l.unknown)+len(l.numbers) == 0
}

// A lexicon holds the case's names and the words of words.txt, each by its letters and digits alone.
type lexicon struct {
	names    map[string]names
	meanings map[string]string
	// own holds the words of the case's id and description.
	own map[string]bool
	// cast holds the words and signs in the names of its bidders, criteria and evaluators.
	cast map[string]bool
	// revises maps a bid to the one that it supersedes.
	revises map[string]string
	longest int
}

func newLexicon(r tender.Scoring) *lexicon {
	x := &lexicon{names: map[string]names{}, meanings: map[string]string{}, own: map[string]bool{}, cast: map[string]bool{}, revises: map[string]string{}}
	for line := range strings.Lines(wordList) {
		if meaning, phrases, ok := strings.Cut(line, ":"); ok {
			for phrase := range strings.SplitSeq(phrases, ",") {
				x.meanings[x.key(phrase)] = meaning
			}
		}
	}
	for word := range strings.FieldsSeq(notation.Words(r.CaseID + " " + r.Description)) {
		x.own[word] = true
	}
	for _, whole := range []string{r.CaseID, r.Description} { // "Total facilities care" is no total
		if len(whole) <= longestLabel {
			x.meanings[x.key(whole)] = cmp.Or(x.meanings[x.key(whole)], "filler")
		}
	}
	delete(x.meanings, "")
	for _, b := range r.Bidders {
		x.enrol(b.ID + " " + b.Name)
		x.revises[b.ID] = b.Supersedes
	}
	// Of two bids with one name the first round has it, since later rounds keep its marks.
	rounds := slices.SortedStableFunc(slices.Values(r.Bidders), func(a, b tender.Bidder) int { return len(x.earlier(a.ID)) - len(x.earlier(b.ID)) })
	for _, spelling := range []func(tender.Bidder) string{
		func(b tender.Bidder) string { return b.ID },
		func(b tender.Bidder) string { return b.Name },
		func(b tender.Bidder) string { return withoutLegalForm(b.Name) },
	} {
		x.addBidders(rounds, spelling)
	}
	for _, c := range r.Criteria {
		x.enrol(c.ID)
		x.add(c.ID, names{criterion: c.ID})
	}
	for _, name := range r.Panel {
		x.enrol(name)
		x.add(name, names{evaluator: name})
	}
	return x
}

func (x *lexicon) enrol(name string) {
	for _, s := range sign.FindAllString(name, -1) {
		x.cast[s] = true
	}
	for word := range strings.FieldsSeq(notation.Words(name)) {
		x.cast[word] = true
	}
}

// addBidders leaves out a spelling that rivals share.
func (x *lexicon) addBidders(bidders []tender.Bidder, spelling func(tender.Bidder) string) {
	first, shared := map[string]string{}, map[string]bool{}
	for _, b := range bidders {
		key := x.key(spelling(b))
		first[key] = cmp.Or(first[key], b.ID)
		shared[key] = shared[key] || first[key] != b.ID && !slices.Contains(x.earlier(b.ID), first[key])
	}
	for key, id := range first {
		if !shared[key] {
			x.add(key, names{supplier: id})
		}
	}
}

func (x *lexicon) add(name string, n names) {
	if key := x.key(name); key != "" && x.names[key] == (names{}) {
		x.names[key] = n
	}
}

func (x *lexicon) key(phrase string) string {
	words := strings.Fields(notation.Words(strings.ReplaceAll(phrase, "&", " and ")))
	x.longest = max(x.longest, len(words)+1)
	return strings.Join(words, "")
}

// earlier returns the bids that one supersedes.
func (x *lexicon) earlier(id string) (ids []string) {
	for id = x.revises[id]; id != "" && !slices.Contains(ids, id); id = x.revises[id] {
		ids = append(ids, id)
	}
	return ids
}

func withoutLegalForm(name string) string {
	if cut := strings.LastIndexByte(name, ' '); cut > 0 && vocabulary.EndsInLegalForm(name) {
		return name[:cut]
	}
	return ""
}

var statedScale = regexp.MustCompile(`(?i)(?:out of|max\pL*\.?:?|\b[01] ?(?:-|–|to|\.\.)|(?:^|\D)/) ?(\d{1,4}(?:[.,]\d+)?)(?:$|[^\d/.-])`)

// longestLabel is in bytes. A longer text is prose.
const longestLabel = 500

// read takes the longest known phrase at each word.
func (x *lexicon) read(text string) label {
	l := label{text: text}
	if len(text) > longestLabel {
		l.unknown = []string{text}
		return l
	}
	if text == "#" {
		l.role = heading
	}
	if whole := x.names[notation.FoldName(text)]; whole != (names{}) {
		l.names = whole
		return l
	}
	for words := strings.Fields(notation.Words(strings.ReplaceAll(text, "&", " and "))); len(words) > 0; {
		n := min(len(words), x.longest)
		for n > 0 && !x.take(&l, strings.Join(words[:n], "")) {
			n--
		}
		switch word := words[0]; {
		case n > 0, x.own[word], l.names[supplier] != "" && vocabulary.EndsInLegalForm("Firm "+word):
		case strings.TrimFunc(word, unicode.IsDigit) == "":
			l.numbers = append(l.numbers, word)
		case x.meanings[strings.TrimRightFunc(word, unicode.IsDigit)] != "filler": // as in "Sheet1"
			l.unknown = append(l.unknown, word)
		}
		words = words[max(n, 1):]
	}
	if m := statedScale.FindStringSubmatch(text); m != nil && len(l.numbers) > 0 {
		l.outOf = m[1]
	}
	// "Quality (max 10)" and "Score out of 10" head marks, where "Max score" heads the tops of scales.
	if plaintext.HasDigit(text) && len(l.numbers) > 0 && (l.role == scale || l.role == weight) && (l.isNamed() || l.outOf != "") {
		l.role = mark
	}
	return l
}

// take adds a phrase's meaning to a label, if it has one that fits.
func (x *lexicon) take(l *label, phrase string) bool {
	if found, ok := x.names[phrase]; ok && x.join(l, found) {
		return true
	}
	meaning := x.meanings[phrase]
	if a := slices.Index(axisNames[:], meaning); a >= 0 {
		l.lists[a] = true
	} else if meaning == "signer" {
		l.role, l.signs = l.role.or(heading), true
	} else if meaning != "filler" {
		l.role = l.role.or(role(meaning))
	}
	return meaning != ""
}

// join fails for a second name on one axis, unless both are rounds of one bid. The later then counts.
func (x *lexicon) join(l *label, found names) bool {
	for a := range axes {
		switch had, name := l.names[a], found[a]; {
		case name == "" || name == had || a == supplier && slices.Contains(x.earlier(had), name):
		case had == "" || a == supplier && slices.Contains(x.earlier(name), had):
			l.names[a] = name
		default:
			return false
		}
	}
	return true
}
