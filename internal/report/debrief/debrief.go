// Package debrief writes the papers of an award: a letter to each supplier that lost, one to each that won, and a public notice.
// Of rivals they give only the winners' names and totals, and they give no budget.
//
// debrief.go has what they share, letter.go, section.go and failure.go a loser's letter, and winner.go the other two.
// screen.go says which of people's texts may go in, and save.go writes the files.
package debrief

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/report/word"
)

// A Format is also the extension of a letter's file.
type Format string

// The formats.
const (
	Markdown Format = "md"
	Word     Format = "docx"
)

// ParseFormat gives run.InvalidInput for any other name.
func ParseFormat(name string) (Format, error) {
	if f := Format(name); f == Markdown || f == Word {
		return f, nil
	} else if name == "markdown" {
		return Markdown, nil
	}
	return "", run.Errorf(run.InvalidInput, "%.40q is not a format of letters; give md or docx", name)
}

// ParseDate reads the day that letters bear. An empty text is today.
func ParseDate(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, cmp.Or(text, time.Now().Format(time.DateOnly)))
	if err != nil {
		return day, run.Errorf(run.InvalidInput, "%.40q is not a date; write it like 2026-03-31", text)
	}
	return day, nil
}

// How the name of each kind of letter starts.
const (
	toLoser  = "letter"
	toWinner = "winner"
	toPublic = "public-notice"
)

// A Letter is for one supplier, or is the notice.
type Letter struct {
	// LeftOut is what the record says of this supplier that may also speak of others. It is for the buyer alone.
	LeftOut []string

	name string
	page word.Letter
}

// File returns a name that is safe on any system, and unique among a run's letters.
func (l Letter) File(f Format) string { return l.name + "." + string(f) }

// In returns the letter's file.
func (l Letter) In(f Format) ([]byte, error) {
	if f == Word {
		return l.page.Bytes()
	}
	blocks := l.page.Blocks
	if len(l.page.Sender) > 0 {
		blocks = append([]prose.Block{lines(l.page.Sender...)}, blocks...)
	}
	return []byte(prose.Markdown(blocks)), nil
}

// Letters returns the losers' letters, the winners', and the notice. The time for a challenge runs from date.
func Letters(s *run.Settled, from buyer.Details, date time.Time) []Letter {
	c := s.Comparison
	w := &writer{Settled: s, c: c, from: from, date: date, entries: map[string][]entry{}, won: map[string][]*award.Bid{}, orders: map[string]*order.Order{}}
	lots := run.Lots(c)
	for i := range lots {
		w.enter(&lots[i], s.Awards[lots[i].ID])
	}
	orders, _ := order.Of(s) // where a winner's price is not known, the letters give no totals
	for _, o := range orders {
		w.orders[o.Bid.ID] = o
	}
	var losers, winners []Letter
	taken, figures := map[string]bool{}, figuresOf(c)
	write := func(name string, to *award.Bid, text func(*draft) []prose.Block) Letter {
		d := &draft{writer: w, to: to, screen: newScreen(c.Suppliers, figures, to)}
		page := w.page(text(d))
		return Letter{d.leftOut, name, page}
	}
	for i := range c.Suppliers {
		b := &c.Suppliers[i]
		if entries := w.entries[b.ID]; len(entries) == 0 || len(w.won[b.ID]) < len(entries) {
			losers = append(losers, write(fileName(toLoser, b.ID, taken), b, (*draft).toLoser))
		}
		if len(w.won[b.ID]) > 0 {
			winners = append(winners, write(fileName(toWinner, b.ID, taken), b, (*draft).toWinner))
		}
	}
	return append(append(losers, winners...), write(toPublic, w.public(), (*draft).notice))
}

// An entry is one bid in one lot, or in the whole award.
type entry struct {
	lot *award.Lot
	// winner is nil where the lot was not awarded.
	bid, winner *award.Bid
}

type writer struct {
	*run.Settled
	c    *award.Comparison
	from buyer.Details
	date time.Time
	// entries, won and orders are by supplier.
	entries map[string][]entry
	won     map[string][]*award.Bid
	orders  map[string]*order.Order
}

