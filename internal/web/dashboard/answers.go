package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/web/api"
)

// Closed says why the run's questions cannot be answered here. It is empty where they can.
func (p runPage) Closed() string {
	switch {
	case p.Record == nil:
		return "Only a run that verifies can be answered."
	case p.Latest != nil:
		return "A later run has replaced this one."
	case len(p.Decisions) > 0:
		return "This run is decided, so its questions are closed."
	}
	if err := cmp.Or(p.Form.NoDecision, p.Form.NoUpload); err != nil {
		return sentence(err)
	}
	return ""
}

// Said puts an answer in the words of the choice that it was.
func (runPage) Said(a award.Answered) string {
	kind, value, _ := strings.Cut(a.Answer.Answer, ":")
	said := a.Answer.Answer
	for _, o := range a.Question.Options {
		switch {
		case strings.EqualFold(o.Answer, a.Answer.Answer):
			return o.Means
		case o.TakesValue() && strings.HasPrefix(o.Answer, kind+":") && (said == a.Answer.Answer || strings.HasSuffix(o.Answer, "%") && strings.HasSuffix(value, "%")):
			means, _, _ := strings.Cut(o.Means, ";")
			said = means + ": " + value
		}
	}
	return said
}

type questionPage struct {
	runPage
	Question award.Question
	Choices  []choice
	// Number counts from 1 among the open questions. It is 0 for one that has an Earlier answer.
	Number, Of     int
	Previous, Next string
	Earlier        *award.Answered
	By, Reason     string
	// Recorded is set just after an answer.
	Recorded bool
}

type choice struct {
	api.Choice
	Chosen bool
	// Field names its value, which is of a Kind such as "amount" or "item", and Typed is what that holds.
	Field, Kind string
	Typed       []string
	// Fault says why the value does not fit.
	Fault string
}

// Label words the choice for a page, on which its value is typed only once it is chosen.
func (c choice) Label() string {
	return strings.NewReplacer("by that amount", "by an amount", "by that percentage", "by a percentage", ", as in item:1,2", "").Replace(c.Means)
}

// Has reports whether an item is among those that were chosen.
func (c choice) Has(item string) bool { return slices.Contains(c.Typed, item) }

// A valueKind is what an option's word in capitals stands for.
type valueKind struct{ Label, Example string }

var valueKinds = map[string]valueKind{
	"amount": {"Amount", "1250.50"}, "percent": {"Percentage", "12"}, "number": {"Number", "4.5"}, "rate": {"Rate", "1.08"},
	"date": {"Date, and the time if it matters", "2026-02-15 14:00"}, "currency": {"Currency", "EUR"}, "text": {"Value", ""}, "item": {"Items", ""},
}

// Value describes the field of a choice that takes one.
func (c choice) Value() valueKind { return valueKinds[c.Kind] }

func kindOf(o award.Option) string {
	if _, word, _ := strings.Cut(o.Answer, ":"); o.TakesValue() {
		return strings.ToLower(strings.TrimSuffix(word, "%"))
	}
	return ""
}

// Item describes one that an answer may name.
func (p questionPage) Item(id string) string {
	for _, item := range p.Record.Comparison.Items {
		if item.ID == id && item.Description != "" && item.Description != id {
			return fmt.Sprintf("%s: %.120s", id, item.Description)
		}
	}
	return id
}

// Source is the address of the question's first passage, or else of the first place that it names, or else of its bid's price.
func (p questionPage) Source() string {
	q := p.Question
	if i := slices.IndexFunc(q.Quotes, func(quote award.Quote) bool { return p.Shows(quote.At) }); i >= 0 {
		return fmt.Sprintf("%s/source?question=%s&quote=%d#mark", runURL(p.Run), q.ID, i)
	}
	for _, piece := range p.Cited(q.Text) {
		if piece.Link != "" {
			return piece.Link
		}
	}
	if len(q.Suppliers) == 0 {
		return ""
	}
	return p.Bid("", q.Suppliers[0]).Source + "#mark"
}

// Misread returns the file whose columns a buyer could name, where the question is that it was not understood.
func (p questionPage) Misread() string {
	if q := p.Question; len(q.Suppliers) > 0 && (q.Code == award.UnprovenReading || q.Code == award.UnreadableProposal) {
		if b := p.Bid("", q.Suppliers[0]); b != nil && b.File != p.Record.Admission.Case.File {
			return b.File
		}
	}
	return ""
}

