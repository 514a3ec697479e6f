package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

const (
	maxName   = 2048
	maxReason = 10_000
	// None stands for the supplier of a lot that is left unawarded.
	None = "-"
)

// ErrUnverified is matched by the error of a decision or an answer on a run that does not verify.
var ErrUnverified = errors.New("the run does not verify")

// ErrOvertaken is matched by the error of a decision that would follow one which its author has not read.
var ErrOvertaken = errors.New("someone else has just decided, so this was not recorded; read that decision, and send yours again if it should follow")

// A Choice is what a person decides.
type Choice struct {
	// Awards holds one supplier's id, or LOT=ID for the lots of a split award. Lots that it
	// leaves out go as recommended, or as in the best allocation where they depend on each other.
	Awards  []string `json:"awards,omitempty"`
	NoAward bool     `json:"no_award,omitempty"`
	By      string   `json:"-"`
	Reason  string   `json:"reason"`
	// Seen, if set, is how many decisions the run had when its author read it.
	Seen *int `json:"seen,omitempty"`
}

// Decide verifies a run and appends a signed decision to it. The signer's key must be among the
// trusted ones if it signed an earlier decision. A choice that cannot be made gives run.InvalidInput.
func Decide(ctx context.Context, d Dir, trusted []attest.PublicKey, signer attest.Signer, c Choice) (*Decision, error) {
	if err := errors.Join(filled("the name of who decides", c.By, maxName), filled("the reason", c.Reason, maxReason)); err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	v, err := Verify(ctx, d, trusted)
	if err != nil {
		return nil, fmt.Errorf("nothing was decided, because %w:\n%w", ErrUnverified, err)
	}
	if err := d.Standing(ctx, &v.Summary); err != nil {
		return nil, err
	}
	if c.Seen != nil && *c.Seen != len(v.Decisions) {
		return nil, ErrOvertaken
	}
	awards, err := c.resolve(&v.Comparison)
	if err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	decision := run.Decision{
		RunID: v.Attested.RunID, Number: len(v.Decisions) + 1, Kind: kind(&v.Comparison, awards), Awards: awards,
		By: strings.TrimSpace(c.By), Reason: strings.TrimSpace(c.Reason), At: time.Now().UTC().Truncate(time.Second),
	}
	envelope, err := attest.Sign(signer, []attest.Subject{v.head}, decision)
	if err != nil {
		return nil, err
	}
	uncopied, err := d.record(ctx, decision, envelope, v.links)
	if err != nil {
		return nil, err
	}
	made := &Decision{Decision: decision, Digest: store.Digest(envelope)}
	if made.Warning = v.consequences(awards); uncopied != nil {
		made.Warning = strings.TrimSpace(made.Warning + " The decision stands, but the store could not take its copy, so its removal would not show; keep its digest, and see whether the disk is full.")
	}
	return made, nil
}

func filled(what, text string, limit int) error {
	if strings.TrimSpace(text) == "" || !utf8.ValidString(text) || utf8.RuneCountInString(text) > limit {
		return fmt.Errorf("give %s, as text of at most %d characters", what, limit)
	}
	return nil
}

func (c Choice) resolve(comparison *award.Comparison) (map[string]string, error) {
	if c.NoAward == (len(c.Awards) > 0) {
		return nil, errors.New("decide either an award or no award")
	}
	if c.NoAward {
		return map[string]string{}, nil
	}
	lots, awards, named := run.Lots(comparison), recommended(comparison), map[string]bool{}
	if comparison.Allocation != nil {
		awards = leaders(comparison)
	}
	for _, text := range c.Awards {
		lot, supplier, err := pick(lots, text)
		if err != nil {
			return nil, err
		}
		if named[lot] {
			return nil, fmt.Errorf("%q is a second award of the same thing; give one supplier for it", text)
		}
		if named[lot], awards[lot] = true, supplier; supplier == None {
			delete(awards, lot)
		}
	}
	if comparison.Sealed() && len(awards) > 0 {
		return nil, errors.New("the prices are still sealed, so there is nothing to award; open them first (`bidproof open`), and decide the run that this gives")
	}
	for _, lot := range lots {
		if lot.Status == award.NeedsReview && !named[lot.ID] && awards[lot.ID] == "" {
			return nil, fmt.Errorf("lot %s needs review too; add %[1]s=ID, or %[1]s=%s to leave it unawarded", lot.ID, None)
		}
	}
	return awards, nil
}

// pick reads one award. Ids may themselves hold "=", so it tries each lot rather than split the text.
func pick(lots []award.Lot, text string) (lot, supplier string, err error) {
	err = fmt.Errorf("%q names no lot; this award is split, so write LOT=ID, such as %s=ID", text, lots[0].ID)
	for _, l := range lots {
		id, ok := strings.CutPrefix(text, l.ID+"=")
		if !ok && len(lots) > 1 {
			continue
		}
		var ids []string
		for _, bid := range l.Suppliers {
			ids = append(ids, bid.ID)
		}
		if id == None || slices.Contains(ids, id) {
			return l.ID, id, nil
		}
		err = fmt.Errorf("%q made no bid there; the suppliers' ids are %s", id, strings.Join(ids, ", "))
	}
	return "", "", err
}

// kind is worked out rather than stated, so that nobody can call an override an acceptance.
func kind(c *award.Comparison, awards map[string]string) run.DecisionKind {
	if accepts(c, awards) {
		return run.Accepts
	}
	if c.Status != award.NeedsReview {
		return run.Overrides
	}
	if c.Allocation != nil && len(awards) > 0 {
		return jointKind(c, awards)
	}
	overBudget := slices.ContainsFunc(c.Review, func(f award.Finding) bool { return f.Code == award.AwardOverBudget })
	for _, lot := range run.Lots(c) {
		chosen, awarded := awards[lot.ID]
		if awarded && !comesFirst(lot.Outcome, chosen) || !awarded && lot.Winner != nil && !overBudget {
			return run.Overrides
		}
	}
	return run.Settles
}

func accepts(c *award.Comparison, awards map[string]string) bool {
	return isSettled(c) && maps.Equal(awards, recommended(c))
}

// comesFirst reports whether a supplier is a lot's leader, or is ranked first among the bids that are sure to be eligible.
// Any other wins only if an answer makes it so, which gives a new run to accept.
func comesFirst(lot award.Outcome, id string) bool {
	return deref(lot.Leader) == id || deref(lot.Bid(id).Rank) == 1
}

// Describe says in one sentence who decided what.
func (d Decision) Describe() string {
	var awards []string
	for _, lot := range slices.Sorted(maps.Keys(d.Awards)) {
		if lot == run.WholeAward {
			awards = append(awards, "to "+d.Awards[lot])
		} else {
			awards = append(awards, "lot "+lot+" to "+d.Awards[lot])
		}
	}
	what := "award " + strings.Join(awards, ", ")
	if len(awards) == 0 {
		what = "no award"
	}
	object := "the recommendation"
	if d.Kind == run.Settles {
		object = "the review"
	}
	return fmt.Sprintf("%s %s %s: %s", d.By, d.Kind, object, what)
}
