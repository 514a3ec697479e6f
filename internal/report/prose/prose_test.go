package prose

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestNoTextBecomesMarkup(t *testing.T) {
	pieces := append(strings.Split("\\`*_[]()<>|~$@{}&;#+-=!:/.1a \n\t\u202e", ""), "www", "http", "amp", "e.com", "    ")
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	rapid.Check(t, func(t *rapid.T) {
		text := Clean(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "text"), ""))
		if text == "" {
			return
		}
		for tag, block := range map[string]Block{
			"p":  {Line: Plain(text)},
			"h2": {Kind: Heading, Level: 2, Line: Plain(text)},
			"li": {Kind: Item, Level: 1, Line: Plain(text)},
			"td": {Kind: Table, Rows: [][]Line{{Plain("h")}, {Plain(text)}}},
		} {
			var rendered bytes.Buffer
			if err := renderer.Convert([]byte(Markdown([]Block{block})), &rendered); err != nil {
				t.Fatal(err)
			}
			for _, page := range []string{rendered.String(), HTML([]Block{block})} {
				_, inner, _ := strings.Cut(page, "<"+tag+">")
				if inner, _, _ = strings.Cut(inner, "</"+tag+">"); strings.Contains(inner, "<") || html.UnescapeString(inner) != text {
					t.Fatalf("%q became %s", text, page)
				}
			}
		}
	})
}

func TestListsNest(t *testing.T) {
	blocks := []Block{{Kind: Item, Level: 1, Line: Plain("a")}, {Kind: Item, Level: 2, Line: Line{{Text: "b ", Strong: true}}}, {Kind: Item, Level: 1, Line: Plain("c")}}
	if got := Markdown(blocks); got != "- a\n    - **b**\n- c\n" {
		t.Error(got)
	}
	if got := HTML(blocks); got != "<ul>\n<li>a<ul>\n<li><strong>b </strong></li></ul>\n</li>\n<li>c</li></ul>\n" {
		t.Error(got)
	}
}

func TestClipCountsCharacters(t *testing.T) {
	if got := Clip(" 東\x1b\u202e西\r\n南北 ", 4); got != "東 西…" {
		t.Errorf("got %q", got)
	}
}
