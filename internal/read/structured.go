package read

import (
	"strings"

	"github.com/bidproof/bidproof/internal/read/ocds"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/ubl"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/proposal"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// isJSON wants a quoted key, since a letter may begin with a bracket. YAML may begin as JSON does.
func isJSON(f *file) bool {
	start := strings.TrimLeft(f.head(), "[ \t\n")
	return f.extension != ".yaml" && f.extension != ".yml" &&
		strings.HasPrefix(start, "{") && strings.HasPrefix(strings.TrimSpace(start[1:]), `"`)
}

func readJSON(request protocol.Request, f *file) (offer.File, error) {
	text, err := f.text()
	if err != nil {
		return offer.File{}, err
	}
	values, err := syntax.JSONLines(text)
	if err != nil {
		return offer.File{}, err
	}
	if ocds.Is(values) {
		tabulations, err := ocds.Read(values)
		for i, t := range tabulations {
			if t.Failure != "" {
				tabulations[i].Failure = request.Name + ", " + t.Failure
			}
		}
		return offer.File{Format: "ocds", Tabulations: tabulations}, err
	}
	if len(values) > 1 {
		return offer.File{}, values[1].Errorf("a second JSON value begins here; keep one proposal in each file")
	}
	return readProposal(request, values[0])
}

func readYAML(request protocol.Request, f *file) (offer.File, error) {
	text, err := f.text()
	if err != nil {
		return offer.File{}, err
	}
	root, err := syntax.YAML(text)
	if err != nil {
		return offer.File{}, err
	}
	return readProposal(request, root)
}

func readProposal(request protocol.Request, root *syntax.Node) (offer.File, error) {
	if root.Get("case_id") != nil && (root.Get("suppliers") != nil || root.Get("tabulation") != nil) {
		return offer.File{}, root.Errorf("this is a case, not a bid; name it case.yaml or case.json, and run its folder")
	}
	decoder := proposal.Decoder{Problems: &syntax.Problems{}, Style: proposal.StyleOf(root, request.Currencies()...), Named: request.Terms}
	return offer.File{Offer: decoder.File(root)}, decoder.Err(request.Name)
}

func isXML(f *file) bool {
	head := f.head()
	return !isHTML(f) && (strings.HasPrefix(head, "<?xml") || strings.HasPrefix(head, "<") && strings.Contains(head, "xmlns"))
}

func readUBL(_ protocol.Request, f *file) (offer.File, error) {
	text, err := f.text()
	if err != nil {
		return offer.File{}, err
	}
	o, err := ubl.Read(text)
	return offer.File{Offer: o}, err
}
