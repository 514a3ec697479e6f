// Package run holds the documents that the stages hand on and publish, and the keys they are kept under.
package run

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// AdmissionSchema names the format of an Admission.
const AdmissionSchema = "bidproof/admission/1"

// An Admission is what the admit stage accepted: one case, or one tabulation of any number of cases.
// Later stages trust it, and hold the worker's claims against it.
type Admission struct {
	Schema string `json:"schema"`
	Origin
	// Case is the buyer's. For a bare tabulation it has the default method, and the file's name as its id.
	Case tender.Case `json:"case"`
	// Inputs are the case file, if there is one, then each source and score sheet, and then each reading and technical proposal.
	Inputs   []Input  `json:"inputs"`
	Unlisted []string `json:"unlisted,omitempty"`
	Options  Options  `json:"options,omitzero"`
	// Replaces is set where a person chose the run that this one replaces.
	Replaces *Link `json:"replaces,omitempty"`
	// Amendment is set where the run is an earlier one, made again with more answers.
	Amendment *Amendment `json:"amendment,omitempty"`
	// Sealed are the price files that this run must not read. It holds only their names and digests.
	Sealed []Input `json:"sealed,omitempty"`
	// Opening is set where the run opens another's prices.
	Opening *Opening `json:"opening,omitempty"`
	// OpenedBefore is a run of this purchase that showed prices before these were sealed.
	OpenedBefore ID `json:"opened_before,omitempty"`
	// Readings are those that the case names, by their source.
	Readings map[string]*reading.Reading `json:"readings,omitempty"`

	// Answers, Passed and Profiles are what people had said when the case was admitted.
	Answers  []tender.Answer   `json:"answers,omitempty"`
	Passed   []award.Passed    `json:"passed,omitempty"`
	Profiles []reading.Reading `json:"profiles,omitempty"`
}

// An Origin says who started a batch, when, and with which file.
type Origin struct {
	// Batch is also the run's id, unless the file is a tabulation that names its cases.
	Batch   ID        `json:"batch_id"`
	Tenant  Tenant    `json:"tenant"`
	Started time.Time `json:"started"`
	// File is the name of the case file or the tabulation.
	File string `json:"file"`
	// Label stands for the case's id until the case is read, such as its folder's name.
	Label string `json:"-"`
}

// Name returns what to call a case whose id is not known.
func (o Origin) Name() string { return cmp.Or(o.Label, Stem(o.File)) }

// Today returns the day on which the batch started.
func (o Origin) Today() offer.When { return offer.When(o.Started.Format(time.DateOnly)) }

// An Input is a file pinned by its content.
type Input struct {
	Name    string `json:"name"`
	SHA256  string `json:"sha256"`
	Size    int    `json:"size"`
	Version string `json:"version,omitempty"`
	// Refused is why a proposal was too large to take in. It has no digest, and counts as unreadable.
	Refused string `json:"refused,omitempty"`
	// Reading is set for a file that says how a source is read.
	Reading bool `json:"reading,omitempty"`
	// Scores is set for a score sheet, and Technical for a proposal that is kept but not read.
	Scores    bool `json:"scores,omitempty"`
	Technical bool `json:"technical,omitempty"`
}

// Options are the choices that are made beside the case.
type Options struct {
	Currency money.Currency `json:"currency,omitempty"`
	// Columns maps a column's role to its header.
	Columns map[string]string `json:"columns,omitempty"`
	// Reading is the tabulation's.
	Reading *reading.Reading `json:"reading,omitempty"`
	// Unread takes the place of the case's method.unread.
	Unread tender.Unread `json:"unread,omitempty"`
	// Replaces is the run that this one corrects.
	Replaces ID `json:"replaces,omitempty"`
	// Opens is the run whose prices this one opens. Its other options are then that run's.
	Opens ID `json:"opens,omitempty"`
}

// Bare reports whether a tabulation was given with no case file.
func (a *Admission) Bare() bool { return a.Case.File == "" }

// OnlyCase returns the id of the admitted case. It is empty for a bare tabulation, whose cases are not known until it is read.
func (a *Admission) OnlyCase() string {
	if a.Bare() {
		return ""
	}
	return a.Case.ID
}

// Sources returns the inputs that only a reader may parse.
func (a *Admission) Sources() []Input {
	if a.Bare() {
		return a.Inputs
	}
	end := len(a.Inputs)
	for end > 1 && (a.Inputs[end-1].Reading || a.Inputs[end-1].Technical) {
		end--
	}
	return a.Inputs[1:end]
}

// ReadingOf returns the reading that a person gave for a source, or nil.
func (a *Admission) ReadingOf(source string) *reading.Reading {
	// `bidproof read` has one source, which need not be a tabulation.
	if t := a.Case.Tabulation; a.Readings[source] == nil && (a.Bare() || t != nil && t.Name == source) {
		return a.Options.Reading
	}
	return a.Readings[source]
}

// CaseFor returns the case and the run id for the contract that a tabulation calls caseID.
// An empty caseID, or a case file, gives the admitted case itself.
func (a *Admission) CaseFor(caseID string) (tender.Case, ID) {
	c := a.Case
	if caseID == "" || !a.Bare() {
		return c, a.Batch
	}
	c.ID = caseID
	return c, DeriveID(string(a.Batch), caseID)
}

// Facts returns what a comparison rests on, before any source is read, and the id of its run.
func (a *Admission) Facts(caseID string) (*award.Facts, ID) {
	c, id := a.CaseFor(caseID)
	return &award.Facts{Case: c, Currency: a.Options.Currency, Unlisted: a.Unlisted, Answers: a.Answers, Passed: a.Passed, Seals: a.seals()}, id
}

// Stem returns the case id that a file's name gives.
func Stem(file string) string {
	base := strings.ToValidUTF8(path.Base(file), "\uFFFD")
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
}
