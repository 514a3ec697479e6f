package propose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A group is one bidder's lanes of prices.
type group struct {
	lanes []*lane
	name  string
	// reach is where its name may stand.
	reach reading.Span
}

// findBidders divides the lanes of a table with the bidders across the top.
func (d *draft) findBidders(before *draft) error {
	groups := d.groupPrices()
	if len(groups) == 0 || len(groups) == 1 && len(d.triples) == 0 && len(d.namedLanes()) > 1 {
		for _, g := range groups {
			for _, l := range g.lanes {
				l.Role = ""
			}
		}
		return d.takeNamedLanes()
	}
	d.findNames(groups)
	if !slices.ContainsFunc(groups, func(g *group) bool { return g.name != "" }) && before != nil && len(before.groups) == len(groups) {
		for i, g := range groups {
			g.name = before.groups[i].name // a page that repeats the headings alone
		}
	}
	d.groups = groups
	for _, g := range groups {
		for _, l := range g.lanes {
			l.Bidder = g.name
		}
	}
	d.shareOut(groups)
	return nil
}

// groupPrices pairs each unit price with the amount that follows it.
func (d *draft) groupPrices() (groups []*group) {
	for i, t := range d.triples {
		d.lanes[t.price].Role, d.lanes[t.amount].Role = reading.UnitPrice, reading.Amount
		if i > 0 && t.price < d.triples[i-1].amount { // all the unit prices, and then all the amounts
			d.lanes[t.price].Role, d.lanes[d.triples[i-1].price].Role = reading.Ignore, reading.Ignore
		}
	}
	for i, l := range d.lanes {
		if l.Role == "" && l.known.IsMoney() && (l.figures > 0 || l.known.Role == reading.UnitPrice || l.share(notation.NoBid) == min(float64(l.filled), 1) || l.isNumeric()) {
			beforeAmount := i+1 < len(d.lanes) && slices.Contains([]reading.Role{reading.Amount, vocabulary.SomeTotal}, d.lanes[i+1].known.Role)
			if l.Role = reading.Amount; l.known.Role == reading.UnitPrice || l.known.Role == vocabulary.SomePrice && (beforeAmount || d.has(reading.Quantity)) {
				l.Role = reading.UnitPrice
			}
		}
		if !l.Role.IsMoney() {
			continue
		}
		n := len(groups) - 1
		if n < 0 || len(groups[n].lanes) > 1 || groups[n].lanes[0].Role != reading.UnitPrice || l.Role != reading.Amount ||
			l.known.Rest != "" && groups[n].name != "" && key(l.known.Rest) != key(groups[n].name) {
			groups, n = append(groups, &group{}), n+1
		}
		groups[n].lanes = append(groups[n].lanes, l)
		if d.mean(reading.AsName, l.Heading).Is == reading.IsDerived && l.known.Rest != "" {
			groups[n].name = l.Heading
		} else if m := d.mean(reading.AsName, l.known.Rest); l.known.Rest != "" && !vocabulary.IsFiller(l.known.Rest) {
			groups[n].name = cmp.Or(groups[n].name, m.Name)
		}
	}
	return groups
}

// namedLanes returns the lanes of figures, after the items' own, whose headings could be names.
func (d *draft) namedLanes() (all []*lane) {
	for _, l := range d.lanes {
		switch is := d.mean(reading.AsName, l.Heading).Is; {
		case l.Role == reading.Quantity || l.Role == reading.Unit || l.Role == reading.Description:
			all = nil
		case l.index == 0 || l.Heading == "" || l.share(plaintext.HasDigit) == 0 && is != reading.IsFirm:
		case is == reading.IsFirm, is == reading.IsEstimate, l.known.Role == "" && d.mean(reading.AsLabel, l.Heading).Is == "" && (l.isNumeric() || l.figures > 0):
			all = append(all, l)
		case is == reading.IsDerived && l.Role == "":
			l.Role = reading.Ignore
		}
	}
	return all
}

