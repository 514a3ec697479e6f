package purchase

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// The fields of BidsForm that are about one file start so, and end in its name.
const (
	nameField    = "name:"
	useField     = "use:"
	replaceField = "replace:"
	dropField    = "drop"
)

// BidsForm is the files, and what was proposed from them.
func BidsForm() Form {
	return Form{Name: "bids", Title: "Bids", Parts: bidsParts, Then: saveBids}
}

func bidsParts(p *Purchase) []Part {
	currency, ground := p.ProposedCurrency()
	if p.Case.Has("currency") {
		ground = ""
	}
	name := Field{At: "description", Label: "What is being bought", Default: p.contract().Description}
	part := Part{Fields: []Field{name, {At: "currency", Label: "Currency", Hint: ground, Proposed: currency}}}
	if all := p.found(p.Table()).Contracts; len(all) > 1 {
		contract := Field{Name: "contract", Label: "Contract", Default: p.contract().ID, Choices: []Choice{{"", "All of them, each with a run of its own"}}}
		for _, c := range all {
			contract.Choices = append(contract.Choices, Choice{c.ID, summary(c.ID, c.Description)})
		}
		part.Fields = append(part.Fields, contract)
	}
	uses := []Choice{{string(Quotation), "One supplier's quotation"}, {string(Tabulation), "The table of all the bids"}, {string(Unused), "Not used"}}
	for _, e := range p.Entries() {
		row := Row{Label: e.Name, Fields: []Field{{Name: replaceField + e.Name, Label: "Replace it with", Kind: Upload}}}
		if e.File == nil {
			row.Fields[0].Label = "Add the file"
		}
		if e.Use != Supporting {
			row.Fields = append(row.Fields, Field{Name: useField + e.Name, Label: "Use it as", Choices: uses, Default: string(e.Use)})
		}
		if e.Use == Quotation {
			row.At = strings.TrimSuffix(e.At, "/source")
			proposed := cmp.Or(p.found(e.Name).Supplier, p.Case.Get(row.At+"/id"))
			row.Fields = append(row.Fields, Field{At: row.At + "/name", Name: nameField + e.Name, Label: "Supplier", Default: proposed})
			if proposed == "" && !p.Case.Has(row.At+"/name") {
				row.Fields[len(row.Fields)-1].Hint = "Left blank, it goes by the name of its file."
			}
		}
		part.Rows = append(part.Rows, row)
	}
	return []Part{part}
}

func saveBids(e *Edit, sent url.Values) (err error) {
	if contract := sent.Get("contract"); contract != "" {
		e.Case.Set("case_id", contract)
	} else if sent.Has("contract") && len(e.Contracts()) == 1 {
		e.Case.Set("case_id", ReferenceOf(e.ID))
	}
	for _, entry := range e.Entries() {
		if entry.Name == sent.Get(dropField) {
			err = errors.Join(err, e.Remove(entry.Name))
			continue
		}
		if use := Use(sent.Get(useField + entry.Name)); use != "" && use != entry.Use {
			err = errors.Join(err, e.UseAs(entry.Name, use))
		}
		for _, f := range e.Sent(replaceField + entry.Name) {
			err = errors.Join(err, e.Replace(entry.Name, f))
		}
	}
	if _, failed := e.takeCases(e.Sent("case")); failed != nil {
		return errors.Join(err, failed)
	}
	return errors.Join(err, e.Add(e.Sent("files")))
}
