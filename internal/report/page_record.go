package report

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
)

func (p *page) inputs() {
	const maxInputs = maxBids + 1 // and the case
	p.section("inputs", "Inputs")
	p.table("", "Inputs")
	p.write(`<th>File</th><th class="n">Bytes</th><th>SHA-256</th>` + endHead)
	for _, in := range first(p.Admission.Inputs, maxInputs) {
		if in.Refused != "" {
			p.write(`<tr><th scope="row">§</th><td></td><td class="bad">Not taken in: §</td>`+endRow, in.Name, in.Refused)
		} else {
			p.write(`<tr><th scope="row">§§</th><td class="n">§</td><td><code>§</code></td>`+endRow, in.Name, when(in.Technical, "<small>for the evaluators; kept, and not read</small>"), in.Size, in.SHA256)
		}
	}
	p.write(endTable)
	p.leftOut(maxInputs, len(p.Admission.Inputs), "inputs", run.AdmissionFile)
}

// A subject is the checks of one thing.
type subject struct {
	name   string
	made   []evidence.Check
	others []evidence.NotApplicable
}

// subjects are in the catalogue's order. A check that it does not list comes last.
func subjects(e *run.Evidence) []*subject {
	var all []*subject
	byID := map[evidence.ID]*subject{}
	for _, spec := range append(evidence.Catalogue(), evidence.Spec{Subject: "Other"}) {
		i := slices.IndexFunc(all, func(s *subject) bool { return s.name == spec.Subject })
		if i < 0 {
			i, all = len(all), append(all, &subject{name: spec.Subject})
		}
		byID[spec.ID] = all[i]
	}
	for _, c := range e.Checks {
		s := cmp.Or(byID[c.ID], byID[""])
		s.made = append(s.made, c)
	}
	for _, n := range e.NotApplicable {
		s := cmp.Or(byID[n.ID], byID[""])
		s.others = append(s.others, n)
	}
	return slices.DeleteFunc(all, func(s *subject) bool { return len(s.made)+len(s.others) == 0 })
}

func passed(checks []evidence.Check) (n int) {
	for _, c := range checks {
		if c.Passed {
			n++
		}
	}
	return n
}

func (p *page) checks() {
	e := p.Evidence
	p.section("checks", "Checks")
	p.write(`<p class="aside">§ of the § checks that this run made passed. Another § do not apply to it and were not made. The full record is §.</p><div class="checks">`,
		passed(e.Checks), len(e.Checks), len(e.NotApplicable), run.EvidenceFile)
	for _, s := range subjects(e) {
		p.write("<details><summary>§<span>", s.name)
		if n := passed(s.made); n < len(s.made) {
			p.write(`<strong class="bad">§ failed</strong>`, len(s.made)-n)
		} else if n > 0 {
			p.write(`<span class="good">§ passed</span>`, n)
		}
		if len(s.others) > 0 {
			p.write("§§ not applicable", when(len(s.made) > 0, ", "), len(s.others))
		}
		p.write("</span></summary><ul>")
		for _, c := range s.made {
			p.write(`<li>§§ <code>§</code> §`, when(c.Passed, `<strong class="good">Passed</strong>`), when(!c.Passed, `<strong class="bad">Failed</strong>`), string(c.ID), c.Detail)
			if c.Control != "" {
				p.write("<small>Control: §</small>", c.Control)
			}
			p.write("</li>\n")
		}
		for _, n := range s.others {
			p.write("<li><strong>Not applicable</strong> <code>§</code> §</li>\n", string(n.ID), n.Reason)
		}
		p.write("</ul></details>")
	}
	p.write("</div>")
}