// answerTo returns the answer that a form gives with an option. A figure may be typed as it is printed.
func answerTo(q *award.Question, o award.Option, typed []string, currency money.Currency) (string, error) {
	value, kind := strings.TrimSpace(strings.Join(typed, ",")), kindOf(o)
	switch {
	case kind == "":
		return o.Answer, nil
	case value == "":
		return "", fmt.Errorf("this choice needs its %s", strings.ToLower(valueKinds[kind].Label))
	case kind == "date":
		if day, time, timed := strings.Cut(value, " "); timed {
			value = day + "T" + time + map[bool]string{true: ":00"}[strings.Count(time, ":") == 1]
		}
	case slices.Contains([]string{"amount", "percent", "number", "rate"}, kind):
		read := notation.Style{Currencies: []money.Currency{currency}}.Amount
		if kind == "amount" {
			read = notation.Style{Currencies: []money.Currency{currency}}.Total
		}
		a, err := read(strings.TrimPrefix(value, "+"))
		switch {
		case err != nil:
			return "", err
		case a.Percent && kind != "percent", a.Money && kind == "percent":
			return "", fmt.Errorf("%s is no %s; write it like %s", notation.Quote(value), kind, valueKinds[kind].Example)
		case a.Currency != "" && !strings.Contains(o.Means, string(a.Currency)):
			return "", fmt.Errorf("%s names a currency that this choice does not; write the figure alone, as the choice counts it", notation.Quote(value))
		}
		value = a.Value.String()
	}
	if q.Check(o.With(value)) != nil {
		return "", fmt.Errorf("%s is not among the values that this choice takes, which are written like %s", notation.Quote(value), cmp.Or(valueKinds[kind].Example, "those listed"))
	}
	return o.With(value), nil
}

// typedFor returns what a form holds for one of a question's options. A form with one field for them all may use that.
func typedFor(form url.Values, q *award.Question, option int) (field string, typed []string) {
	field = fmt.Sprintf("value-%s-%d", q.ID, option)
	if !form.Has(field) && form.Get("option-"+q.ID) == q.Options[option].Answer {
		return field, form["value-"+q.ID]
	}
	return field, form[field]
}

func (s *server) questions(w http.ResponseWriter, r *http.Request) error {
	body, err := s.openRun(r, r.PathValue("run"))
	if err != nil {
		return err
	}
	id := r.URL.Query().Get("id")
	if id == "" && len(body.Summary.Questions) == 0 {
		http.Redirect(w, r, runURL(body.Run), http.StatusSeeOther)
		return nil
	} else if id == "" {
		id = body.Summary.Questions[0].ID
	}
	return s.showQuestion(w, r, body, id, nil)
}

// showQuestion fills the form with whatever r sent.
func (s *server) showQuestion(w http.ResponseWriter, r *http.Request, asked runPage, id string, problem error) error {
	q, err := asked.Question(id)
	if err != nil {
		return err
	}
	c, form := &asked.Record.Comparison, r.PostForm
	body := questionPage{runPage: asked, Question: *q, Of: len(c.Questions), By: form.Get("by"), Reason: form.Get("reason"), Recorded: r.URL.Query().Has("recorded")}
	body.Number = 1 + slices.IndexFunc(c.Questions, func(other award.Question) bool { return other.ID == id })
	if body.Number > 1 {
		body.Previous = c.Questions[body.Number-2].ID
	}
	if 0 < body.Number && body.Number < body.Of {
		body.Next = c.Questions[body.Number].ID
	}
	for i, a := range c.Answered {
		if a.Question.ID == id && body.Number == 0 {
			body.Earlier = &c.Answered[i]
		}
		if body.Recorded && !form.Has("by") {
			body.By = a.Answer.By
		}
	}
	for i, option := range asked.Ask(q).Choices {
		shown := choice{Choice: option, Kind: kindOf(option.Option), Chosen: form.Get("option-"+id) == option.Answer}
		if shown.Field, shown.Typed = typedFor(form, q, i); shown.Chosen && (shown.Effect == nil || shown.Kind != "") {
			answer, err := answerTo(q, option.Option, shown.Typed, c.Currency)
			if err == nil {
				shown.Effect, err = asked.Record.Preview(q, answer)
			}
			if err != nil && (problem != nil || strings.Join(shown.Typed, "") != "") {
				shown.Fault = sentence(err)
			}
		}
		body.Choices = append(body.Choices, shown)
	}
	p := &page{Title: "A question about " + asked.Run.CaseID, Body: body, Section: "runs"}
	if problem != nil {
		p.Problem = s.Service.Explain(r.Context(), problem)
	}
	s.show(w, r, "question", p)
	return nil
}

