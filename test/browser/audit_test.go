package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/test/browser"
	"github.com/bidproof/bidproof/test/expect"
)

func TestAnAuditFindsEachKindOfFault(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><html lang=en><title>Faults</title>
			<style>@media (prefers-color-scheme: dark) { p { color: #eee } }</style>
			<p style="width: 500px">Pass --currency, or set method.award or exchange_rates: in the case.</p>`)
	}))
	defer server.Close()
	tab := browser.New(t)
	tab.Open(server.URL)
	expect.InOrder(t, strings.Join(tab.Faults("faults"), "\n"), "in dark, color-contrast", "wider than 360", "--currency", "method.award", "exchange_rates:")
}
