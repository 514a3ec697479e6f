package dashboard_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/dashboard"
)

func TestAnotherUserOfTheMachineIsRefusedEverything(t *testing.T) {
	r := newRig(t, dashboard.Config{Owner: dashboard.Owner{UID: os.Geteuid() + 1}})
	id := string(localtest.Publish(t, r.runner, localtest.Workstations()).RunID)
	route := "/api/tenants/default/runs/" + id
	for _, r.header = range []http.Header{{}, {"Authorization": {"Bearer "}}} {
		for _, path := range []string{"/", "/signin", "/runs/default/" + id, route, route + "/files/inputs/harbor.json", "/api/tenants/-/runs.csv"} {
			if body := r.get(http.StatusForbidden, path).body; !strings.Contains(body, "gives them tokens") || strings.Contains(body, "rfp-001") {
				t.Errorf("%s gives %s", path, body)
			}
		}
		r.send(http.StatusForbidden, http.MethodPost, route+"/decisions", "", `{"no_award": true, "by": "Board", "reason": "r"}`)
		r.send(http.StatusForbidden, http.MethodPost, "/signin", form, "token=")
		r.post(http.StatusForbidden, "default", "case.yaml", tie())
	}
}

func TestWhereUsersCannotBeToldApartTheOwnerHasAToken(t *testing.T) {
	if dashboard.NewOwner().Token != "" && os.Getenv("WSL_DISTRO_NAME") == "" {
		t.Error("Linux needs no token")
	}
	t.Setenv("WSL_DISTRO_NAME", "Ubuntu")
	owner := dashboard.NewOwner()
	owner.UID++
	r := newRig(t, dashboard.Config{Owner: owner})
	r.get(http.StatusSeeOther, "/")
	r.get(http.StatusUnauthorized, "/api/tenants/-/runs")
	r.send(http.StatusUnauthorized, http.MethodPost, "/signin", form, "token=")
	cookie := r.send(http.StatusSeeOther, http.MethodPost, "/signin", form, "token="+owner.Token).Cookies()[0]
	for _, r.header = range []http.Header{{"Cookie": {cookie.Name + "=" + cookie.Value}}, {"Authorization": {"Bearer " + owner.Token}}} {
		r.shows("/runs", "No runs yet")
	}
}
