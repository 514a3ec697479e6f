package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"math/big"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

const nothing = "–"

var words = map[string]string{
	string(award.Recommended): "Recommended", string(award.NeedsReview): "Needs review", string(award.NoAward): "No eligible bid",
	string(award.TechnicalRanked): "Prices sealed", string(award.Invalid): "Invalid", string(award.Failed): "Failed",
	string(run.Accepts): "Accepted", string(run.Settles): "Settled", string(run.Overrides): "Overridden",
	string(index.Outranked): "Outranked", string(index.NotChosen): "Not chosen", string(index.NotAllocated): "First for a lot that went to another",
}

func label(v any) string {
	name := fmt.Sprint(v)
	return cmp.Or(words[name], award.Code(name).Info().Label)
}

func formats() template.FuncMap {
	return template.FuncMap{
		"add":         func(a, b int) int { return a + b },
		"bidder":      bidder,
		"count":       func(n int) string { return money.FromInt(int64(n)).Grouped() },
		"day":         day,
		"decisions":   api.DecisionKinds,
		"firmURL":     firmURL,
		"fileURL":     fileURL,
		"flags":       api.Flags,
		"isTrue":      func(b *bool) bool { return b != nil && *b },
		"join":        strings.Join,
		"label":       label,
		"lots":        index.Lots,
		"mean":        mean,
		"percent":     percent,
		"plain":       notation.Plain,
		"purchaseURL": purchaseURL,
		"reasons":     reasons,
		"runURL":      runURL,
		"sentence":    sentence,
		"share":       func(part, whole int) string { return percent(money.FromInt(int64(part)), money.FromInt(int64(whole))) },
		"statuses":    api.Statuses,
		"when":        func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04") },
	}
}

// sentence gives a message or an error a capital and a full stop. A file's name at the start keeps its case.
func sentence(message any) string {
	s := notation.Plain(fmt.Sprint(message))
	if !strings.HasSuffix(s, ".") && !strings.HasSuffix(s, "?") {
		s += "."
	}
	if word, _, _ := strings.Cut(s, " "); strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return s
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

func bidder(s *run.Summary, id string) string {
	if i := slices.IndexFunc(s.Suppliers, func(b award.Standing) bool { return b.ID == id }); i >= 0 {
		return cmp.Or(s.Suppliers[i].Name, id)
	}
	return id
}

func percent(part, whole money.Decimal) string {
	if whole.Sign() == 0 {
		return nothing
	}
	return money.Round(new(big.Rat).Quo(part.Mul(money.FromInt(100)).Rat(), whole.Rat()), 1).Trim().String() + "%"
}

func mean(milliseconds, runs int) string {
	if runs == 0 {
		return nothing
	}
	d := time.Duration(milliseconds/runs) * time.Millisecond
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func runURL(r *index.Run) string { return path.Join("/runs", string(r.Tenant), string(r.ID)) }

func fileURL(r *index.Run, name string) string {
	return (&url.URL{Path: path.Join(apiRoot, "tenants", string(r.Tenant), "runs", string(r.ID), "files", name)}).EscapedPath()
}

// reasons puts the commonest first.
func reasons(lost map[award.Code]int) []award.Code {
	return slices.SortedFunc(maps.Keys(lost), func(a, b award.Code) int { return cmp.Or(lost[b]-lost[a], cmp.Compare(a, b)) })
}