// takeNamedLanes reads a table in which each bidder has one column, headed by its name. The total shows what the figures are.
func (d *draft) takeNamedLanes() error {
	lanes := d.namedLanes()
	if !slices.ContainsFunc(lanes, func(l *lane) bool { return l.figures > 0 }) || len(lanes) == 1 && d.mean(reading.AsName, lanes[0].Heading).Is != reading.IsFirm {
		return nil
	}
	quantity := d.lane(reading.Quantity)
	for i := 0; quantity == nil && i+2 < len(lanes) && d.mean(reading.AsName, lanes[i].Heading).Is == ""; i++ {
		if d.addsUp(lanes[i+1:], lanes[i]) && !d.addsUp(lanes[i+1:], nil) {
			quantity, lanes = lanes[i], lanes[i+1:]
			quantity.Role = reading.Quantity
		}
	}
	role := reading.Amount
	switch {
	case d.addsUp(lanes, nil):
	case quantity == nil && d.ListsItems, quantity != nil && (d.addsUp(lanes, quantity) || d.titleSaysUnitPrices()), d.underNames == reading.UnitPrice:
		role = reading.UnitPrice
	case d.underNames == reading.Amount:
	case quantity != nil && quantity.share(func(v string) bool { f, ok := cell.Parse(grid.Cell{Text: v}); return ok && f.Float(d.mark) != 1 }) > 0:
		return fmt.Errorf("%s: the figures under %s could be unit prices or amounts; add a row of totals, or head each column like %s",
			d.sheet.RowPlace(&d.sheet.Rows[d.header]), notation.Quote(lanes[0].Heading), notation.Quote(lanes[0].Heading+" unit price"))
	}
	for _, l := range lanes {
		l.Role, l.Bidder = role, cmp.Or(d.mean(reading.AsName, l.Heading).Name, l.Heading)
	}
	if !d.has(reading.Description) && !d.has(reading.Item) && d.lanes[0].Role == "" && !d.lanes[0].isNumeric() {
		d.lanes[0].Role = reading.Description
	}
	return nil
}

func (d *draft) titleSaysUnitPrices() bool {
	return slices.ContainsFunc(d.sheet.Rows[d.top:d.header], func(r grid.Row) bool { return vocabulary.MentionsUnitPrices(cell.Text(r.Cells)) })
}

// addsUp reports whether, in half of the lanes or more, a figure is the sum of those above it, each times its quantity if there is one.
func (d *draft) addsUp(lanes []*lane, quantity *lane) bool {
	sums, met := map[*lane]float64{}, map[*lane]bool{}
	for i := d.from; i < d.to; i++ {
		figures, times := d.figures(&d.sheet.Rows[i]), 1.0
		q := slices.IndexFunc(figures, func(f figure) bool { return quantity != nil && d.laneOf(f.cell) == quantity })
		if q >= 0 {
			times = figures[q].value
		}
		for _, f := range figures {
			l := d.laneOf(f.cell)
			if q < 0 && sums[l] != 0 && math.Abs(sums[l]-f.value) < 0.011*float64(i-d.from) && (quantity != nil || i > d.from+1 || !d.has(reading.Quantity) || d.lane(reading.Quantity).values[len(d.sample)-1] == "") {
				met[l] = true
			} else {
				sums[l] += times * f.value
			}
		}
	}
	return len(slices.DeleteFunc(slices.Clone(lanes), func(l *lane) bool { return !met[l] }))*2 >= len(lanes)
}

