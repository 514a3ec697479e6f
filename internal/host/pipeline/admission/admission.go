// Package admission is the admit stage over the inbox.
package admission

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/attest/kms"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// A Handler is the state machine's first task.
type Handler struct {
	env         pipeline.Env
	inbox, work *s3.Store
	past        *history.Past
}

// New returns the admit function.
func New(env pipeline.Env) *Handler {
	past := &history.Past{Reports: s3.New(env.AWS, env.ReportsBucket), Keys: func(ctx context.Context) ([]attest.PublicKey, error) {
		return publicKey(ctx, env, env.SigningKey)
	}}
	return &Handler{env, s3.New(env.AWS, env.InboxBucket), s3.New(env.AWS, env.WorkBucket), past}
}

// Input is the task's payload.
type Input struct {
	Execution pipeline.Execution `json:"execution"`
}

// Handle admits the execution's upload, asks to be called again later, or rejects it.
func (h *Handler) Handle(ctx context.Context, in Input) (pipeline.Admitted, error) {
	upload, origin, err := in.Execution.Origin()
	log := h.env.For(origin, origin.Batch).With("key", upload.Key, "execution", in.Execution.Name)
	var batch *pipeline.Batch
	if err != nil {
		err = run.AsError(run.InvalidInput, err)
	} else {
		batch, err = h.admit(ctx, upload, origin)
	}

	waited := time.Since(origin.Started)
	if errors.Is(err, admit.ErrSourceNotReady) && waited < h.env.Timers.SourceWait {
		log.Info("waiting for a source", "cause", err)
		// The pauses grow with the wait, so that even the longest leaves room in the execution's history.
		return pipeline.Admitted{Next: pipeline.NextWait, WaitSeconds: 1 + int(waited.Seconds())/4}, nil
	}
	if cause, invalid := errors.AsType[*run.Error](err); invalid {
		message := cause.Message
		if errors.Is(err, admit.ErrSourceNotReady) {
			message += " (the pipeline waited " + h.env.Timers.SourceWait.String() + " for it; upload the case file again afterwards)"
		}
		log.Info("rejected the case", "cause", message)
		return pipeline.Admitted{Next: pipeline.NextReject, Rejection: &pipeline.Rejection{
			Origin: origin, Label: origin.Label, Error: &run.Error{Code: cause.Code, Message: pipeline.Clip(message)},
		}}, nil
	} else if err != nil {
		log.Error("the case could not be admitted", "error", err)
		return pipeline.Admitted{}, err
	}
	h.env.Emit(log, "admitted the case", deployment.Metrics{deployment.RunsStarted: 1})
	return pipeline.Admitted{Next: pipeline.NextWork, Batch: batch, Group: h.env.Group(origin.Tenant, origin.Batch), TimeoutSeconds: int(h.env.Timers.State.Seconds())}, nil
}

// admit keeps to the first admission of a batch, since the inbox may have changed before a retry.
func (h *Handler) admit(ctx context.Context, upload deployment.Upload, origin run.Origin) (*pipeline.Batch, error) {
	key := deployment.AdmissionKey(origin.Tenant, origin.Batch)
	admission, ref, err := pipeline.Find[run.Admission](ctx, h.work, key)
	if errors.Is(err, store.ErrNotFound) {
		var request admit.Request
		if request, err = h.request(ctx, upload, origin); err != nil {
			return nil, err
		}
		if admission, err = admit.Admit(ctx, h.work, request); err != nil {
			return nil, err
		}
		admission, ref, err = pipeline.Settle(ctx, h.work, key, admission)
	}
	if err != nil {
		return nil, err
	}
	return &pipeline.Batch{Origin: admission.Origin, Admission: ref}, nil
}

func (h *Handler) request(ctx context.Context, upload deployment.Upload, origin run.Origin) (r admit.Request, err error) {
	if !upload.Answers() {
		r, err = open(ctx, h.inbox, upload, origin)
		r.Past = h.past
		return r, err
	}
	object, err := h.inbox.Read(ctx, s3.Query{Key: upload.Key, Version: upload.Version, Limit: pipeline.MaxClaimBytes})
	if err != nil {
		return r, err
	}
	keys, err := publicKey(ctx, h.env, h.env.DecisionKey)
	if err != nil {
		return r, err
	}
	s, _, err := attest.Open[run.Order](object.Data, keys)
	if err != nil || !slices.Equal(s.Subjects, []attest.Subject{attest.SubjectOf(upload.Key, nil)}) {
		return r, run.Errorf(run.InvalidInput, "%s does not hold answers that this deployment signed for that place; send them with `bidproof answer` or the API", upload.Key)
	}
	return admit.Again(h.past, &s.Predicate, origin), nil
}

func publicKey(ctx context.Context, env pipeline.Env, id string) ([]attest.PublicKey, error) {
	key, err := kms.Open(ctx, env.AWS, id)
	if err != nil {
		return nil, err
	}
	public, err := attest.PublicKeyOf(key.Public())
	return []attest.PublicKey{public}, err
}
