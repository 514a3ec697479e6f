package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/jsonstream"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// documents returns a run's files. The same Run must give the same bytes, so that Publish can be repeated.
// The JSON of a large run outweighs all else in memory, so it is written anew each time that it is needed.
func documents(r *report.Run) ([]store.File, error) {
	page, errPage := report.HTML(r)
	workbook, errWorkbook := report.Workbook(r)
	encoded := func(name string, encode func(io.Writer, any) error, v any) store.File {
		return store.File{Name: name, Render: func(w io.Writer) error { return encode(w, v) }}
	}
	return []store.File{
		{Name: run.MemoFile, Data: []byte(memo.Markdown(r.Comparison, r.Analysis, r.Caveats()...))},
		{Name: run.ReportFile, Data: page},
		{Name: run.WorkbookFile, Render: workbook.Render},
		encoded(run.ComparisonFile, jsonstream.Indented, r.Comparison),
		encoded(run.EvidenceFile, jsonstream.Indented, r.Evidence),
		encoded(run.FactsFile, jsonstream.Line, run.Facts{Schema: run.FactsSchema, Facts: *r.Facts}),
		encoded(run.AdmissionFile, jsonstream.Line, r.Admission),
		encoded(run.SummaryFile, jsonstream.Line, r.Summary),
	}, errors.Join(errPage, errWorkbook)
}

// subject returns what is signed of a document that holds no key.
func (p Publisher) subject(f store.File) (attest.Subject, error) {
	sum, content := sha256.New(), f.Open()
	defer content.Close()
	checks := io.Writer(sum)
	if p.Secrets != nil {
		checks = io.MultiWriter(sum, p.Secrets.Scanning("it"))
	}
	_, err := io.Copy(checks, content)
	return attest.Subject{Name: f.Name, Digest: attest.Digest{SHA256: hex.EncodeToString(sum.Sum(nil))}}, err
}

func indented(v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}

func line(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	return append(data, '\n'), err
}