// findNames looks over each group for its bidder's name. Of the rows with something that could be one, it takes that
// with most firms, then most names, then the nearest.
func (d *draft) findNames(groups []*group) {
	const highest = 12
	d.setReach(groups)
	if d.header < 0 {
		return
	}
	var zone []int
	if firms := slices.DeleteFunc(slices.Clone(d.sheet.Rows[d.header].Cells), func(c grid.Cell) bool { return d.worth(c) < 3 || d.heading(c.Text).IsMoney() }); len(firms)*2 > len(groups) && len(d.triples) > 0 {
		zone = append(zone, d.header) // The names are all the header that there is.
	}
	for i := d.header - 1; i >= max(d.top, d.header-highest); i-- {
		zone = append(zone, i)
	}
	for i := d.from; i < d.to && !hasValue(&d.sheet.Rows[i]); i++ {
		zone = append(zone, i)
	}
	worth := map[int]int{}
	for _, i := range zone {
		for _, g := range groups {
			worth[i] += d.worth(d.nameIn(i, g))
		}
	}
	if d.sheet.Positioned {
		// A page's own heading may stand over the columns too.
		zone = slices.DeleteFunc(zone, func(i int) bool {
			return d.sheet.Rows[i].At != d.sheet.Rows[d.header].At && strings.HasPrefix(string(d.sheet.Rows[i].At), "page")
		})
	}
	// A printed form has headings for more bidders than came, and whatever stands over those is no name.
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return d.sheet.Positioned && g.lanes[0].filled+g.lanes[len(g.lanes)-1].filled == 0 && !slices.ContainsFunc(zone, func(i int) bool { return d.worth(d.nameIn(i, g)) > 2 })
	})
	slices.SortStableFunc(zone, func(a, b int) int { return worth[b] - worth[a] })
	for _, g := range groups {
		for _, i := range zone {
			if c := d.nameIn(i, g); g.name == "" && d.worth(c) > 0 && (i < d.header || d.mean(reading.AsLabel, c.Text).Currency == "" || len(c.Text) > 3) {
				d.takeName(g, i, c)
			}
		}
	}
	if len(groups) == 1 && (groups[0].name == "" || d.mean(reading.AsName, groups[0].name).Is == "") {
		d.takeTitle(groups[0])
	}
	d.numberUnnamed(groups, zone)
}

func (d *draft) setReach(groups []*group) {
	left := 0
	for _, l := range d.lanes[:groups[0].lanes[0].index] {
		if l.index == 0 || (l.Role != "" || l.filled > 0) && !d.repeats(l) {
			left = l.At.Right + 1
		}
	}
	for _, g := range groups {
		g.reach = reading.Span{Left: left, Right: g.lanes[len(g.lanes)-1].At.Right}
		left = g.reach.Right + 1
	}
}

// repeats reports whether another lane has the same heading.
func (d *draft) repeats(l *lane) bool {
	return l.Heading != "" && slices.ContainsFunc(d.lanes, func(other *lane) bool { return other != l && other.Heading == l.Heading })
}

// nameIn returns the cell of a row that stands over a group.
func (d *draft) nameIn(i int, g *group) (found grid.Cell) {
	for _, c := range d.sheet.Rows[i].Cells {
		x := int(c.Column)
		if d.sheet.Positioned {
			x += int(c.Across) / 2
		}
		switch {
		case x < g.reach.Left || x > g.reach.Right || i >= d.stack && i < d.header && d.laneOf(c) != nil && strings.HasPrefix(d.laneOf(c).Heading, notation.Clean(c.Text)+" "):
		case found.Text == "" || !d.sheet.Positioned && d.worth(c) > d.worth(found):
			found = c
		case d.sheet.Positioned:
			found.Text += " " + c.Text
		}
	}
	return found
}

// worth says how surely a cell is a bidder's name.
func (d *draft) worth(c grid.Cell) int {
	text, _ := cell.Unmark(d.withoutAddress(c.Text))
	_, answer := notation.Bool(text)
	m := d.mean(reading.AsName, text)
	switch {
	case m.Is == reading.IsFirm || m.Is == reading.IsEstimate:
		return 3
	case m.Is == reading.IsDerived && (d.heading(text).Role == "" || d.heading(text).Rest != ""):
		return 1
	case len(text) < 2 || answer || c.Kind != grid.Text || cell.IsFigure(c) || strings.HasSuffix(text, ":") || m.Is == reading.IsRank || m.Is == reading.IsHarmless ||
		m.Is == reading.IsExcluded && m.Name == text || d.mean(reading.AsValue, text).Is != "" && m.Name == text && m.Is != reading.IsDerived ||
		!vocabulary.MayBeName(text):
		return 0
	}
	return 2
}

