//go:build linux

package work

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read/pdf/pdftest"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

var quotation = pdftest.Text(`Description    Quantity   Unit price     Amount

Oak desk             10       250.00   2,500.00

Office chair         20        80.00   1,600.00

Total                                  4,100.00`)

// scannedQuotation returns the quotation as a JPEG file, and as a PDF of that with other figures in its invisible layer.
func scannedQuotation(t *testing.T) (picture, file []byte) {
	cmd := exec.CommandContext(t.Context(), "pdftoppm", "-cropbox", "-r", "288", "-gray", "-jpeg")
	const box = "/CropBox[0 480 340 610]"
	cmd.Stdin = bytes.NewReader(pdftest.Document{Pages: []string{quotation}, Page: box}.Bytes())
	picture, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return picture, pdftest.Document{
		Pages: []string{"q 340 0 0 130 0 480 cm /X Do Q 3 Tr " + pdftest.Text("Total 9.00")}, Page: box, Resources: "/XObject<</X 4 0 R>>",
		Objects: []string{pdftest.Stream("/Subtype/Image/Width 1360/Height 520/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode", string(picture))},
	}.Bytes()
}

func mailed(attachment []byte) []byte {
	return []byte("MIME-Version: 1.0\r\nContent-Type: application/pdf; name=a.pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString(attachment))
}

// readInRounds returns the file as read, and the roles that took part.
func readInRounds(t *testing.T, box *sandbox.Sandbox, name string, data []byte) (offer.File, string) {
	t.Helper()
	r := &rounds{box: box, source: name, found: protocol.Recognition{Words: map[string]string{}}}
	file, err := r.read(t.Context(), fmt.Appendf(nil, `{"name": %q}`, name), data)
	if check := evidence.CheckProcesses(r.processes); err != nil || !check.Passed {
		t.Fatal(name, err, check.Detail)
	}
	var roles []string
	for _, p := range r.processes {
		roles = append(roles, p.Role)
	}
	return file, strings.Join(roles, " ")
}

func TestEachFileReachesTheRolesThatCanReadIt(t *testing.T) {
	box := sandboxtest.New(t)
	picture, scan := scannedQuotation(t)
	const recognised = "pdf-reader recogniser pdf-reader"
	for _, c := range []struct {
		name  string
		data  []byte
		roles string
	}{
		{"text.pdf", pdftest.File(quotation), "pdf-reader"},
		{"scan.pdf", scan, recognised},
		{"scan.jpg", picture, recognised},
		{"text.eml", mailed(pdftest.File(quotation)), "reader pdf-reader"},
		{"scan.eml", mailed(scan), "reader " + recognised},
	} {
		file, roles := readInRounds(t, box, c.name, c.data)
		if roles != c.roles || file.Offer == nil || file.Offer.Terms[offer.Price].Number.String() != "4100.00" {
			t.Errorf("%s was read by %s as %+v %+v", c.name, roles, file, file.Offer)
		}
		if c.name == "scan.pdf" {
			if again, _ := readInRounds(t, box, c.name, c.data); !reflect.DeepEqual(file, again) {
				t.Errorf("a second reading differs: %+v", again.Offer)
			}
		}
	}
}

func TestWithoutTesseractAScanIsRefusedWithTheRemedy(t *testing.T) {
	_, scan := scannedQuotation(t)
	path, before := sandboxtest.PublicDir(t), sandboxtest.New(t)
	if err := os.Symlink(before.Bubblewrap().Path, filepath.Join(path, "bwrap")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", path)
	file, _ := readInRounds(t, sandboxtest.New(t), "a.pdf", scan)
	if !strings.HasPrefix(file.Failure, "a.pdf, page 1: it is a scan") || !strings.Contains(file.Failure, "install the tesseract-ocr package") {
		t.Errorf("%+v", file)
	}
}
