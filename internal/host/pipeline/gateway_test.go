package pipeline_test

import (
	"net"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/service"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/worker"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/correlate"
	"github.com/bidproof/bidproof/test/awstest"
)

// governed returns a worker whose calls go through a gateway over files, with its token and that gateway's log.
func (r *rig) governed(a *run.Admission) (*worker.Worker, string, *ledger.File) {
	dir := r.TempDir()
	config, log, err := service.Folder(dir).Open()
	r.must(err)
	r.Cleanup(func() { r.must(log.Close()) })
	rules, err := policy.Standard(r.env.Settings, "", []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	r.must(err)
	r.must(os.WriteFile(filepath.Join(dir, service.PolicyFile), rules, 0o600))
	secret, err := r.env.APISecret(r.Context(), supplierKey)
	r.must(err)
	r.must(os.WriteFile(service.Folder(dir).SecretFile(supplierKey), []byte(encode(secret)), 0o600))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	go func() { _ = service.Serve(r.Context(), config, listener) }()

	key, err := config.TokenKey(r.Context())
	r.must(err)
	minted, err := key.Mint(token.For(a.Tenant, a.Batch, a.OnlyCase(), 1, time.Now().Add(time.Hour)))
	r.must(err)
	ca, err := os.ReadFile(filepath.Join(dir, service.CAFile))
	r.must(err)
	w := r.worker(a)
	w.Gateway, w.Features = listener.Addr().String(), append(w.Features, evidence.Gateway)
	manifest := path.Join(thePod.In(), pipeline.ManifestFile)
	r.aws.Always("PUT /work/"+manifest, awstest.Reply{})
	r.replace(r.work, manifest,
		encode(pipeline.Assignment{Schema: pipeline.AssignmentSchema, Attempt: 1, Admission: a, Gateway: client.Pass{Token: minted, CA: string(ca)}}))
	return w, minted, log
}

func TestACaseThatTheGatewayWouldRefuseDoesNotStopTheOthers(t *testing.T) {
	r := newRig(t)
	_, a := r.admission(r.submit(localtest.Files{"bids.csv": "case,supplier,price\n2026/07,elm,1000\n../x,elm,1000\nroad,oak,900\n"}, "bids.csv", run.Options{}))
	w, _, log := r.governed(a)
	reads := len(r.aws.Calls("GetSecretValue"))
	claims := r.claims(w)
	if len(claims) != 3 || len(r.aws.Calls("GetSecretValue")) != reads {
		t.Fatalf("there are %d claims, or the pod read a secret", len(claims))
	}
	listed := []run.ID{claims[0].Evidence.RunID, claims[1].Evidence.RunID, claims[2].Evidence.RunID}
	if v, err := correlate.Gateway(t.Context(), log, a, listed[:1], claims[0], run.Verdict{}); err != nil || v.Error == nil {
		t.Errorf("a Job that called for a case and then dropped it gave %+v, %v", v, err)
	}
	for _, claim := range claims {
		v, err := correlate.Gateway(t.Context(), log, a, listed, claim, run.Verdict{Error: claim.Evidence.Error})
		r.must(err)
		if odd := claim.Evidence.CaseID == "../x"; odd != (v.Error != nil) || odd && !strings.Contains(v.Error.Message, "rename the case") {
			t.Errorf("%s: %v", claim.Evidence.CaseID, v.Error)
		}
	}
}

func TestTheWorkerScansForItsToken(t *testing.T) {
	r := newRig(t)
	_, a := r.admission(r.submit(localtest.Workstations(), "case.yaml", run.Options{}))
	w, minted, _ := r.governed(a)
	w.Scratch = fstest.MapFS{"left": {Data: []byte(minted)}}
	if err := w.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "left holds one of the run's keys") {
		t.Error(err)
	}
}

func TestAClaimThatHoldsTheTokenNeverLeavesThePod(t *testing.T) {
	r := newRig(t)
	_, a := r.admission(r.submit(localtest.Workstations(), "case.yaml", run.Options{}))
	w, minted, _ := r.governed(a)
	manifest := path.Join(thePod.In(), pipeline.ManifestFile)
	assignment, _, err := pipeline.Find[pipeline.Assignment](t.Context(), r.work, manifest)
	r.must(err)
	assignment.Admission.Case.Description = minted
	r.replace(r.work, manifest, encode(assignment))
	r.must(w.Run(t.Context()))
	claim, err := r.work.Get(t.Context(), pipeline.ClaimKey(thePod, a.Batch))
	if err != nil || strings.Contains(string(claim), minted) || !strings.Contains(string(claim), "holds one of the run's keys") {
		t.Errorf("the claim is %s, %v", claim, err)
	}
}
