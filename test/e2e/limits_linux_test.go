package e2e

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/docx"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/mail"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/pdf/pdftest"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/scan"
	"github.com/bidproof/bidproof/internal/read/webpage"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

const (
	mebibyte = 1 << 20
	// veryDeep is deep enough to hurt a parser that has no limit.
	veryDeep = 100_000
)

// An excess is a file that passes one limit, which its refusal must give with its unit.
type excess struct {
	name, content string
	limit         int
	unit          string
}

func (e excess) check(t *testing.T, message string) {
	t.Helper()
	// A reader that ran out of memory or time names no limit of the file.
	cause := strings.ReplaceAll(message, e.name, "")
	if !regexp.MustCompile(fmt.Sprintf(`\b%d\b`, e.limit)).MatchString(cause) || !strings.Contains(cause, e.unit) {
		t.Errorf("%s was not refused for its %d %s: %s", e.name, e.limit, e.unit, message)
	}
	manual, err := os.ReadFile("../../docs/formats.md")
	_, section, _ := strings.Cut(string(manual), "## Limits")
	if figure := money.FromInt(int64(e.limit)).Grouped(); err != nil || !regexp.MustCompile(`[ |]`+figure+`\b`).MatchString(section) {
		t.Errorf("docs/formats.md does not state the limit of %s %s (%v)", figure, e.unit, err)
	}
}

// deflated packs head and then many copies of block. It packs the block once, so that a huge stream is cheap to make.
func deflated(head, block string, copies int) []byte {
	pack := func(text string) []byte {
		var out bytes.Buffer
		w, _ := flate.NewWriter(&out, flate.DefaultCompression) // The level is valid, and a buffer takes any write.
		_, _ = w.Write([]byte(text))
		_ = w.Flush()
		return out.Bytes()
	}
	lastBlock := []byte{3, 0}
	return slices.Concat(pack(head), bytes.Repeat(pack(block), copies), lastBlock)
}

var spaces = strings.Repeat(" ", mebibyte)

// A part is a file in an archive: some text, and then some mebibytes of spaces.
type part struct {
	name, text string
	padding    int
}

func archive(t *testing.T, parts ...part) string {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, p := range parts {
		packed, sum := deflated(p.text, spaces, p.padding), crc32.NewIEEE()
		for _, text := range append([]string{p.text}, slices.Repeat([]string{spaces}, p.padding)...) {
			_, _ = sum.Write([]byte(text)) // A hash takes any write.
		}
		w, err := z.CreateRaw(&zip.FileHeader{
			Name: p.name, Method: zip.Deflate, CRC32: sum.Sum32(),
			CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(p.text) + p.padding*mebibyte),
		})
		if err == nil {
			_, err = w.Write(packed)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func relation(kind, target string) string {
	return `<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/></Relationships>`
}

// workbook holds one part of the given kind, which each of its sheets also names.
func workbook(t *testing.T, sheets int, kind, text string, padding int) string {
	t.Helper()
	return archive(t,
		part{"_rels/.rels", relation("officeDocument", "xl/workbook.xml"), 0},
		part{"xl/workbook.xml", "<workbook><sheets>" + strings.Repeat(`<sheet name="s" r:id="r"/>`, sheets) + "</sheets></workbook>", 0},
		part{"xl/_rels/workbook.xml.rels", relation(kind, "s.xml"), 0},
		part{"xl/s.xml", text, padding})
}

func document(t *testing.T, body string, padding int) string {
	t.Helper()
	return archive(t, part{"word/document.xml", "<document><body>" + body + "</body></document>", padding})
}

func repeatedCells(t *testing.T, rows, columns int) string {
	t.Helper()
	const sheet = `<table><table-row number-rows-repeated="%d"><table-cell number-columns-repeated="%d"><p>x</p></table-cell></table-row></table>`
	return archive(t, part{"content.xml", fmt.Sprintf(sheet, rows, columns), 0})
}

// packedPage returns a PDF whose one page draws many copies of content.
func packedPage(content string, copies int) string {
	const zlibHeader = "\x78\x9c"
	stream := pdftest.Stream("/Subtype/Form/BBox[0 0 612 792]/Filter/FlateDecode", zlibHeader+string(deflated("", content, copies)))
	return string(pdftest.Document{Pages: []string{"/X Do"}, Resources: "/XObject<</X 4 0 R>>", Objects: []string{stream}}.Bytes())
}

func nestedGroups(depth int) string {
	d := pdftest.Document{Pages: []string{"/X Do"}, Resources: "/XObject<</X 4 0 R>>"}
	for i := range depth {
		d.Objects = append(d.Objects, pdftest.Group("0 0 9 9 re f /X Do", 5+i))
	}
	return string(d.Bytes())
}

func nested(open, shut string, depth int) string {
	return strings.Repeat(open, depth) + strings.Repeat(shut, depth)
}

// numbered repeats a text with each number from 1 to n in place of its #.
func numbered(text string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i+1)))
	}
	return all.String()
}

