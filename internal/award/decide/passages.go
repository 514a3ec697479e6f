package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A leftover is a passage on its way to its fate. Those about no one bid are shared by all the bids.
type leftover struct {
	offer.Passage
	owner    *price.Bid
	at       award.Citation
	fate     award.Fate
	question string
	// difference is set where the passage is a line of the bid beside what it is compared with.
	difference *catalog.Difference
	// about is what an answer about that difference is bound to.
	about string
	// mayForbid is set where it is harmless only because every bid has it, and the award is split.
	mayForbid bool
}

// harmless reports whether a passage needs no question, whoever leads.
func (p *leftover) harmless() bool {
	return p.fate == award.FateCommon || p.fate == award.FatePassed || p.fate == award.FateListed
}

// A matter is those of a bid's passages that one question covers.
type matter struct {
	code     award.Code
	topic    string
	passages []*leftover
}

// sortPassages finds the harmless passages, and applies the answers about the others.
func (e *judge) sortPassages() {
	common, passed := e.commonPassages(), map[award.Passed]bool{}
	for _, p := range e.Facts.Passed {
		passed[p] = true
	}
	sorted := func(b *price.Bid, file string, passages []offer.Passage, lines ...*leftover) (all []*leftover) {
		for _, passage := range passages {
			all = append(all, &leftover{Passage: passage, owner: b, at: award.Cite(file, passage.At), fate: award.FateBehind})
		}
		all = append(all, lines...)
		for _, p := range all {
			if award.PassageCodes[p.Kind] != award.UnreadContent || p.firm() {
				continue
			}
			switch {
			case b != nil && len(passed) > 0 && passed[award.Pass(b.Name, p.Text)]:
				p.fate = award.FatePassed
			case p.Kind == offer.Prose && e.Method.Unread == tender.ListUnread:
				p.fate = award.FateListed
			}
			if b != nil && common[phrase.SameWords(p.Text)] {
				p.fate, p.mayForbid = award.FateCommon, !p.harmless() && p.mayTie() && e.Split() && !e.Facts.NoOrderTerms && !notation.IsIncoterm(p.Text)
			}
		}
		e.all = append(e.all, all...)
		return all
	}
	if e.Tabulation != nil {
		e.general = sorted(nil, e.Tabulation.Name, e.Unread)
	}
	for _, b := range e.Bids {
		e.leftovers[b.Order] = sorted(b, b.Source, e.Leftovers(b), e.linePassages(b)...)
	}
	if len(e.Facts.Answers) > 0 {
		for _, b := range e.Bids {
			e.matters(b)
		}
	}
}

// commonPassages returns the words that every bid has, where there are two suppliers or more.
func (e *judge) commonPassages() map[string]bool {
	counts, common := map[string]int{}, map[string]bool{}
	if !slices.ContainsFunc(e.Bids, func(b *price.Bid) bool { return b.Supplier != e.Bids[0].Supplier }) {
		return nil
	}
	for i, b := range e.Bids {
		for _, p := range e.Leftovers(b) {
			if words := phrase.SameWords(p.Text); counts[words] == i {
				counts[words]++
				common[words] = counts[words] == len(e.Bids)
			}
		}
	}
	return common
}

// An openMatter is a matter that has no answer, and a passage that is not harmless.
type openMatter struct {
	matter
	question award.Question
}

// matters returns what is still to be asked about a bid's passages, should they bear on the award.
func (e *judge) matters(b *price.Bid) []openMatter {
	open, sorted := e.open[b]
	if sorted {
		return open
	}
	var all []matter
	index := map[[2]string]int{}
	for _, p := range slices.Concat(e.leftovers[b.Order], e.general) {
		code := cmp.Or(award.PassageCodes[p.Kind], award.UnreadContent)
		topic := ""
		if b.Tabulated { // A supplier's own file has no other bid to share a question with.
			topic = p.Topic
		}
		key := [2]string{string(code), topic}
		if _, known := index[key]; !known {
			index[key], all = len(all), append(all, matter{code: code, topic: topic})
		}
		all[index[key]].passages = append(all[index[key]].passages, p)
	}
	// What could void the whole tender goes first, since its answer may leave nothing else to ask.
	voids := func(m matter) bool {
		return m.code == award.UnclearStanding && m.topic != "" && m.passages[0].owner == nil
	}
	all = slices.Concat(slices.DeleteFunc(slices.Clone(all), func(m matter) bool { return !voids(m) }), slices.DeleteFunc(all, voids))
	for _, m := range all {
		d := e.passageDoubt(b, m)
		q := e.Inquiry.Question(b.Subject, d, "")
		answered := e.Inquiry.Cover(b.ID, m.keys(), q.ID, e.Inquiry.Answer(q, d, b.ID) != nil)
		m.passages = slices.DeleteFunc(m.passages, (*leftover).harmless)
		switch {
		case answered != "":
			m.mark(award.FateAnswered, answered)
		case len(m.passages) > 0:
			open = append(open, openMatter{m, q})
		}
	}
	e.open[b] = open
	return open
}

// keys tells each passage from all the bid's others.
func (m matter) keys() (keys []string) {
	for _, p := range m.passages {
		keys = append(keys, award.Digest(string(m.code), m.topic, p.words()))
	}
	return keys
}

func (m matter) mark(fate award.Fate, question string) {
	for _, p := range m.passages {
		if p.fate != award.FateAsked {
			p.fate, p.question = fate, question
		}
	}
}

