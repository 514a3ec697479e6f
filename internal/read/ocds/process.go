package ocds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// A process is one compiled release.
type process struct {
	release *syntax.Node
	parties map[string]*syntax.Node
	bids    []bid
	awards  []award
	notes   []offer.Note
	// listed holds the tender's lots by id.
	listed map[string]*syntax.Node
}

// A bid is one price for one lot, or for all that it names together.
type bid struct {
	node, value *syntax.Node
	statuses    []*syntax.Node
	lots        []string
	tenderers   []party
	// sharesID is set where the bid's id also stands for its tenderer's prices for other lots.
	sharesID bool
}

// A party is an organisation with each of the ways in which a release may point to it.
type party struct{ id, identifier, name string }

func (a party) is(b party) bool {
	switch {
	case a.identifier != "" && b.identifier != "":
		return a.identifier == b.identifier
	case a.id != "" && a.id == b.id:
		return true
	}
	return a.name != "" && notation.FoldName(a.name) == notation.FoldName(b.name)
}

func tabulate(release *syntax.Node) (offer.Tabulation, error) {
	p := process{release: release, parties: map[string]*syntax.Node{}, listed: map[string]*syntax.Node{}}
	for _, n := range release.Get("tender", "lots").Items() {
		p.listed[n.Get("id").String()] = n
	}
	for _, n := range release.Get("parties").Items() {
		p.parties[n.Get("id").String()] = n
	}
	if err := p.readBids(); err != nil {
		return offer.Tabulation{}, err
	}
	p.readAwards()
	lots, err := p.lots()
	if err != nil {
		return offer.Tabulation{}, err
	}
	t := p.heading(lots)
	for _, b := range p.bids {
		o, err := p.offer(b, t.PerLot)
		if err != nil {
			return t, err
		}
		t.Offers = append(t.Offers, o)
	}
	p.doubtShortBids(t.Offers, lots)
	p.unreadBids(t.Offers)
	t.Notes, t.Unread = slices.Concat(p.notes, p.strayAwards()), p.unreadTender()
	tellApart(t.Offers, p.bids)
	if t.PerLot {
		t.Offers = p.joinLots(t.Offers)
	}
	return t, nil
}

func (p *process) readBids() error {
	details := p.release.Get("bids", "details")
	if details != nil && details.Kind != syntax.List {
		return details.Errorf("bids.details must be a list of bids; correct the release")
	}
	for _, n := range details.Items() {
		b := bid{node: n, value: n.Get("value"), statuses: []*syntax.Node{n.Get("status")}, lots: lotsOf(n), tenderers: p.partiesIn(n.Get("tenderers"))}
		switch lotValues := n.Get("lotValues").Items(); {
		case n.Kind != syntax.Map:
			return n.Errorf("a bid must be an object with tenderers and a value; correct the release")
		case n.Get("submissionType").String() == "expressionOfInterest", n.Get("status").String() == "invited" && b.value == nil:
			p.notes = append(p.notes, offer.Note{Text: b.name() + " was invited or showed interest, but this entry is not a bid", At: n.At()})
		case len(lotValues) == 0:
			p.bids = append(p.bids, b)
		default: // as Prozorro publishes a bid for several lots
			for _, v := range lotValues {
				b.value, b.lots, b.statuses = v.Get("value"), lotsOf(v), []*syntax.Node{n.Get("status"), v.Get("status")}
				p.bids = append(p.bids, b)
			}
		}
	}
	uses, names := map[string]int{}, map[string]bool{}
	for _, b := range p.bids {
		uses[b.id()]++
		names[b.name()] = true
	}
	if len(names) > tender.MaxBids {
		return details.Errorf("the process is over the limit of %d bids; split it by lot", tender.MaxBids)
	}
	for i, b := range p.bids {
		p.bids[i].sharesID = uses[b.id()] > 1
	}
	return nil
}

