package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
)

// A Supplier totals one firm's bids, over all time.
type Supplier struct {
	Name string `json:"name"`
	Bids int    `json:"bids"`
	Wins int    `json:"wins"`
	// Open bids have neither won nor lost, since their run waits for a person.
	Open int `json:"open,omitempty"`
	// Lost counts each reason. One bid may have several.
	Lost map[award.Code]int `json:"lost"`
}

func (b Bid) tally() *Supplier {
	s := &Supplier{Bids: 1, Wins: one(b.Won), Open: one(!b.Won && len(b.Lost) == 0), Lost: map[award.Code]int{}}
	for _, code := range b.Lost {
		s.Lost[code] = 1
	}
	return s
}

// add adds other, or with a sign of -1 takes it out again.
func (s *Supplier) add(other *Supplier, sign int) {
	if s.Lost == nil {
		s.Lost = map[award.Code]int{}
	}
	s.Bids, s.Wins, s.Open = s.Bids+sign*other.Bids, s.Wins+sign*other.Wins, s.Open+sign*other.Open
	for code, n := range other.Lost {
		if s.Lost[code] += sign * n; s.Lost[code] == 0 {
			delete(s.Lost, code)
		}
	}
}

func (d *database) supplier(at entry) *Supplier {
	return first[Supplier](d, `SELECT body FROM suppliers WHERE per = ? AND key = ?`, at.per, at.key)
}

// Supplier returns the firm that goes by a whole name, or nil.
func (s Shelf) Supplier(name string, per Unit) *Supplier {
	return s.total(per, func(b *Book) string { return supplierKey(b.declared.firm(name)) })
}

func (s Shelf) total(per Unit, key func(*Book) string) (total *Supplier) {
	for b := range s.locked {
		if own := b.db.supplier(entry{cmp.Or(per, PerRun), key(b)}); own != nil && total != nil {
			total.add(own, +1)
		} else if own != nil {
			total = own
		}
	}
	return total
}

// A search reads fewer firms than fewFirms by their keys. More are soon met in the order of the ranking.
const (
	fewFirms = 100
	named    = `SELECT key, wins, bids FROM suppliers WHERE per = ?1 AND key IN (SELECT value FROM json_each(?2))`
	ranked   = `SELECT key, wins, bids FROM suppliers WHERE per = ?1 AND (instr(key, ?4) OR key IN (SELECT value FROM json_each(?2)))
		ORDER BY wins DESC, bids DESC, key LIMIT ?3`
)

// endingLength is how many characters are kept of each of a key's endings.
const endingLength = 24

// learnFirm keeps every ending of a key, so that any part of it is the start of one. Trigrams would be slow, since names share most of theirs.
func (d *database) learnFirm(key string) {
	for _, id := range d.texts(`INSERT OR IGNORE INTO firms (key) VALUES (?) RETURNING id`, key) {
		for i := range key {
			d.do(`INSERT OR IGNORE INTO endings VALUES (substr(?, 1, ?), ?)`, key[i:], endingLength, id)
		}
	}
}

// firms returns keys that any firm has had, which hold a part.
func (d *database) firms(part string, limit int) []string {
	return d.texts(`SELECT DISTINCT key FROM endings CROSS JOIN firms ON id = firm
		WHERE ending BETWEEN substr(?1, 1, ?2) AND substr(?1, 1, ?2) || char(0x10FFFF) AND instr(key, ?1) LIMIT ?3`, part, endingLength, limit)
}

// Suppliers returns a page of the firms with text in one of their names, most wins first, and whether more follow.
func (s Shelf) Suppliers(text string, per Unit, offset, limit int) (page []*Supplier, more bool) {
	type score struct{ wins, bids int }
	scores, part, most := map[string]score{}, supplierKey(text), -1
	if len(s) == 1 { // the order of several books is known only from all of their rows
		most = offset + limit + 1
	}
	for b := range s.locked {
		joined := []string{}
		for spelling, d := range b.declared.joins {
			if strings.Contains(spelling, part) {
				joined = append(joined, supplierKey(b.declared.firm(d.SameAs)))
			}
		}
		rows := b.db.rows(ranked, cmp.Or(per, PerRun), &joined, most, part)
		if few := b.db.firms(part, fewFirms); part != "" && len(few) < fewFirms {
			rows = b.db.rows(named, cmp.Or(per, PerRun), new(append(joined, few...)))
		}
		for row := range rows {
			key := row.ColumnText(0)
			scores[key] = score{scores[key].wins + row.ColumnInt(1), scores[key].bids + row.ColumnInt(2)}
		}
	}
	keys := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(scores[b].wins-scores[a].wins, scores[b].bids-scores[a].bids, cmp.Compare(a, b))
	})
	keys, page = keys[min(offset, len(keys)):], []*Supplier{}
	for _, key := range keys[:min(limit, len(keys))] {
		if firm := s.total(per, func(*Book) string { return key }); firm != nil {
			page = append(page, firm)
		}
	}
	return page, len(keys) > limit
}

// BidsOf returns a firm's bids in a run: one, unless two of its spellings bid.
func (r *Run) BidsOf(firm string) []Bid {
	key := supplierKey(firm)
	return slices.DeleteFunc(slices.Clone(r.Bids), func(b Bid) bool { return b.firm() != key && supplierKey(b.Name) != key })
}
