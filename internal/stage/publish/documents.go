package publish

import (
	"encoding/json"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// documents are a run's files. The same Run must give the same bytes, so that Publish can be repeated.
var documents = []struct {
	name   string
	render func(*report.Run) ([]byte, error)
}{
	{run.MemoFile, func(r *report.Run) ([]byte, error) {
		return []byte(memo.Markdown(r.Comparison, r.Analysis, r.Caveats()...)), nil
	}},
	{run.ReportFile, report.HTML},
	{run.WorkbookFile, report.Workbook},
	{run.ComparisonFile, func(r *report.Run) ([]byte, error) { return indented(r.Comparison) }},
	{run.EvidenceFile, func(r *report.Run) ([]byte, error) { return indented(r.Evidence) }},
	{run.FactsFile, func(r *report.Run) ([]byte, error) { return line(run.Facts{Schema: run.FactsSchema, Facts: *r.Facts}) }},
	{run.AdmissionFile, func(r *report.Run) ([]byte, error) { return line(r.Admission) }},
	{run.SummaryFile, func(r *report.Run) ([]byte, error) { return line(r.Summary) }},
}

func indented(v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}

func line(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	return append(data, '\n'), err
}
