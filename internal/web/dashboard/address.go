package dashboard

import (
	"net"
	"strconv"

	"github.com/bidproof/bidproof/internal/record/run"
)

// CheckAddress refuses a server that others could reach with no token.
func (c Config) CheckAddress(address string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return nil, run.Errorf(run.InvalidInput, "--listen: %v; write HOST:PORT, such as 127.0.0.1:8080", err)
	case c.Tokens != "":
	case !resolved.IP.IsLoopback():
		return nil, run.Errorf(run.InvalidInput, "--listen %s can be reached from other machines, so it needs --tokens; `bidproof token` makes that file", address)
	case len(c.Hosts) > 0:
		return nil, run.Errorf(run.InvalidInput, "--host is for a server that others reach, so it needs --tokens; `bidproof token` makes that file")
	}
	return resolved, nil
}

// Address returns where a browser finds the server. A certificate is for the host's name, but on loopback that name is a proxy's.
func (c Config) Address(listening *net.TCPAddr) string {
	if len(c.Hosts) == 0 || listening.IP.IsLoopback() {
		return listening.String()
	}
	return net.JoinHostPort(c.Hosts[0], strconv.Itoa(listening.Port))
}
