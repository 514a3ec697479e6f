package dashboard

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"os"
	"sync"

	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/peer"
)

var errNotOwner = api.Refuse(http.StatusForbidden, "this server admits only the user who started it; to admit others, that user gives them tokens (`--tokens`)")

// An Owner is the user who started a server that has no file of tokens.
type Owner struct {
	UID int
	// Token also admits the owner. It is empty where the system names the user of each connection.
	Token string
}

// NewOwner returns this process's user. Under WSL the browser runs on Windows, and its connections are relayed by root.
func NewOwner() Owner {
	if peer.Works() && os.Getenv("WSL_DISTRO_NAME") == "" {
		return Owner{UID: os.Geteuid()}
	}
	return Owner{os.Geteuid(), rand.Text()}
}

type peerKey struct{}

// ConnContext must be that of the http.Server, or no request is known to be the owner's.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, sync.OnceValues(func() (int, error) { return peer.User(conn) }))
}

func (o Owner) sent(r *http.Request) bool {
	user, known := r.Context().Value(peerKey{}).(func() (int, error))
	if !known {
		return false
	}
	uid, err := user()
	return err == nil && uid == o.UID
}