func (w *writer) enter(lot *award.Lot, awardedTo string) {
	winner := lot.Bid(awardedTo)
	if winner != nil {
		w.won[awardedTo] = append(w.won[awardedTo], winner)
	}
	for i := range lot.Suppliers {
		b := &lot.Suppliers[i]
		w.entries[b.ID] = append(w.entries[b.ID], entry{lot, b, winner})
	}
}

// page takes the size of paper from the currency.
func (w *writer) page(blocks []prose.Block) word.Letter {
	page := word.Letter{Paper: word.A4, Sender: buyer.Lines(w.from.Name + "\n" + w.from.Address), Blocks: blocks, Footer: "Reference " + string(w.Summary.RunID)}
	if slices.Contains([]string{"USD", "CAD", "MXN"}, string(w.c.Currency)) {
		page.Paper = word.USLetter
	}
	return page
}

func day(t time.Time) string { return t.Format("2 January 2006") }

func (w *writer) lastDay() string { return day(w.date.AddDate(0, 0, w.from.ChallengeDays)) }

// challenge is a sentence to follow another, or empty where the buyer has set no time.
func (w *writer) challenge() string {
	if w.from.ChallengeDays == 0 {
		return ""
	}
	where := "to us"
	if w.from.Address != "" {
		where = "to the address above"
	}
	return fmt.Sprintf(" To challenge this decision, write %s by %s.", where, w.lastDay())
}

// A draft is one letter.
type draft struct {
	*writer
	to      *award.Bid
	screen  screen
	leftOut []string
}

func (d *draft) leaveOut(text string) {
	if !slices.Contains(d.leftOut, text) {
		d.leftOut = append(d.leftOut, text)
	}
}

// titled reports whether the letter may call the purchase by a text, which can come from a file's name or a table's title.
func (d *draft) titled(text string) bool {
	passes := d.screen.title(text)
	if !passes {
		d.leaveOut(text)
	}
	return passes
}

// purchase returns what the letter calls the purchase, and its description if that may be given.
func (d *draft) purchase() (name, description string) {
	if name = "the tender"; d.titled(d.c.CaseID) {
		name = prose.Clip(d.c.CaseID, memo.MaxName)
	}
	if d.c.Description != "" && d.titled(d.c.Description) {
		description = prose.Clip(d.c.Description, memo.MaxDescription)
	}
	return name, description
}

func (d *draft) opening(title, result string) []prose.Block {
	name, subject := d.purchase()
	if subject != "" {
		subject = " for “" + subject + "”"
	}
	if rounds := d.c.RoundsOf(d.to.ID); len(rounds) > 0 && !Withdrawn(d.to) {
		result += " We evaluated your last revised offer"
		if submitted := string(rounds[len(rounds)-1].Submitted); len(submitted) >= len(time.DateOnly) {
			if date, err := time.Parse(time.DateOnly, submitted[:len(time.DateOnly)]); err == nil {
				result += ", of " + day(date)
			}
		}
		result += "."
	}
	return []prose.Block{
		paragraph(day(d.date)), heading(1, title+name),
		paragraph("Dear " + memo.Name(d.to) + ","), paragraph("Thank you for your bid" + subject + ". " + result),
	}
}

func (w *writer) closing(last string) []prose.Block {
	signature := append([]string{"Yours faithfully,", "", "", ""}, buyer.Lines(w.from.Signatory+"\n"+w.from.Name)...)
	return []prose.Block{heading(2, "What happens next"), paragraph(last), lines(signature...)}
}

func paragraph(text string) prose.Block { return prose.Block{Line: prose.Plain(text)} }

func heading(level int, text string) prose.Block {
	return prose.Block{Kind: prose.Heading, Level: level, Line: prose.Plain(text)}
}

func item(text string) prose.Block {
	return prose.Block{Kind: prose.Item, Level: 1, Line: prose.Plain(text)}
}

func lines(texts ...string) prose.Block {
	block := prose.Block{Kind: prose.Lines}
	for _, text := range texts {
		block.Rows = append(block.Rows, []prose.Line{prose.Plain(text)})
	}
	return block
}

func row(cells ...string) (line []prose.Line) {
	for _, cell := range cells {
		line = append(line, prose.Plain(prose.Clip(cell, 200)))
	}
	return line
}
