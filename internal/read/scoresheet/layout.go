package scoresheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A tag is a label in its place.
type tag struct {
	label
	at offer.Place
	// used is set once its unknown words are accounted for, as an evaluator's name or in a question.
	used bool
}

// A column is what the headings over it say, the lowest first.
type column []*tag

func (c column) names() (n names) {
	for _, t := range c {
		n = n.or(t.names)
	}
	return n
}

func (c column) role() (r role) {
	for _, t := range c {
		r = r.or(t.role)
	}
	return r
}

func (c column) listed() (axis, bool) {
	if len(c) == 0 {
		return 0, false
	}
	return c[0].listed()
}

// holdsValues reports whether the column is for marks, or for what is said about them.
func (c column) holdsValues() bool {
	_, lists := c.listed()
	return !lists && (c.names() != names{} || c.role() != "") && c.role() != heading
}

// An entry is a cell of a table, with all that stands over it and beside it, the nearest first.
type entry struct {
	grid.Cell
	at                  offer.Place
	above, beside, over column
	// titles are the lines over it that speak of other figures than marks.
	titles column
	// notes are the comments that are attached to the cell.
	notes  []string
	hidden bool
}

// A walk goes down one sheet. Its rows are headings of columns, rows of a table, or lines that stand alone.
type walk struct {
	*file
	sheet *grid.Sheet
	// header holds the rows of headings that have no table under them yet.
	header  []*grid.Row
	columns map[int]column
	// edge is the leftmost column of any table, and first that of this one's values. Labels stand between them.
	edge, first int
	// carried holds, by column, the label that a blank cell repeats.
	carried map[int]*tag
	// sections are the lines that name what the rows under them are about, the latest first.
	sections column
	titles   column
	notes    map[[2]int][]int
	attached map[int]bool
}

func (f *file) walk(s *grid.Sheet) {
	w := &walk{file: f, sheet: s, notes: map[[2]int][]int{}, attached: map[int]bool{}}
	w.edge = maxColumns
	for _, row := range s.Rows {
		if len(row.Cells) > 1 {
			w.edge = min(w.edge, int(row.Cells[0].Column))
		}
	}
	for i, a := range s.Asides {
		w.notes[[2]int{a.Row, a.Column}] = append(w.notes[[2]int{a.Row, a.Column}], i)
	}
	// A workbook that was made from a CSV file has that file's name on its sheet, and with no panel the name is the evaluator's.
	name := w.tag(s.Name, s.Part("its name"))
	if name.numbers = nil; s.Name != "" && (s.Name != f.stem || len(f.Panel) > 0 || name.recasts()) {
		w.title(name)
	}
	if name.isNamed() && !f.isRoll(name.label) {
		name.role, w.sections = "", column{name}
	}
	for i := range s.Rows {
		switch row := &s.Rows[i]; {
		case w.pairs(row):
		case w.isLine(row):
			w.line(row)
		case w.isHeader(row):
			w.header = append(w.header, row)
		default:
			w.head()
			w.row(row)
		}
	}
	w.head()
	for i, a := range s.Asides {
		if !w.attached[i] && (!a.Margin || !f.isDetail(f.read(a.Text), label{})) {
			f.ask(a.Text, a.At)
		}
	}
}

func (w *walk) tag(text string, at offer.Place) *tag { return &tag{label: w.read(text), at: at} }

func (w *walk) tagAt(row *grid.Row, c grid.Cell) *tag {
	t := w.tag(c.Text, w.sheet.Place(row, int(c.Column)))
	if c.Struck {
		w.ask("Struck out: "+c.Text, t.at)
	}
	return t
}

// pairs takes a row such as "Evaluator: | Ann | Date: | 3 March", and reports whether it is one.
func (w *walk) pairs(row *grid.Row) bool {
	cells := row.Cells
	if key, value, ok := strings.Cut(cells[0].Text, ": "); ok && len(cells) == 1 {
		cells = []grid.Cell{{Text: key + ":", Column: cells[0].Column}, {Text: value, Column: cells[0].Column}}
	}
	if len(cells)%2 != 0 {
		return false
	}
	for pair := range slices.Chunk(cells, 2) {
		if !w.isPair(pair[0].Text, w.read(pair[1].Text)) {
			return false
		}
	}
	for pair := range slices.Chunk(cells, 2) {
		key, value := w.read(pair[0].Text), w.tagAt(row, pair[1])
		a, lists := key.listed()
		switch {
		case lists:
			w.name(value, a)
			w.section(value)
		case key.role == reference && notation.FoldName(value.text) != notation.FoldName(w.CaseID):
			w.ask("This sheet is for "+notation.Quote(value.text)+", and the case is "+notation.Quote(w.CaseID)+".", value.at)
		case key.role == heading && !w.isDetail(value.label, key) && notation.FoldName(value.text) != notation.FoldName(w.Description):
			w.ask(value.text, value.at)
		}
	}
	return true
}

