package dashboard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/bearer"
)

const (
	cookieName  = "bidproof-session"
	sessionLife = 12 * time.Hour
)

var errNoToken = api.Refuse(http.StatusUnauthorized, "that is not a token of this server; ask its operator for one")

// sessions keep the token itself out of the browser's cookies.
type sessions struct {
	mu   sync.Mutex
	open map[string]session
}

type session struct {
	digest string
	ends   time.Time
}

func (s *sessions) start(digest string) (id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[string]session{}
	}
	maps.DeleteFunc(s.open, func(_ string, old session) bool { return time.Now().After(old.ends) })
	id = rand.Text()
	s.open[id] = session{digest, time.Now().Add(sessionLife)}
	return id
}

// digest returns that of the token with which r's browser signed in, or "".
func (s *sessions) digest(r *http.Request) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cookie, err := r.Cookie(cookieName); err == nil && time.Now().Before(s.open[cookie.Value].ends) {
		return s.open[cookie.Value].digest
	}
	return ""
}

func (s *sessions) end(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cookie, err := r.Cookie(cookieName); err == nil {
		delete(s.open, cookie.Value)
	}
}

// holder reads the file each time, so that deleting a line ends that token and its sessions at once.
func (s *server) holder(digest string) (api.Caller, error) {
	if s.Tokens == "" {
		if s.Owner.Token == "" || digest != bearer.Digest(s.Owner.Token) {
			return api.Caller{}, errNoToken
		}
		return s.owner(), nil
	}
	grants, err := bearer.Load(s.Tokens)
	if err != nil {
		return api.Caller{}, err
	}
	g, known := grants[digest]
	if !known || s.Tenant != "" && g.Tenant != s.Tenant {
		return api.Caller{}, errNoToken
	}
	return api.Caller{Name: g.Name, Tenant: g.Tenant, MayDecide: g.MayDecide}, nil
}

func (s *server) owner() api.Caller {
	return api.Caller{Tenant: cmp.Or(s.Tenant, api.Every), MayDecide: true}
}

func (s *server) caller(r *http.Request) (api.Caller, error) {
	if s.Tokens == "" {
		if s.Owner.sent(r) {
			return s.owner(), nil
		} else if s.Owner.Token == "" {
			return api.Caller{}, errNotOwner
		}
	}
	if header := r.Header.Get("Authorization"); header != "" {
		return s.holder(bearer.Digest(bearer.FromHeader(header)))
	}
	return s.holder(s.sessions.digest(r))
}

func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch caller, err := s.caller(r); {
		case r.Method == http.MethodPost && !isAPI(r) && (err == nil || errors.Is(err, errNoToken)):
			s.takeForm(w, r.WithContext(api.As(r.Context(), caller)), next)
		case err == nil:
			next.ServeHTTP(w, r.WithContext(api.As(r.Context(), caller)))
		case !errors.Is(err, errNoToken):
			s.refuse(w, r, err)
		case !isAPI(r):
			http.Redirect(w, r, "/signin?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			s.refuse(w, r, api.Refuse(http.StatusUnauthorized, "sign in, or send a token as Authorization: Bearer TOKEN"))
		}
	})
}

func (s *server) signInForm(w http.ResponseWriter, r *http.Request) {
	s.showSignIn(w, r, signInTo(r.URL.Query().Get("next")), nil)
}

// A signInPage sends a token to Action, with the fields that it carries.
type signInPage struct {
	Action, Field string
	Carried       url.Values
}

func signInTo(next string) signInPage {
	return signInPage{"/signin", "token", url.Values{"next": {next}}}
}

func (s *server) showSignIn(w http.ResponseWriter, r *http.Request, body signInPage, err error) {
	p := &page{Title: "Sign in", Body: body}
	if err != nil {
		p.Problem = s.Service.Explain(r.Context(), err)
	}
	s.show(w, r, "signin", p)
}

// ownPath matches no address that a browser would take for another site's.
var ownPath = regexp.MustCompile(`^/([0-9A-Za-z?][!-\[\]-~]*)?$`)

const maxSignIn = 64 << 10

func (s *server) startSession(w http.ResponseWriter, r *http.Request, token string) (api.Caller, error) {
	digest := bearer.Digest(strings.TrimSpace(token))
	caller, err := s.holder(digest)
	if err == nil {
		http.SetCookie(w, &http.Cookie{
			Name: cookieName, Value: s.sessions.start(digest), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
			Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
		})
	}
	return caller, err
}

func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxSignIn)
	next := r.PostFormValue("next")
	if _, err := s.startSession(w, r, r.PostFormValue("token")); err != nil {
		s.showSignIn(w, r, signInTo(next), err)
		return
	}
	if !ownPath.MatchString(next) {
		next = "/"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request) {
	s.sessions.end(r)
	http.SetCookie(w, &http.Cookie{Name: cookieName, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/signin", http.StatusSeeOther)
}
