package prose

import "testing"

func TestACellNeverStartsAFormula(t *testing.T) {
	for given, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", " \t=1": " \t'=1", "＝1": "'＝1",
		"a;=1": "a;'=1", "a\n\"=1": "a\n\"'=1", "Smith-Jones = best": "Smith-Jones = best",
	} {
		if got := Cell(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