// isPair tells "Evaluator | Ann" from the headings "Bidder | Ann" and "Bidder | Score".
func (w *walk) isPair(text string, value label) bool {
	key := w.read(text)
	a, lists := key.listed()
	_, heads := value.listed()
	switch {
	case !key.isKnown() || key.isNamed() || heads:
		return false
	case !lists:
		return (key.role == heading || key.role == reference) && (!value.isKnown() || value.role == heading || value.recasts() || !value.isNamed() && value.role == "")
	}
	return value.names[a] != "" || !value.isNamed() && value.role == "" && (a == evaluator || strings.HasSuffix(text, ":"))
}

// name records that a tag stands where a name on an axis belongs, whether or not it is one.
func (w *walk) name(t *tag, a axis) {
	switch {
	case t.names[a] != "":
		w.checkWords(t)
	case t.isKnown() && t.role != "" && t.role != mark || notation.NoBid(t.text):
	default:
		t.names[a], t.used, t.role = w.stranger(t, a), true, ""
	}
}

func (w *walk) section(t *tag) {
	// A section that names nothing new has ended.
	kept := column{t}
	for _, earlier := range w.sections {
		if known := kept.names(); known.or(earlier.names) != known {
			kept = append(kept, earlier)
		}
	}
	w.sections, w.carried = kept, nil
	if t.role != agreed && t.role != total && t.role != price || !t.isKnown() {
		t.role = ""
	}
}

// isLine reports whether a row is words that stand alone: one cell that heads no column, or several that name nothing before any table.
func (w *walk) isLine(row *grid.Row) bool {
	if len(row.Cells) > 1 {
		return w.columns == nil && w.header == nil && !slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
			l := w.read(c.Text)
			return l.isNamed() || l.isKnown() && l.role != heading
		})
	}
	c := row.Cells[0]
	if w.columns != nil && w.header == nil && int(c.Column) >= w.first {
		return false
	}
	next := &grid.Row{Cells: row.Cells}
	if i, found := slices.BinarySearchFunc(w.sheet.Rows, row.Number+1, func(r grid.Row, n int) int { return r.Number - n }); found {
		next = &w.sheet.Rows[i]
	}
	// Under "Bidder", a cell that the next row leaves blank is that row's bidder, whether or not the case knows it.
	if _, lists := w.columns[int(c.Column)].listed(); lists && w.header == nil && next.Cells[0].Column > c.Column && cell.HasFigure(next) && w.read(c.Text).isStrange() {
		return false
	}
	// A cell that is set in from the next row heads some of its columns.
	return int(c.Column) <= w.edge || w.header == nil && next.Cells[0].Column >= c.Column
}

func (w *walk) line(row *grid.Row) {
	w.head()
	t := w.tag(cell.Text(row.Cells), w.sheet.Place(row, int(row.Cells[0].Column)))
	if t.lists[evaluator] && t.isStrange() && len(t.unknown) == 0 {
		w.name(t, evaluator)
	}
	w.checkScale(t, "")
	roll := w.isRoll(t.label)
	if w.title(t); row.Cells[0].Struck || roll && w.columns != nil {
		w.ask(t.text, t.at)
	}
	// Words that only mention a name do not take the place of a label that gave one.
	if known := w.sections.names(); t.isKnown() || t.isNamed() && !roll && !plaintext.IsSentence(t.text) && known.or(t.names) != known {
		w.section(t)
	}
	t.used, t.numbers, t.outOf = true, nil, ""
}

// isHeader reports whether a row has headings where a table has its values.
func (w *walk) isHeader(row *grid.Row) bool {
	if w.header != nil && w.isUnderHeader(row) {
		return false
	}
	if w.header == nil && w.columns != nil && int(row.Cells[0].Column) < w.first && w.read(row.Cells[0].Text).role == comment {
		return false
	}
	heads := w.columns == nil || w.header != nil
	for _, c := range row.Cells {
		l, over := w.read(c.Text), w.columns[int(c.Column)]
		_, lists := l.listed()
		switch {
		case c.Kind != grid.Text && !l.isNamed() || notation.IsNumber(c.Text) && !l.isNamed():
			return false
		case notation.IsNumber(c.Text): // a name that is a number is a heading only beside another
		case over.role() == comment && l.role != comment:
		case lists, int(c.Column) >= w.first && l.isKnown(), len(over) > 0 && over[0].text == c.Text:
			heads = true
		}
	}
	return heads
}

// isUnderHeader reports whether a row with no figure is the first of a table, since it has a name under a heading such as "Bidder".
func (w *walk) isUnderHeader(row *grid.Row) bool {
	last := w.header[len(w.header)-1]
	return slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
		a, lists := w.read(last.Cell(int(c.Column)).Text).listed()
		return lists && c.Column == row.Cells[0].Column && c.Column <= last.Cells[0].Column+1 && w.read(c.Text).names[a] != "" && !w.headsEvaluators(row)
	})
}

