package dashboard

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
)

// Answerable reports whether the page offers a form for the run's questions.
func (p runPage) Answerable() bool {
	return p.Verification.Verified && p.Latest == nil && len(p.Decisions) == 0 && p.Form.NoDecision == nil && p.Form.NoUpload == nil
}

// NeedsValue reports whether some way to answer a question takes a value.
func (runPage) NeedsValue(q award.Question) bool {
	return slices.ContainsFunc(q.Options, award.Option.TakesValue)
}

// Answering reports whether the page's problem is that of the answers' form.
func (p runPage) Answering() bool { return p.Form.Sent.Has("question") }

func (s *server) answer(w http.ResponseWriter, r *http.Request) error {
	ctx, form := r.Context(), r.PostForm
	reply := audit.Reply{By: form.Get("by"), Reason: strings.ReplaceAll(form.Get("reason"), "\r\n", "\n")}
	for _, id := range form["question"] {
		option, value := award.Option{Answer: form.Get("option-" + id)}, strings.TrimSpace(form.Get("value-"+id))
		if value != "" && !option.TakesValue() {
			return s.showRun(w, r, &api.Problem{Status: http.StatusBadRequest, Message: fmt.Sprintf("%.40q goes with no answer that takes a value; choose one that does, or clear it", value)})
		}
		if option.Answer != "" {
			reply.Answers = append(reply.Answers, audit.Said{Question: id, Answer: option.With(value)})
		}
	}
	batch, err := s.Service.Answer(ctx, r.PathValue("tenant"), r.PathValue("run"), reply)
	if err != nil {
		return s.showRun(w, r, s.Service.Explain(ctx, err))
	}
	http.Redirect(w, r, batchURL(batch), http.StatusSeeOther)
	return nil
}
