package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/stage/admit"
)

func isBusy(err error) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Status == http.StatusTooManyRequests
}

func opened(t *testing.T, s *spool) *Upload {
	t.Helper()
	u, err := s.open("acme")
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestUploadsInHandAreBoundedInNumberAndLeaveNoFile(t *testing.T) {
	dir, s := t.TempDir(), &spool{}
	t.Setenv("TMPDIR", dir)
	for range maxInHand - 1 {
		defer opened(t, s).Close()
	}
	last := opened(t, s)
	if _, err := s.open("acme"); !isBusy(err) {
		t.Errorf("one upload too many gave %v", err)
	}
	other, err := s.open("other")
	if err != nil {
		t.Fatalf("another tenant was refused: %v", err)
	}
	other.Close()
	last.Close()
	opened(t, s).Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a killed server would leave %v", left)
	}
}

func TestUploadsInHandAreBoundedInSize(t *testing.T) {
	s := &spool{bytes: maxSpooled - 10}
	first, second := opened(t, s), opened(t, s)
	defer second.Close()
	if _, err := first.append(strings.NewReader("123456")); err != nil {
		t.Fatal(err)
	}
	if _, err := second.append(strings.NewReader("123456")); !isBusy(blame(err)) {
		t.Errorf("bytes past the bound gave %v", err)
	}
	first.Close()
	if _, err := second.append(strings.NewReader("123456")); err != nil {
		t.Errorf("an upload that ended made no room: %v", err)
	}
}

func TestEachFileComesBackAloneUnlessItIsTooLarge(t *testing.T) {
	u := opened(t, &spool{})
	defer u.Close()
	huge := io.MultiReader(bytes.NewReader(make([]byte, admit.MaxFileSize)), strings.NewReader("more"))
	for name, content := range map[string]io.Reader{"a": strings.NewReader("alder"), "huge": huge, "b": strings.NewReader("birch"), "empty": http.NoBody} {
		f, err := u.append(content)
		if u.files[name] = f; err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"a": "alder", "bids/b": "birch", "empty": ""} {
		if data, _, err := u.Read(t.Context(), name); err != nil || string(data) != want {
			t.Errorf("%s gives %q, %v", name, data, err)
		}
	}
	if _, _, err := u.Read(t.Context(), "huge"); !errors.Is(err, admit.ErrTooLarge) {
		t.Errorf("a file that was cut at the limit gives %v", err)
	}
}