// withoutAddress returns the lines of a cell up to the first that is an address or a verdict.
func (d *draft) withoutAddress(text string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		if is := d.mean(reading.AsName, lines[i]).Is; is == reading.IsHarmless || is == reading.IsExcluded {
			lines = lines[:i]
		}
	}
	return notation.Clean(strings.Join(lines, " "))
}

// takeName gives a group the name in row i. On a printed page, that may be wrapped over the rows around it.
func (d *draft) takeName(g *group, i int, c grid.Cell) {
	rows, first := d.sheet.Rows, i
	text := d.withoutAddress(c.Text)
	wraps := func(j, next int) bool {
		c := d.nameIn(j, g)
		return d.sheet.Positioned && j >= d.top && j < d.header && max(rows[j].Number-rows[next].Number, rows[next].Number-rows[j].Number) == 1 &&
			(d.worth(c) > 0 || c.Text != "" && j > i && vocabulary.EndsInLegalForm("a "+c.Text)) && d.mean(reading.AsName, c.Text).Is != reading.IsEstimate && int(c.Across) <= g.reach.Right-g.reach.Left+20
	}
	for j := i - 1; j >= 0 && j > i-3 && wraps(j, j+1) && !vocabulary.EndsInLegalForm(d.nameIn(j, g).Text) && d.mean(reading.AsName, text).Is != reading.IsEstimate; j-- {
		text, first = d.nameIn(j, g).Text+" "+text, j
	}
	for j := i + 1; j < i+3 && j < len(rows) && wraps(j, j-1) && (!vocabulary.EndsInLegalForm(text) || vocabulary.EndsInLegalForm("a "+d.nameIn(j, g).Text)); j++ {
		text += " " + d.nameIn(j, g).Text
	}
	bare, _ := cell.Unmark(text)
	g.name = d.mean(reading.AsName, bare).Name
	if first < d.header && (d.names < 0 || first < d.names) {
		d.names = first
	}
}

// takeTitle names a table of one bidder from the line over it, such as "Bidder: Elm Paving".
func (d *draft) takeTitle(g *group) {
	for i := d.stack - 1; i >= d.top; i-- {
		cells := d.sheet.Rows[i].Cells
		text := cell.Text(cells)
		label, _, _ := strings.Cut(cells[0].Text, ":")
		switch m := d.mean(reading.AsName, text); {
		case d.mean(reading.AsLabel, label).Is == reading.IsBidder && len(text) > len(label)+1:
			g.name = strings.TrimLeft(strings.TrimPrefix(text, label), ": ")
		case len(cells) == 1 && vocabulary.HasLegalForm(text) && !plaintext.IsSentence(text) && i >= d.stack-3:
			g.name = m.Name
		default:
			continue
		}
		d.names = i
		return
	}
}

// numberUnnamed gives a group with no name its key, such as "Bidder 3", which a list elsewhere may explain.
func (d *draft) numberUnnamed(groups []*group, zone []int) {
	for _, g := range groups {
		for _, i := range zone {
			if c := d.nameIn(i, g); g.name == "" && c.Text != "" && d.mean(reading.AsName, c.Text).Is == reading.IsRank {
				g.name = notation.Clean(c.Text)
				if i < d.header && (d.names < 0 || i < d.names) {
					d.names = i
				}
			}
		}
	}
}

// shareOut gives each bidder the further lanes that every bidder has, such as its brand or its own quantity.
func (d *draft) shareOut(groups []*group) {
	for _, l := range d.lanes {
		if l.Role.IsMoney() || len(groups) < 2 || !d.repeats(l) {
			continue
		}
		same := slices.DeleteFunc(slices.Clone(d.lanes), func(other *lane) bool { return other.Heading != l.Heading })
		if len(same) != len(groups) {
			continue
		}
		l.Bidder = groups[slices.Index(same, l)].name
		switch l.known.Role {
		case reading.Quantity, reading.Unit, reading.Discount, reading.Per, reading.PartNumber:
			l.Role = l.known.Role
		default:
			l.Role = ""
		}
	}
}