func (e *judge) passageDoubt(b *price.Bid, m matter) ask.Doubt {
	d := ask.Doubt{Code: m.code}
	d.Quotes, d.MoreQuotes = quotesOf(m.passages)
	whose := b.Name + "'s price"
	switch {
	case m.topic != "":
		d.Shared, d.About, whose = b.File, m.topic, "the price of a bid that has it"
	case m.code == award.UnprovenReading && b.Tabulated:
		d.Shared = award.Digest(b.File, e.Contract)
	default:
		// Another reading of the same file may leave over other passages, which an earlier answer did not cover.
		texts := make([]string, len(m.passages))
		for i, p := range m.passages {
			texts[i] = p.words()
		}
		d.About = award.Digest(texts...)
	}
	switch m.code {
	case award.UnclearStanding:
		d.Question, d.Options = fmt.Sprintf("Can %s win, at the price that was read?", b.Name), []award.Option{ask.AsRead("It can")}
		if d.Adds = true; m.topic != "" {
			d.Question = fmt.Sprintf("Can a bid with %s win? The answer holds for the whole of %s.", phrase.Clip(m.topic, 200), b.Source)
			d.Options = []award.Option{ask.AsRead("It can, at the price that was read")}
		}
	case award.UnprovenReading:
		d.Question, d.Options = fmt.Sprintf("The figures in %s may have been misread. Do the prices that were read match the original?", b.Source), []award.Option{ask.AsRead("They do")}
		if price := e.PriceDoubt(m.code, ""); d.Shared == "" {
			d.Options, d.Amend, d.Adds = append(d.Options, price.Options...), price.Amend, true
		}
	default:
		d.Question, d.Options, d.Adds = fmt.Sprintf("Does this change %s, or whether it can win?", whose), []award.Option{ask.AsRead("Nothing changes")}, true
		if e.Split() && slices.ContainsFunc(m.passages, (*leftover).mayTie) {
			d.Question, d.Options = d.Question+enterTerms, []award.Option{ask.AsRead(noSuchTerm)}
		}
		if slices.ContainsFunc(m.passages, (*leftover).firm) {
			d.Question = b.Name + " may not have priced the same goods. " + d.Question
		}
	}
	return d
}

// What a question and its answer say of a passage that may tie lots together.
const (
	enterTerms = " A minimum or maximum order, a capacity, all or none, or a rebate counts only as one of the supplier's terms:" +
		" enter it there, in the case, and evaluate again before you answer."
	noSuchTerm = "Nothing changes: it sets no such term, or that is already entered"
)

// quotedBytes is about what a person reads in half a minute.
const quotedBytes = 800

// quotesOf quotes the passages that are not harmless, those with figures first, and counts those that it has no room for.
func quotesOf(passages []*leftover) (quotes []award.Quote, more int) {
	weight := func(p *leftover) int {
		switch {
		case p.Kind == offer.Hidden || p.firm():
			return 0
		case p.difference != nil && p.difference.Reworded:
			return 4
		case p.Amount != nil || p.Percent != nil:
			return 1
		case strings.ContainsAny(p.Text, "0123456789"):
			return 2
		}
		return 3
	}
	room, seen := quotedBytes, map[string]bool{}
	for _, p := range slices.SortedStableFunc(slices.Values(passages), func(a, b *leftover) int { return weight(a) - weight(b) }) {
		if p.harmless() || seen[p.Text] {
			continue
		}
		seen[p.Text] = true
		if text := phrase.Clip(p.Text, phrase.LongestQuote); len(text) <= room && len(quotes) < ask.MostQuotes {
			quotes, room = append(quotes, award.Quote{Text: text, At: p.at}), room-len(text)
		} else {
			more++
		}
	}
	return quotes, more
}

// passages lists every leftover with its fate.
func (e *judge) passages() (all []award.Passage) {
	for _, p := range e.all {
		listed := award.Passage{Text: p.Text, At: p.at, Kind: p.Kind, Fate: p.fate, Question: p.question}
		if p.owner != nil {
			listed.Supplier = p.owner.ID
		}
		if p.mayForbid && e.common != "" {
			listed.Fate, listed.Question = e.commonFate, e.common
		}
		all = append(all, listed)
	}
	return all
}

// linePassages returns the differences of a bid's lines that are asked about as passages.
func (e *judge) linePassages(b *price.Bid) (all []*leftover) {
	for _, d := range b.Listed.Differences {
		if !b.IsPassage(d) {
			continue
		}
		p := &leftover{Passage: offer.Passage{Text: e.SideBySide(d)}, owner: b, fate: award.FateBehind, difference: &d, about: e.AboutDifference(d)}
		if d.Line != nil {
			p.At = d.Line.At
		}
		p.at = b.Cite(p.At)
		all = append(all, p)
	}
	return all
}

// firm reports whether a passage is a difference in what is priced, which no setting and no earlier run makes harmless.
func (p *leftover) firm() bool { return p.difference != nil && p.difference.Kind != catalog.Wording }

// mayTie reports whether a passage may be a term on the whole order, which would tie its bid's lots together.
func (p *leftover) mayTie() bool {
	return p.difference == nil && award.PassageCodes[p.Kind] == award.UnreadContent
}

// words is what an answer about a passage is bound to.
func (p *leftover) words() string {
	if p.difference != nil {
		return p.about
	}
	return phrase.SameWords(p.Text)
}