// replyOf reads a form's answers. Its error comes with the question that it is about.
func replyOf(form url.Values, asked runPage) (reply audit.Reply, about string, _ error) {
	reply = audit.Reply{By: form.Get("by"), Reason: strings.TrimSpace(strings.ReplaceAll(form.Get("reason"), "\r\n", "\n"))}
	for _, id := range form["question"] {
		q, err := asked.Question(id)
		if err != nil {
			return reply, id, err
		}
		chosen := form.Get("option-" + id)
		if chosen == "" {
			continue
		}
		answer := chosen // a page may send a whole answer, such as item:2
		if i := slices.IndexFunc(q.Options, func(o award.Option) bool { return o.Answer == chosen }); i >= 0 {
			_, typed := typedFor(form, q, i)
			answer, err = answerTo(q, q.Options[i], typed, asked.Record.Comparison.Currency)
		}
		switch {
		case err != nil:
			return reply, id, api.Refuse(http.StatusBadRequest, "nothing was recorded yet: %v", err)
		case answer == award.Exclude && reply.Reason == "":
			return reply, id, api.Refuse(http.StatusBadRequest, "nothing was recorded yet: a bid is set aside only for a reason, which its supplier may ask to see; give one")
		}
		reply.Answers = append(reply.Answers, audit.Said{Question: id, Answer: answer})
	}
	if len(reply.Answers) == 0 {
		return reply, form.Get("question"), api.Refuse(http.StatusBadRequest, "nothing was recorded yet: choose an answer")
	}
	return reply, reply.Answers[0].Question, nil
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) error {
	asked, err := s.openRun(r, r.PathValue("run"))
	if err != nil {
		return err
	}
	if r.PostForm.Has("preview") {
		return s.showQuestion(w, r, asked, r.PostForm.Get("question"), nil)
	}
	var batch *api.Batch
	reply, about, err := replyOf(r.PostForm, asked)
	if err == nil {
		batch, err = s.Service.Answer(r.Context(), r.PathValue("tenant"), r.PathValue("run"), reply)
	}
	// What was typed moves to the run that stands, if that asks the same.
	if errors.Is(err, audit.ErrReplaced) && asked.Latest != nil {
		if latest, _ := s.openRun(r, string(asked.Latest.ID)); latest.Detail != nil && latest.Record != nil && latest.Record.Comparison.Question(about) != nil {
			asked, err = latest, api.Refuse(http.StatusConflict, "the case was run again while you had this open, so nothing was recorded yet; this is its latest run, so look again and send your answer")
		}
	}
	if err != nil {
		return s.showUnsent(w, r, asked, about, err)
	}
	position := slices.IndexFunc(asked.Summary.Questions, func(q award.Question) bool { return q.ID == about })
	_, query, _ := strings.Cut(batchURL(batch), "?")
	http.Redirect(w, r, fmt.Sprintf("%s/answered/%s?%s&n=%d", runURL(asked.Run), batch.ID, query, position), http.StatusSeeOther)
	return nil
}

// showUnsent gives back what was typed, also where its question can no longer be shown.
func (s *server) showUnsent(w http.ResponseWriter, r *http.Request, asked runPage, id string, cause error) error {
	if _, err := asked.Question(id); err == nil {
		return s.showQuestion(w, r, asked, id, cause)
	}
	problem := *s.Service.Explain(r.Context(), cause)
	if reason := r.PostForm.Get("reason"); reason != "" {
		problem.Message += ".\nYour reason was: " + reason
	}
	return &problem
}

// answered waits for the run that an answer makes, and goes on to its next question.
func (s *server) answered(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant := r.Context(), r.PathValue("tenant")
	batch, err := s.Service.Batch(ctx, tenant, r.PathValue("batch"))
	if err != nil || !batch.Done {
		return s.batch(w, r)
	}
	asked, err := s.openRun(r, r.PathValue("run"))
	if err != nil || asked.Latest == nil {
		return s.batch(w, r)
	}
	latest, err := s.Service.Run(ctx, tenant, string(asked.Latest.ID))
	if err != nil {
		return err
	}
	next := runURL(latest.Run)
	if open := latest.Summary.Questions; len(open) > 0 {
		n, _ := strconv.Atoi(r.URL.Query().Get("n")) // without it, the first will do
		next += "/questions?recorded&id=" + open[max(n, 0)%len(open)].ID
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}
