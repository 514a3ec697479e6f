package api

import "testing"

func TestAFileNameStaysInsideItsHeader(t *testing.T) {
	for given, want := range map[string]string{
		"inputs/a\"; b\r\nX: y.csv": `attachment; filename="a\"; b__X_ y.csv"`,
		"bid\u202efdp.exe":          "attachment; filename=bid_fdp.exe",
		"Müller.csv":                "attachment; filename*=utf-8''M%C3%BCller.csv",
	} {
		if got := attachment(given); got != want {
			t.Errorf("%q gives %s, want %s", given, got, want)
		}
	}
}