func (w *walk) headsEvaluators(row *grid.Row) bool {
	return len(row.Cells) > 1 && w.read(row.Cells[0].Text).names[evaluator] != "" && w.read(row.Cells[1].Text).names[evaluator] != ""
}

// head turns the waiting rows of headings into columns. An upper heading reaches right as far as the next one.
func (w *walk) head() {
	if w.header == nil {
		return
	}
	w.columns, w.first, w.carried = map[int]column{}, math.MaxInt, nil
	width := 0
	for _, row := range w.header {
		width = max(width, int(row.Cells[len(row.Cells)-1].Column))
	}
	for i, row := range slices.Backward(w.header) {
		for j, c := range row.Cells {
			t, last := w.tagAt(row, c), int(c.Column+c.Across)
			if c.Across == 0 && i < len(w.header)-1 && (t.isNamed() || t.isStrange()) {
				if last = width; j+1 < len(row.Cells) {
					last = int(row.Cells[j+1].Column) - 1
				}
			}
			for n := int(c.Column); n <= min(last, width); n++ {
				w.columns[n] = append(w.columns[n], t)
			}
			w.headings = append(w.headings, t)
		}
	}
	w.header = nil
	w.findValues()
}

// findValues sets first. The corner of a table heads its labels, so a name there is about the whole table.
func (w *walk) findValues() {
	numbers := slices.Sorted(maps.Keys(w.columns))
	listsLater := slices.ContainsFunc(numbers, func(n int) bool { _, ok := w.columns[n].listed(); return ok && n > w.edge+1 })
	if corner := w.columns[w.edge]; !listsLater && (corner.names() != names{} || corner.role() == mark) {
		for _, t := range corner {
			w.section(t)
		}
		w.columns[w.edge] = nil
	}
	lists := false
	for _, n := range numbers {
		over := w.columns[n]
		if _, ok := over.listed(); ok && len(over) > 0 {
			lists, w.first = true, math.MaxInt
		} else if n > w.edge && len(over) > 0 && over.role() != heading && (lists || over.holdsValues() || n > w.edge+1) {
			w.first = min(w.first, n)
		}
	}
	if w.first == math.MaxInt {
		w.first = w.edge + 1
	}
	w.ownComments(numbers)
}

// ownComments gives each of several columns of comments the names of the marks on its left. A single one is the whole row's.
func (w *walk) ownComments(numbers []int) {
	comments := slices.DeleteFunc(slices.Clone(numbers), func(n int) bool { return w.columns[n].role() != comment })
	for _, n := range comments {
		if left := w.columns[n-1]; len(comments) > 1 && len(left) > 0 && w.columns[n].names() == (names{}) && (left.role() == "" || left.role() == mark) {
			w.columns[n] = slices.Concat(w.columns[n], left)
		}
	}
}

// row parts a table's row into labels and entries.
func (w *walk) row(row *grid.Row) {
	var beside column
	var values []grid.Cell
	own := map[int]*tag{}
	for _, c := range row.Cells {
		n := int(c.Column)
		a, lists := w.columns[n].listed()
		isFigure := c.Kind != grid.Text || notation.IsNumber(c.Text)
		switch {
		case lists && (n < w.first || !isFigure):
			own[n] = w.tagAt(row, c)
			w.name(own[n], a)
		case w.columns[n].role() == heading && (isFigure || w.isRepeated(c.Text)):
		case !isFigure && (n < w.first || w.columns == nil) && !w.columns[n].holdsValues():
			own[n] = w.tagAt(row, c)
		default:
			values = append(values, c)
		}
	}
	w.carry(own)
	for _, n := range slices.Backward(slices.Sorted(maps.Keys(own))) {
		beside = append(beside, own[n])
		w.headings = append(w.headings, own[n])
	}
	for _, c := range values {
		e := entry{Cell: c, at: w.sheet.Place(row, int(c.Column)), above: w.columns[int(c.Column)], beside: beside, over: w.sections, titles: w.titles}
		e.hidden = w.sheet.Hidden || row.Hidden || w.sheet.Hides(int(c.Column))
		for _, i := range w.notes[[2]int{row.Number, int(c.Column)}] {
			if a := w.sheet.Asides[i]; !a.Unread && cmp.Or(e.above.role(), mark) == mark {
				e.notes, w.attached[i] = append(e.notes, a.Text), true
			}
		}
		w.entries = append(w.entries, e)
	}
}

// carry repeats the names above for the blank cells to the left of a row's own labels.
func (w *walk) carry(own map[int]*tag) {
	if len(own) == 0 {
		return
	}
	leftmost := slices.Min(slices.Collect(maps.Keys(own)))
	for n, t := range w.carried {
		if n < leftmost && (t.isNamed() || t.isStrange()) {
			own[n] = t
		}
	}
	w.carried = own
}