// aliases returns YAML in which each anchor holds some uses of the one before.
func aliases(anchors, uses int) string {
	text := "a0: &a0 x\n"
	for i := range anchors {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), uses))
	}
	return text
}

func proposalsPastEachLimit(t *testing.T) []excess {
	t.Helper()
	const unpacked, texts = grid.MaxUnpacked / mebibyte, grid.MaxCells / 2
	over := func(text string, limit int) string { return strings.Repeat(text, limit+1) }
	quotation := func(body string) string { return `<Quotation xmlns="ubl">` + body + "</Quotation>" }
	return []excess{
		{"large.json", over(" ", protocol.MaxFileSize), protocol.MaxFileSize / mebibyte, "MiB"},
		{"digits.json", `{"lines": [{"amount": ` + over("9", money.MaxDigits) + "}]}", money.MaxDigits, "digits"},
		{"many.json", `{"notes": [` + over("1,", syntax.MaxValues) + "1]}", syntax.MaxValues, "values"},
		{"many.yaml", "notes: [" + over("1,", 6*syntax.MaxValues) + "]", syntax.MaxValues, "values"},
		{"many.xml", quotation(over("<a/>", syntax.MaxValues)), syntax.MaxValues, "values"},
		{"aliases.yaml", aliases(12, 8), syntax.MaxValues, "values"},
		{"deep.json", `{"notes":` + nested("[", "]", veryDeep) + "}", syntax.MaxDepth, "nested"},
		{"deep.yaml", "notes: " + nested("[", "]", syntax.MaxDepth), syntax.MaxDepth, "nested"},
		{"deeper.yaml", "notes: " + nested("[", "]", veryDeep), syntax.MaxDepth, "nested"},
		{"chain.yaml", aliases(syntax.MaxDepth, 1), syntax.MaxDepth, "nested"},
		{"deep.xml", quotation(nested("<a>", "</a>", veryDeep)), syntax.MaxDepth, "nested"},

		{"bomb.xlsx", workbook(t, 1, "worksheet", "<worksheet>", unpacked+1), unpacked, "MiB"},
		{"sheets.xlsx", workbook(t, grid.MaxSheets+1, "worksheet", "<worksheet/>", 0), grid.MaxSheets, "sheets"},
		{"texts.xlsx", workbook(t, 1, "sharedStrings", over("<si/>", texts), 0), texts, "texts"},
		{"styles.xlsx", workbook(t, 1, "styles", over("<xf/>", grid.MaxRows), 0), grid.MaxRows, "styles"},
		{"cell.xlsx", workbook(t, 1, "worksheet", "<worksheet>", 2), grid.MaxCellText / mebibyte, "MiB"},
		{"bomb.ods", archive(t, part{"content.xml", "<table>", unpacked + 1}), unpacked, "MiB"},
		{"rows.ods", repeatedCells(t, grid.MaxRows+1, 1), grid.MaxRows, "rows"},
		{"cells.ods", repeatedCells(t, grid.MaxRows, grid.MaxColumns), grid.MaxCells, "cells"},
		{"tags.html", over("<p>", webpage.MaxTags), webpage.MaxTags, "tags"},
		{"deep.html", nested("<div>", "</div>", veryDeep), webpage.MaxNesting, "nesting"},
		{"parts.eml", "Content-Type: multipart/mixed; boundary=b\n\n" + over("--b\n\nx\n", mail.MaxParts) + "--b--\n", mail.MaxParts, "parts"},
		{"rows.csv", over("1,2\n", grid.MaxRows), grid.MaxRows, "rows"},
		{"columns.csv", over("x,", grid.MaxColumns) + "\n", grid.MaxColumns, "columns"},
		{"cells.csv", over(strings.Repeat("x,", 999)+"x\n", grid.MaxCells/1000), grid.MaxCells, "cells"},
		{"cell.csv", "item,price\n" + over("x", grid.MaxCellText) + ",1\n", grid.MaxCellText / mebibyte, "MiB"},

		{"lines.txt", over("A line.\n", layout.MaxLines), layout.MaxLines, "lines"},
		{"line.txt", over("x", layout.MaxLineLength), layout.MaxLineLength >> 10, "KiB"},
		{"columns.txt", numbered("x#  ", layout.MaxPhrases+1), layout.MaxPhrases, "columns"},

		{"bomb.docx", document(t, "", unpacked+1), unpacked, "MiB"},
		{"many.docx", document(t, over("<p/>", docx.MaxElements), 0), docx.MaxElements, "elements"},
		{"deep.docx", document(t, nested("<tbl><tr><tc>", "</tc></tr></tbl>", veryDeep), 0), docx.MaxNesting, "nesting"},
		{"rows.docx", document(t, over("<p><t>"+strings.Repeat("x\n", 1000)+"</t></p>", grid.MaxRows/1000), 0), grid.MaxRows, "rows"},
		{"run.docx", document(t, "<p><t>"+over(spaces[:1024]+"<!---->", 1024)+"</t></p>", 0), grid.MaxCellText / mebibyte, "MiB"},
		{"columns.docx", document(t, "<tbl><tr>"+over("<tc/>", docx.MaxColumns)+"</tr></tbl>", 0), docx.MaxColumns, "columns"},
		{"tabs.docx", document(t, "<p>"+over("<t>x</t><tab/>", docx.MaxTabs)+"</p>", 0), docx.MaxTabs, "tabs"},

		{"pages.pdf", string(pdftest.File(make([]string, pdf.MaxPages+1)...)), pdf.MaxPages, "pages"},
		{"scans.pdf", string(pdftest.File(slices.Repeat([]string{pdftest.Scan}, scan.MaxPages+1)...)), scan.MaxPages, "scanned pages"},
		{"deep.pdf", nestedGroups(1000), pdf.MaxNesting, "nesting"},
		{"objects.pdf", packedPage("0 0 9 9 re f\n", pdf.MaxObjects+1), pdf.MaxObjects, "objects"},
		{"characters.pdf", string(pdftest.File(pdftest.Text(numbered("#"+strings.Repeat("x", 1000)+"\n", pdf.MaxGlyphs/1000)))), pdf.MaxGlyphs, "characters"},
		{"bomb.pdf", packedPage(spaces, unpacked+1), unpacked, "MiB"},
		// One endless path, whose points take more room than their text.
		{"memory.pdf", packedPage(strings.Repeat("0 0 9 9 re ", mebibyte/11), 400), pdf.MaxMemory / mebibyte, "MiB"},
	}
}

