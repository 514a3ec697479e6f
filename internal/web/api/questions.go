package api

import (
	"net/http"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// maxEffects bounds the evaluations that one question costs. A tie has an option for each bid.
const maxEffects = 12

// Asked is a question with what each answer would do.
type Asked struct {
	Question *award.Question `json:"question"`
	Choices  []Choice        `json:"choices"`
}

// A Choice has an Effect unless it takes a value. It may then have a Turning.
type Choice struct {
	award.Option
	Effect  *audit.Effect `json:"effect,omitempty"`
	Turning string        `json:"turning,omitempty"`
}

// Question returns one of a verified run's questions, open or answered.
func (d *Detail) Question(id string) (*award.Question, error) {
	if d.Record == nil {
		return nil, Refuse(http.StatusConflict, "this run has no report or does not verify, so its questions cannot be answered")
	}
	if q := d.Record.Comparison.Question(id); q != nil {
		return q, nil
	}
	return nil, Refuse(http.StatusNotFound, "this run has no such question")
}

// Ask works out the choices of a question that Question returned.
func (d *Detail) Ask(q *award.Question) Asked {
	asked := Asked{Question: q}
	for i, o := range q.Options {
		c := Choice{Option: o}
		if o.TakesValue() {
			c.Turning = d.Record.Turning(q, o)
		} else if i < maxEffects || o.Answer == award.Exclude {
			c.Effect, _ = d.Record.Preview(q, o.Answer) // one that cannot be given says why when it is
		}
		asked.Choices = append(asked.Choices, c)
	}
	return asked
}

func (s *Service) getQuestion(w http.ResponseWriter, r *http.Request) error {
	query, err := only(r, "answer")
	if err != nil {
		return err
	}
	d, err := s.Run(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	q, err := d.Question(r.PathValue("question"))
	if err != nil {
		return err
	}
	if !query.Has("answer") {
		return answer(w, http.StatusOK, d.Ask(q))
	}
	effect, err := d.Record.Preview(q, query.Get("answer"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, Asked{q, []Choice{{Option: award.Option{Answer: query.Get("answer")}, Effect: effect}}})
}
