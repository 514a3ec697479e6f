package read

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read/grid/gridtest"
)

func attaching(headers, content string) string {
	return fmt.Sprintf("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n%s\nContent-Transfer-Encoding: base64\n\n%s\n--b--\n",
		headers, base64.StdEncoding.EncodeToString([]byte(content)))
}

func TestAnAttachmentIsReadAsAnyFileIsOrElseNamed(t *testing.T) {
	page := attaching("Content-Type: application/vnd.ms-excel; name=q.xls", "<html><p>5<p hidden>6")
	forwarded := func(times int) string {
		message := page
		for range times {
			message = attaching("Content-Type: message/rfc822", message)
		}
		return message
	}
	for message, want := range map[string]string{
		page:                        "A1=5 [attachment q.xls, paragraph 2, hidden: 6]",
		forwarded(MaxMailDepth):     "A1=5 [attachment 1.eml, attachment 1.eml, attachment 1.eml, attachment q.xls, paragraph 2, hidden: 6]",
		forwarded(MaxMailDepth + 1): "attachment 1.eml: This attachment was not read: it is over the limit of 3 mails",

		attaching("Content-Type: application/zip; name=a.zip", "PK\x03\x04"):     "[attachment a.zip: This attachment was not read: it is an archive; unpack it",
		attaching("Content-Type: application/json; name=a.json", `{"price": 5}`): "save it and use it as the supplier's file",
	} {
		f := newFile("quotation.txt", []byte(message), nil)
		format, err := pick(f)
		if err != nil {
			t.Fatal(err)
		}
		if got := gridtest.Show(format.adapt(f)); !strings.Contains(got, want) {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestContentCountsBeforeAName(t *testing.T) {
	for _, c := range [][3]string{
		{"a.txt", "From: Ash\nSubject: Desks\nTotal: $5\n", "text"},
		{"a.yaml", "message-id: 7\nprice: 5\n", "yaml"},
		{"a.xls", "Item\tPrice\n", "csv"},
		{"a.xls", "<div>\n<table><tr><td>5", "html"},
		{"a.xls", `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>`, "xls"},
	} {
		if format, err := pick(newFile(c[0], []byte(c[1]), nil)); err != nil || format.name != c[2] {
			t.Errorf("%q is %s (%v), want %s", c[1], format.name, err, c[2])
		}
	}
}