// runOn writes files into a new folder, and returns the results of `bidproof run` on the paths in it.
func runOn(t *testing.T, files map[string]string, paths ...string) []run.Result {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "bidproof"), append([]string{"run", "--json", "--out", t.TempDir()}, paths...)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	for name, content := range files {
		name = filepath.Join(cmd.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	out, err := cmd.Output()
	var results []run.Result
	for line := range bytes.Lines(out) {
		results = append(results, run.Result{})
		if err := json.Unmarshal(line, &results[len(results)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if len(results) != len(paths) {
		t.Fatalf("%d results for %d paths (%v): %s", len(results), len(paths), err, out)
	}
	return results
}

func TestFilesPastEachLimitAreRefusedAndTheOtherBidsAreStillRead(t *testing.T) {
	all := proposalsPastEachLimit(t)
	files := map[string]string{"case.yaml": "case_id: limits\nsuppliers:\n  - {id: plain, source: plain.json}\n", "plain.json": `{"terms": {"price": 11}}`}
	for _, e := range all {
		files[e.name] = e.content
		files["case.yaml"] += fmt.Sprintf("  - {id: %s, source: %[1]s}\n", e.name)
	}
	result := runOn(t, files, ".")[0]
	if result.Status != award.NeedsReview {
		t.Fatalf("status %s: %v", result.Status, result.Error)
	}
	if best := result.Suppliers[0]; best.ID != "plain" || best.Price == nil || best.Price.Grouped() != "11.00" {
		t.Errorf("the first bid is %+v", best)
	}
	refusals := map[string]string{}
	for _, r := range result.Review {
		if r.Code == award.UnreadableProposal {
			refusals[r.Suppliers[0]] = r.Message
		}
	}
	for _, e := range all {
		e.check(t, refusals[e.name])
	}
	var record run.Evidence
	if data, err := os.ReadFile(filepath.Join(result.Dir, run.EvidenceFile)); errors.Join(err, json.Unmarshal(data, &record)) != nil {
		t.Fatal(err)
	}
	if capped := evidence.CheckProcesses(record.Processes); !capped.Passed || len(record.Processes) < len(all) {
		t.Errorf("%d processes: %s", len(record.Processes), capped.Detail)
	}
}

func TestCasesPastEachLimitAreInvalidAndTheOthersAreStillPublished(t *testing.T) {
	const bids = tender.MaxBids
	all := []excess{
		{"bids/case.yaml", "case_id: x\nsuppliers:\n" + numbered("  - {id: s#, price_usd: #}\n", bids+1), bids, "bids"},
		{"bids.csv", "supplier,price\n" + numbered("Firm #,#\n", bids+1), bids, "bids"},
		{"bids.json", `{"ocid": "x", "bids": {"details": [` + numbered(`{"id": #, "value": {"amount": #}},`, bids) + "{}]}}", bids, "bids"},
		{"large/case.yaml", strings.Repeat("#", protocol.MaxFileSize+1), protocol.MaxFileSize / mebibyte, "MiB"},
		{"many/case.yaml", "items: [" + strings.Repeat("1,", 6*syntax.MaxValues) + "]", syntax.MaxValues, "values"},
		{"aliases/case.yaml", aliases(12, 8), syntax.MaxValues, "values"},
		{"deep/case.json", nested("[", "]", veryDeep), syntax.MaxDepth, "nested"},
	}
	files := map[string]string{"z.csv": "supplier,price\n" + numbered("Firm #,#\n", 2)}
	for _, e := range all {
		files[e.name] = e.content
	}
	paths := slices.Sorted(maps.Keys(files))
	results := runOn(t, files, paths...)
	for _, e := range all {
		if r := results[slices.Index(paths, e.name)]; r.Error == nil || r.Error.Code != run.InvalidInput {
			t.Errorf("%s: status %s, error %v", e.name, r.Status, r.Error)
		} else {
			e.check(t, r.Error.Message)
		}
	}
	if last := results[len(all)]; last.Status != award.Recommended {
		t.Errorf("the sound case is %s: %v", last.Status, last.Error)
	}
}
