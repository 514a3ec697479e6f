package reading

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Column is one lane of a table.
type Column struct {
	At      Span   `json:"at"`
	Heading string `json:"heading,omitempty"`
	// Role is empty where the column is not understood. It is then asked about if it sets a bid apart.
	Role Role `json:"role,omitempty"`
	// Bidder is set where the column belongs to one bidder.
	Bidder string `json:"bidder,omitempty"`
	// Term names the term of a column whose role is term, where its heading does not.
	Term string `json:"term,omitempty"`
}

// AnyBidder stands, in a profile, for the name in the heading of each bidder's column.
const AnyBidder = "*"

// Anonymous returns the column as a profile keeps it. One that its bidder's name heads keeps the rest of its heading, and AnyBidder.
func (c Column) Anonymous() Column {
	heading, name := strings.ToLower(c.Heading), strings.ToLower(c.Bidder)
	switch c.Bidder = ""; {
	case name == "" || heading == "":
	case strings.Contains(heading, name):
		c.Heading, c.Bidder = strings.Trim(strings.Replace(heading, name, "", 1), " :,-–()"), AnyBidder
	case strings.Contains(name, heading):
		c.Heading, c.Bidder = "", AnyBidder
	}
	return c
}

func (c Column) describe() string {
	what := strings.ReplaceAll(cmp.Or(c.Term, string(c.Role), "compared between the bids"), "_", " ")
	if c.Role == Term && c.Term == "" {
		what = "a term"
	}
	if c.Bidder != "" {
		what += " of " + c.Bidder
	}
	if c.Heading == "" {
		return fmt.Sprintf("%s: %s", c.At, what)
	}
	return fmt.Sprintf("%s %q: %s", c.At, c.Heading, what)
}

// A Role is what a column holds.
type Role string

// The roles.
const (
	Case         Role = "case"
	Title        Role = "title"
	Supplier     Role = "supplier"
	Status       Role = "status"
	Responsive   Role = "responsive"
	Remarks      Role = "remarks"
	Currency     Role = "currency"
	Estimate     Role = "estimate"
	Item         Role = "item"
	PartNumber   Role = "part_number"
	Description  Role = "description"
	Quantity     Role = "quantity"
	Unit         Role = "unit"
	Lot          Role = "lot"
	Alternate    Role = "alternate"
	Schedule     Role = "schedule"
	Section      Role = "section"
	Per          Role = "per"
	FromQuantity Role = "from_quantity"
	UnitPrice    Role = "unit_price"
	Discount     Role = "line_discount"
	Amount       Role = "amount"
	// Price is that of a whole bid, and RevisedPrice replaces it where it is filled in.
	Price        Role = "price"
	RevisedPrice Role = "revised_price"
	Term         Role = "term"
	// Ignore is for a column that only identifies, or that the figures explain.
	Ignore Role = "ignore"
)

// Roles lists every role.
var Roles = []Role{
	Case, Title, Supplier, Status, Responsive, Remarks, Currency, Estimate, Item, PartNumber, Description, Quantity, Unit, Lot,
	Alternate, Schedule, Section, Per, FromQuantity, UnitPrice, Discount, Amount, Price, RevisedPrice, Term, Ignore,
}

// IsMoney reports whether a column holds prices.
func (r Role) IsMoney() bool { return r == UnitPrice || r == Amount || r == Price || r == RevisedPrice }

// A Span is a stretch across a sheet, with both ends included. In JSON it is a column's letters, such as "E",
// or two positions across a printed page, such as "420-457".
type Span struct{ Left, Right int }

// Overlap is zero or less for spans that are apart.
func (s Span) Overlap(t Span) int { return min(s.Right, t.Right) - max(s.Left, t.Left) + 1 }

// Union returns the least span that holds both.
func (s Span) Union(t Span) Span { return Span{min(s.Left, t.Left), max(s.Right, t.Right)} }

const alphabet = 26

func (s Span) String() string {
	if s.Left != s.Right {
		return fmt.Sprintf("%d-%d", s.Left, s.Right)
	}
	name := ""
	for n := s.Left + 1; n > 0; n = (n - 1) / alphabet {
		name = string(rune('A'+(n-1)%alphabet)) + name
	}
	return name
}

// MarshalText implements encoding.TextMarshaler.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Span) UnmarshalText(data []byte) error {
	text := strings.ToUpper(string(data))
	from, to, _ := strings.Cut(text, "-")
	left, errLeft := strconv.Atoi(from)
	right, errRight := strconv.Atoi(to)
	if errLeft == nil && errRight == nil && left <= right {
		*s = Span{left, right}
		return nil
	}
	if text == "" || len(text) > 4 || strings.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		return fmt.Errorf("%q is no column; write its letters, such as \"E\", or its stretch of the page, such as \"420-457\"", data)
	}
	n := 0
	for _, r := range text {
		n = n*alphabet + int(r-'A') + 1
	}
	*s = Span{n - 1, n - 1}
	return nil
}

// RoleNamed returns the role of that name, or "" for any other name, such as a term's.
func RoleNamed(name string) Role {
	if role := Role(name); role != Term && slices.Contains(Roles, role) {
		return role
	}
	return ""
}
