package dashboard_test

import (
	"archive/zip"
	"context"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/stage/pack"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

func handoverOf(backend api.Backend) api.Handover {
	return api.Handover{Buyers: buyer.Local{}, Pack: func(ctx context.Context, w io.Writer, r *pack.Record, leaveOut bool) error {
		return r.Write(ctx, w, must(backend.(*served.Folder).Signer()), leaveOut)
	}}
}

func unzipped(file string) *zip.Reader {
	return must(zip.NewReader(strings.NewReader(file), int64(len(file))))
}

func TestABuyerHandsAnAwardOverInTheBrowser(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	table := localtest.Files{"bids.csv": "case,supplier,price\nR-2601,=Oak <b>,90\nR-2601,Elm,95\nR-2602,Ash,70\nR-2602,Elm,70\n"}
	runs := localtest.Run(t, r.runner, table.Write(t)+"/bids.csv")
	tab.Open(r.url + "/runs/default/" + string(runs[1].RunID))
	if browser.Eval[bool](tab, `!!document.querySelector("#handover")`) {
		t.Error("a run in review offers its papers")
	}

	tab.Open(r.url + "/runs/default/" + string(runs[0].RunID))
	tab.Reads("#handover", "no letterhead yet", "bids.csv holds the bids of 2 contracts")
	tab.Load(browser.Click(`#handover a[href^="/buyer"]`))
	tab.ExpectRefusal("400")
	tab.Load(browser.Type("[name=name]", "Riverside <i>Council"), browser.Type("[name=address]", "1 Quay Street\rRiverside"),
		browser.Type("[name=days]", "ten"), browser.Click("main button.primary"))
	tab.Reads("main", "as a whole number")
	tab.Audit("buyer")
	tab.Load(browser.Set("[name=days]", "10"), browser.Click("main button.primary"))
	tab.Reads("#handover", "They come from Riverside <i>Council")
	tab.Audit("handover")

	notice := must(fs.ReadFile(unzipped(tab.Download("#letters")), "public-notice.docx"))
	if text := string(must(fs.ReadFile(unzipped(string(notice)), "word/document.xml"))); !strings.Contains(text, "1 Quay Street") || !strings.Contains(text, "=Oak &lt;b&gt;") {
		t.Errorf("the notice is %s", text)
	}
	for link, want := range map[string]string{"#order": ",'=Oak <b>,1,item,", "#ocds": `"name": "Riverside \u003ci\u003eCouncil"`} {
		if got := tab.Download(link); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", link, got)
		}
	}
	for link, leftOut := range map[string]int{"#pack": 1, "#whole-pack": 0} {
		file := tab.Download(link)
		if p, err := pack.Verify(t.Context(), strings.NewReader(file), int64(len(file)), r.trusted); err != nil || len(p.LeftOut) != leftOut {
			t.Errorf("%s: %+v, %v", link, p, err)
		}
	}
}

func TestTheAPIHandsOverOnlyAnAwardThatStands(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := newRig(t, dashboard.Config{})
	each := func(want int, tenant, id string) {
		t.Helper()
		for _, paper := range []string{"pack", "letters?format=docx", "export?format=order-csv", "export?format=ocds"} {
			got := r.get(want, "/api/tenants/"+tenant+"/runs/"+id+"/"+paper)
			if attached := strings.HasPrefix(got.Header.Get("Content-Disposition"), "attachment"); attached != (want == http.StatusOK) {
				t.Errorf("%s has the headers %v", paper, got.Header)
			}
		}
	}
	files := localtest.Workstations()
	files["case.yaml"] = strings.Replace(files["case.yaml"], "id: cedar,", "id: cedar, excluded: Same owner as Harbor,", 1)
	first := string(localtest.Publish(t, r.runner, files).RunID)
	each(http.StatusOK, "default", first)
	each(http.StatusNotFound, "other", first)
	run := "/api/tenants/default/runs/" + first
	for _, wrong := range []string{"pack?shared=no", "pack?omit=true", "letters", "letters?format=md&date=soon", "export?format=xml", "export?format=ocds&format=ocds"} {
		r.get(http.StatusBadRequest, run+"/"+wrong)
	}

	r.send(http.StatusBadRequest, http.MethodPut, "/api/tenants/default/buyer", "application/json", `{"challenge_days": -1}`)
	r.send(http.StatusOK, http.MethodPut, "/api/tenants/default/buyer", "application/json", `{"name": "Council", "challenge_days": 10}`)
	r.shows("/api/tenants/other/buyer", `"name":""`)
	letters := unzipped(r.get(http.StatusOK, run+"/letters?format=md&date=2026-03-01").body)
	letter, aside := string(must(fs.ReadFile(letters, "letter-cedar.md"))), string(must(fs.ReadFile(letters, "FOR-THE-BUYER-ONLY.txt")))
	if !strings.Contains(letter, "by 11 March 2026") || strings.Contains(letter, "Harbor") || !strings.Contains(aside, "Same owner as Harbor") {
		t.Errorf("%s\n%s", letter, aside)
	}

	second := localtest.Publish(t, r.runner, files)
	each(http.StatusConflict, "default", first)
	must(0, os.WriteFile(filepath.Join(second.Dir, "extra"), nil, 0o600))
	each(http.StatusConflict, "default", string(second.RunID))
	each(http.StatusConflict, "default", string(localtest.Publish(t, r.runner, localtest.Files{"case.yaml": "case_id: tie\nsuppliers: [{id: a, terms: {price: 1}}, {id: b, terms: {price: 1}}]"}).RunID))
}
