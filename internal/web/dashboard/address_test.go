package dashboard_test

import (
	"net"
	"net/netip"
	"testing"

	"github.com/bidproof/bidproof/internal/web/dashboard"
)

func TestAServerForOthersGoesByItsHostsName(t *testing.T) {
	for _, c := range []struct {
		listening, want string
		hosts           []string
	}{
		{"[::]:8443", "bids.example.com:8443", []string{"bids.example.com", "bids"}},
		{"127.0.0.1:8080", "127.0.0.1:8080", []string{"bids.example.com"}},
		{"192.0.2.1:8443", "192.0.2.1:8443", nil},
	} {
		listening := net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.listening))
		if got := (dashboard.Config{Hosts: c.hosts}).Address(listening); got != c.want {
			t.Errorf("%s with the names %q is at %s, want %s", c.listening, c.hosts, got, c.want)
		}
	}
}