// texts returns the values under any of the keys, each of which may hold one value or a list.
func texts(n *syntax.Node, keys ...string) []string {
	var all []string
	for _, key := range keys {
		for _, value := range append([]*syntax.Node{n.Get(key)}, n.Get(key).Items()...) {
			if text := value.String(); text != "" {
				all = append(all, text)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// lotsOf returns the lots that a bid or an award names, or else those of its items.
func lotsOf(n *syntax.Node) []string {
	lots := texts(n, "relatedLots", "relatedLot", "lotID")
	for _, lot := range n.Get("relatedLots").Items() { // Armenia lists objects
		lots = append(lots, texts(lot, "lotId", "id")...)
	}
	if len(lots) == 0 {
		for _, item := range n.Get("items").Items() {
			lots = append(lots, texts(item, "relatedLot")...)
		}
	}
	slices.Sort(lots)
	return slices.Compact(lots)
}

func (p *process) partiesIn(list *syntax.Node) []party {
	var all []party
	for _, n := range list.Items() {
		id := n.Get("id").String()
		listed := n
		if id != "" {
			listed = p.parties[id]
		}
		all = append(all, party{
			id:         id,
			identifier: cmp.Or(n.Get("identifier", "id").String(), listed.Get("identifier", "id").String()),
			name:       cmp.Or(n.Get("name").String(), listed.Get("name").String(), n.Get("identifier", "legalName").String()),
		})
	}
	return all
}

func (b bid) id() string { return b.node.Get("id").String() }

func (b bid) name() string {
	var names []string
	for _, t := range b.tenderers {
		names = append(names, cmp.Or(t.name, t.id, t.identifier))
	}
	return cmp.Or(strings.Join(names, " + "), "Bid "+cmp.Or(b.id(), "at "+string(b.node.At())))
}

// heading returns all that a tabulation holds but its offers and notes, given the lots that were bid for.
func (p *process) heading(lots []string) offer.Tabulation {
	about := p.release.Get("tender")
	t := offer.Tabulation{Description: cmp.Or(about.Get("title").String(), about.Get("description").String()), PerLot: len(lots) > 1}
	estimate := about.Get("value")
	if len(lots) == 1 && len(p.listed) > 1 {
		n := p.listed[lots[0]]
		estimate, t.Description = n.Get("value"), strings.Trim(t.Description+": "+n.Get("title").String(), ": ")
	}
	// The estimate is advice, so a faulty one does not stop the award.
	if term, err := readValue(estimate); err == nil {
		if t.Currency = term.Currency; term.Number != nil && term.Number.Sign() > 0 {
			t.Estimate = &offer.Figure{Value: *term.Number, At: term.At}
		}
	}
	return t
}

func (p *process) offer(b bid, split bool) (offer.Offer, error) {
	price, err := readValue(b.value)
	o := offer.Offer{Name: b.name(), At: b.node.At(), Currency: price.Currency, Terms: map[string]offer.Term{}}
	if price.Number != nil {
		o.Terms[offer.Price] = price
	}
	stated := b.value.Get("valueAddedTaxIncluded")
	included, known := notation.Bool(stated.String())
	if amount := amountIn(b.value); amount != nil && amount.Key != "amount" {
		stated, included, known = amount, amount.Key == "amountGross", true
	}
	if known {
		o.Terms[offer.TaxIncluded] = offer.Term{Bool: &included, At: stated.At()}
	}
	o.Excluded, o.MaybeExcluded = p.exclusion(b, price.Number, split)
	return o, err
}

func amountIn(value *syntax.Node) *syntax.Node {
	return cmp.Or(value.Get("amount"), value.Get("amountNet"), value.Get("amountGross"))
}

func readValue(value *syntax.Node) (offer.Term, error) {
	var term offer.Term
	if value != nil && value.Kind != syntax.Map {
		return term, value.Errorf("a value must be an object with an amount and a currency; correct the release")
	}
	if n := value.Get("currency"); n.String() != "" {
		var err error
		if term.Currency, err = money.ParseCurrency(n.Text); err != nil {
			return term, n.Errorf("%w", err)
		}
	}
	if n := amountIn(value); n != nil {
		amount, err := notation.Literal(n.Text)
		if err != nil {
			return term, n.Errorf("%w", err)
		}
		term.Number, term.At = &amount, n.At()
	}
	return term, nil
}

// tellApart adds the identifier to the names of different firms that are called alike,
// which would otherwise pass for one firm with two bids.
func tellApart(offers []offer.Offer, bids []bid) {
	identifiers := make([]string, len(bids))
	first, shared := map[string]string{}, map[string]bool{}
	for i, b := range bids {
		for _, t := range b.tenderers {
			identifiers[i] = strings.TrimSpace(identifiers[i] + " " + t.identifier)
		}
		name := notation.FoldName(offers[i].Name)
		first[name] = cmp.Or(first[name], identifiers[i])
		shared[name] = shared[name] || identifiers[i] != "" && identifiers[i] != first[name]
	}
	for i := range offers {
		if shared[notation.FoldName(offers[i].Name)] && identifiers[i] != "" {
			offers[i].Name += " (" + identifiers[i] + ")"
		}
	}
}
