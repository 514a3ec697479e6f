// Package wording_test holds every message that can reach a page to words that a buyer in a browser can act on.
package wording_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

const root = "../../internal/"

// shown are the folders whose messages a page may show.
var shown = strings.Fields("money tender read award record/run record/history stage/admit stage/work stage/gates stage/audit stage/publish " +
	"web host/local/served host/local/answer.go host/local/runner.go host/remote/hosted")

// terminal matches a flag, a command, a name with an underscore or a path of keys, and a key with its value.
var terminal = regexp.MustCompile(`(?:^|[\s(>])--[a-z][a-z-]+|bidproof (?:answer|debrief|decide|diff|doctor|export|init|open|pack|read|run|serve|status|submit|token|verify)\b|make deploy` +
	`|\b[a-z]+(?:_[a-z]+)+\b|\b(?:method|requirements|suppliers|limits)\.[a-z]{4,}` +
	`|\b(?:add|as in|give|or|set|with|write|use|and) (?:type|award|ties|currency|source|reading|tabulation|excluded|supersedes|submitted|alternates|unread|scores|terms|lot|id|name|envelopes|withdrawn): \S`)

func named(message string) []string { return terminal.FindAllString(notation.Plain(message), -1) }

func TestTheSearchFindsEachKindAndPassesOverBrackets(t *testing.T) {
	for message, want := range map[string]int{
		"give it with --currency": 1, "run `bidproof read` on it": 1, "add the rate to exchange_rates": 1, "set method.ties": 1, "or set type: weighted": 1,
		"give the currency (`--currency`)": 0, "add the exchange rate (`exchange_rates`)": 0,
	} {
		if got := named(message); len(got) != want {
			t.Errorf("%q names %q", message, got)
		}
	}
}

func TestAPageDropsNothingThatASupplierWrote(t *testing.T) {
	const quoted = `it says "net (` + "`plus freight`" + `)"`
	if got := notation.Plain(quoted + "; decide (`bidproof answer` or `bidproof decide`)"); got != quoted+"; decide" {
		t.Errorf("a page shows %s", got)
	}
}

// literal returns the text of a string, or of strings that are joined with +.
func literal(e ast.Node) (string, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil && e.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftOK := literal(e.X)
		right, rightOK := literal(e.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}

// prose tells a message from a list of names, a pattern or a query.
var prose = regexp.MustCompile(`(?i)(?:^| )(?:the|a|an|it|is|to|with|as|this|that|in|for|or|and|of) [^ ]`)

var sql = regexp.MustCompile(`^(?:SELECT|INSERT) `)

func walk(t *testing.T, suffix string, visit func(name string)) {
	for _, dir := range shown {
		if err := filepath.WalkDir(root+dir, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, suffix) && !strings.HasSuffix(name, "_test.go") && !slices.ContainsFunc(spared, func(s string) bool { return strings.HasPrefix(name, root+s) }) {
				visit(name)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
}

// spared say things only to a terminal.
var spared = []string{"web/dashboard/address.go"}

func TestNoMessageNamesAFlagACommandOrAKey(t *testing.T) {
	files, messages := token.NewFileSet(), 0
	walk(t, ".go", func(name string) {
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			text, ok := literal(n)
			if ok && prose.MatchString(text) && !sql.MatchString(text) {
				if messages++; len(named(text)) > 0 {
					t.Errorf("%s: %q names %q; say it in a buyer's words, and put the name after them as (`name`)", files.Position(n.Pos()), text, named(text))
				}
			}
			return !ok
		})
	})
	if messages < 500 {
		t.Errorf("only %d messages were found", messages)
	}
}

var (
	action = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	tag    = regexp.MustCompile(`<[^>]*>`)
	bare   = regexp.MustCompile(`\{\{-? ?[$.\w]*\.(?:Message|Failure|Command\b[^}]*) ?-?\}\}`)
)

func TestNoTemplateNamesAFlagACommandOrAKey(t *testing.T) {
	walk(t, ".html", func(name string) {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		text := tag.ReplaceAllString(action.ReplaceAllString(string(data), ""), " ")
		if found := terminal.FindAllString(text, -1); len(found) > 0 {
			t.Errorf("%s names %q", name, found)
		}
		if found := bare.FindAllString(string(data), -1); len(found) > 0 {
			t.Errorf("%s shows %q without plain or sentence", name, found)
		}
	})
}
