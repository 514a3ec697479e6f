package dashboard

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

const (
	// stampName is the parameter of a form's address that holds TENANT.RANDOM: for whom, and on which showing of a page, it was opened.
	stampName = "form"
	// tokenField signs in whoever sends a form that was carried through the sign-in page.
	tokenField = "sign-in-token"
	// repeatLife is how long a form that is sent again gets its first answer.
	repeatLife = 10 * time.Minute
)

// postAction can match only a template's own markup, since a template escapes every < and " in what it shows.
var postAction = regexp.MustCompile(`(<(?:form|button)\b[^>]*\s(?:form)?action=")((?:&#|[^"#])*)([^>]*>)`)

// stamp marks each form of a page that posts.
func stamp(page []byte, caller api.Caller) []byte {
	mark := stampName + "=" + string(caller.Tenant) + "." + rand.Text()
	return postAction.ReplaceAllFunc(page, func(tag []byte) []byte {
		parts := postAction.FindSubmatch(tag)
		posts := bytes.Contains(tag, []byte(`method="post"`)) || bytes.HasPrefix(tag, []byte("<button"))
		if !posts || caller.Tenant == "" || bytes.Contains(parts[2], []byte(stampName+"=")) || bytes.HasPrefix(parts[2], []byte("/sign")) {
			return tag
		}
		joint := "?"
		if bytes.ContainsRune(parts[2], '?') {
			joint = "&amp;"
		}
		return fmt.Appendf(nil, "%s%s%s%s%s", parts[1], parts[2], joint, mark, parts[3])
	})
}

type filesKey struct{}

// filesOf returns the files of the form that r posts.
func filesOf(r *http.Request) []purchase.Incoming {
	files, _ := r.Context().Value(filesKey{}).([]purchase.Incoming)
	return files
}

// takeForm stands before the handler of every form. It reads the form, sees that its sender is signed in
// under the tenant for which it was opened, and handles it once. r has no caller where the sign-in has ended.
func (s *server) takeForm(w http.ResponseWriter, r *http.Request, next http.Handler) {
	form, err := s.readForm(w, r)
	if err != nil {
		s.refuse(w, r, err)
		return
	}
	defer form.Close()
	caller, opened := api.CallerOf(r.Context()), r.URL.Query().Get(stampName)
	if form.Fields.Has(tokenField) && len(form.Files) == 0 {
		caller, err = s.startSession(w, r, form.Fields.Get(tokenField))
	}
	form.Fields.Del(tokenField)
	switch tenant, _, _ := strings.Cut(opened, "."); {
	case err != nil:
	case caller.Tenant == "":
		err = api.Refuse(http.StatusUnauthorized, "you are no longer signed in, so nothing was recorded yet; sign in, and what you typed is sent")
	case opened != "" && tenant != string(caller.Tenant):
		err = api.Refuse(http.StatusConflict, "this form was opened under another tenant than %s, as which you are now signed in, so nothing was recorded; "+
			"sign in as you were, and what you typed is sent", caller.Tenant)
	}
	if err != nil {
		s.carry(w, r, form, err)
		return
	}
	// A browser drops the first of two clicks, whose work must still end.
	r = r.WithContext(context.WithValue(api.As(context.WithoutCancel(r.Context()), caller), filesKey{}, form.Files))
	query := r.URL.Query()
	query.Del(stampName)
	r.URL = &url.URL{Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: query.Encode()}
	r.Form, r.PostForm = form.Fields, form.Fields
	if opened == "" {
		next.ServeHTTP(w, r)
		return
	}
	s.repeats.once(w, r, fmt.Sprintf("%q %q %q %s", caller.Name, opened, r.URL, form.Digest()), next)
}

func (s *server) readForm(w http.ResponseWriter, r *http.Request) (*api.Received, error) {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		body := r.Body
		form, err := s.Service.Receive(w, r)
		if err != nil {
			_, _ = io.CopyN(io.Discard, body, api.MaxUpload) // a browser may show no answer until it has sent everything
		}
		return form, err
	}
	if r.Body = http.MaxBytesReader(w, r.Body, api.MaxFields); r.ParseForm() != nil {
		return nil, api.Refuse(http.StatusBadRequest, "the form could not be read; send it again")
	}
	return &api.Received{Fields: r.PostForm}, nil
}

// carry shows the sign-in page with a form's fields in it, so that signing in sends them.
func (s *server) carry(w http.ResponseWriter, r *http.Request, form *api.Received, cause error) {
	if s.Tokens == "" && s.Owner.Token == "" {
		s.refuse(w, r, api.Refuse(http.StatusConflict, "this form was opened while the server showed another tenant, so nothing was recorded; open it again"))
		return
	}
	problem := *s.Service.Explain(r.Context(), cause)
	if problem.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if len(form.Files) > 0 {
		problem.Message += ". A browser cannot send files twice, so choose those again afterwards"
		form.Fields.Del(thenField)
	}
	action := r.URL.RequestURI()
	if !ownPath.MatchString(action) {
		action = "/"
	}
	s.showSignIn(w, r, signInPage{action, tokenField, form.Fields}, &problem)
}

// repeats are the forms that are being handled, or were of late.
type repeats struct {
	mu   sync.Mutex
	sent map[string]*firstSend
}

type firstSend struct {
	at time.Time
	// turn is held while the form is handled, and guards location.
	turn sync.Mutex
	// location is where the form led. It stays empty for one that was refused.
	location string
}

// once handles a form, unless the same one has led somewhere already.
func (rs *repeats) once(w http.ResponseWriter, r *http.Request, key string, next http.Handler) {
	first := rs.first(key)
	first.turn.Lock()
	defer first.turn.Unlock()
	if first.location != "" {
		http.Redirect(w, r, first.location, http.StatusSeeOther)
		return
	}
	next.ServeHTTP(w, r)
	first.location = w.Header().Get("Location")
}

func (rs *repeats) first(key string) *firstSend {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.sent == nil {
		rs.sent = map[string]*firstSend{}
	}
	maps.DeleteFunc(rs.sent, func(_ string, old *firstSend) bool { return time.Since(old.at) > repeatLife })
	if rs.sent[key] == nil {
		rs.sent[key] = &firstSend{at: time.Now()}
	}
	return rs.sent[key]
}
