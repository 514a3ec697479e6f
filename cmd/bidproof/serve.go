package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/bearer"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
)

type serveFlags struct {
	dashboard.Config
	uploads                   local.Config
	store, listen, deployment string
	cert, certKey             string
	keyFiles                  []string
	reindex                   bool
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the dashboard and its API",
		Long: "Shows the runs in a folder or a deployment's reports bucket, and takes uploads and decisions.\n" +
			"It admits only the user who started it. To admit others, or on any address but loopback, give --tokens.",
		Example: "  bidproof serve\n  bidproof serve --store s3://REPORTS_BUCKET --key ~/.config/bidproof/bidproof-reports.pem\n" +
			"  bidproof serve --listen :8443 --host bids.example.com --tokens tokens.jsonl --tls-cert cert.pem --tls-key key.pem",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.store, "store", "bidproof-runs", "the `folder` of runs, or s3://BUCKET")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the `address` to listen on")
	flags.StringArrayVar(&f.keyFiles, "key", nil, "trust the public key in this `file`, beside your own (repeatable)")
	flags.StringVar((*string)(&f.Tenant), "tenant", "", "serve only the tenant of this `name`")
	flags.StringVar(&f.Tokens, "tokens", "", "demand a token from this `file`, which bidproof token writes")
	flags.StringArrayVar(&f.Hosts, "host", nil, "also answer to this host `name` (repeatable)")
	flags.StringVar(&f.cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&f.certKey, "tls-key", "", "the PEM `file` of that certificate's key")
	flags.StringVar(&f.deployment, "deployment", "", "for a bucket, the `file` that make deploy wrote (default: as for submit)")
	flags.StringVar(&f.uploads.Model, "model", local.NoModel, "the `model` that explains the awards of uploads to a folder, as for run")
	flags.StringVar(&f.uploads.ModelURL, "model-url", "", "the model's base `URL`")
	flags.BoolVar(&f.reindex, "reindex", false, "read every run again before serving")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	ctx, messages := cmd.Context(), cmd.ErrOrStderr()
	listener, scheme, err := f.listener()
	if err != nil {
		return err
	}
	defer listener.Close()
	backend, closeBackend, err := f.backend(cmd)
	if err != nil {
		return err
	}
	defer closeBackend()
	f.Service = &api.Service{Backend: backend, Handover: handoverFor(cmd, backend), Log: slog.New(slog.NewTextHandler(messages, nil))}
	viewer := &local.Viewer{}
	defer viewer.Close()
	f.Service.Viewer.Show = viewer.Show
	if err := f.readStore(cmd); err != nil {
		return fmt.Errorf("reading %s: %w", f.store, err)
	}
	listening := listener.Addr().(*net.TCPAddr)
	if scheme == "http" && !listening.IP.IsLoopback() {
		fmt.Fprintln(messages, "Tokens and bids will cross the network unencrypted; give --tls-cert and --tls-key, or put a TLS proxy in front.")
	}
	if f.Tokens == "" {
		if f.Owner = dashboard.NewOwner(); f.Owner.Token != "" {
			fmt.Fprintf(messages, "This system does not say which user connects, so sign in with this token, or send it as Authorization: Bearer TOKEN.\n%s\n", f.Owner.Token)
		}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s at %s://%s\n", f.store, scheme, f.Address(listening))

	server := &http.Server{
		Handler: dashboard.New(f.Config), ConnContext: dashboard.ConnContext,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 15 * time.Minute, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		fmt.Fprintln(messages, "Stopping once the uploads in hand have ended; Ctrl-C again stops at once.")
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// listener checks every flag before it opens the port.
func (f *serveFlags) listener() (listener net.Listener, scheme string, err error) {
	address, err := f.CheckAddress(f.listen)
	if err != nil {
		return nil, "", err
	}
	if _, err := run.ParseTenant(string(f.Tenant)); err != nil && f.Tenant != "" {
		return nil, "", invalid("--tenant: %v", err)
	}
	if _, err := bearer.Load(f.Tokens); err != nil && f.Tokens != "" {
		return nil, "", invalid("--tokens: %v", err)
	}
	var certificate tls.Certificate
	if f.cert != "" {
		if certificate, err = tls.LoadX509KeyPair(f.cert, f.certKey); err != nil {
			return nil, "", invalid("--tls-cert and --tls-key: %v", err)
		}
	}
	if listener, err = net.Listen("tcp", address.String()); err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	if f.cert == "" {
		return listener, "http", nil
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), "https", nil
}

func (f *serveFlags) readStore(cmd *cobra.Command) error {
	ctx := api.As(cmd.Context(), api.Caller{Tenant: cmp.Or(f.Tenant, api.Every)})
	defer time.AfterFunc(time.Second, func() { fmt.Fprintln(cmd.ErrOrStderr(), "Reading the runs…") }).Stop()
	read := (*index.Book).Refresh
	if f.reindex {
		read = (*index.Book).Rebuild
	}
	shelf, err := f.Service.Books(ctx, api.Every)
	for _, book := range shelf {
		err = errors.Join(err, read(book, ctx))
	}
	if err == nil && len(shelf) == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s holds no runs yet. If yours are elsewhere, name that place with --store.\n", f.store)
	}
	return err
}

func (f *serveFlags) backend(cmd *cobra.Command) (backend api.Backend, closeBackend func(), err error) {
	ctx := cmd.Context()
	given, err := trustedKeys(f.keyFiles)
	if err != nil {
		return nil, nil, err
	}
	// This user's own key may be made while the server runs, and signs its decisions.
	trusted := func(context.Context) ([]attest.PublicKey, error) {
		own, err := trustedKeys(nil)
		return slices.Concat(given, own), err
	}
	if bucket, ok := strings.CutPrefix(strings.TrimSuffix(f.store, "/"), "s3://"); ok {
		deployed, err := f.bucket(ctx, bucket, trusted)
		if err != nil {
			return nil, nil, err
		}
		// The deployment evaluates. A sandbox here only proposes names and currencies, and a purchase can do without.
		if box, err := sandbox.New(sandbox.Config{}); err == nil {
			deployed.Reader = local.Reader{Controller: &work.Controller{Sandbox: box, Secrets: secret.NewScanner()}}.Read
			return deployed, box.Close, nil
		}
		return deployed, func() {}, nil
	}
	if f.uploads.Model == local.NoModel {
		f.uploads.Model = ""
	}
	runs, err := folder.Open(f.store)
	if err != nil {
		return nil, nil, err
	}
	f.uploads.KeyMade = keyMade(cmd)
	machine := &served.Folder{
		Store: runs, Inbox: runs, Cache: cacheOf(runs.Locate("")), Trusted: trusted,
		Signer: func() (attest.Signer, error) {
			signer, _, err := ownKey(cmd)
			return signer, err
		},
		Runner: func(ctx context.Context) (*local.Runner, error) { return local.New(ctx, runs, f.uploads) },

		SandboxFailed: sync.OnceFunc(func() { adviseOnSandbox(context.WithoutCancel(ctx), cmd) }),
	}
	if f.uploads.Model != "" {
		// A wrong --model is for the operator to hear of now, not for whoever uploads first.
		if runner, err := machine.Runner(ctx); err == nil {
			runner.Close()
		} else if run.AsError(run.Infrastructure, err).Code == run.InvalidInput {
			return nil, nil, err
		}
	}
	unfinished, err := machine.Recover(ctx, cmp.Or(f.Tenant, api.Every))
	if unfinished > 0 {
		cmd.PrintErrf("Finishing the uploads that were accepted before this start: %d.\n", unfinished)
	}
	if err != nil {
		cmd.PrintErrln("An accepted upload cannot be finished:", err)
	}
	return machine, func() { machine.Close(); _ = runs.Close() }, nil
}

func (f *serveFlags) bucket(ctx context.Context, name string, trusted func(context.Context) ([]attest.PublicKey, error)) (*hosted.Bucket, error) {
	if name == "" || strings.Contains(name, "/") {
		return nil, invalid("--store %s: give the reports bucket alone, as s3://BUCKET; --tenant picks a tenant", f.store)
	}
	target, err := remote.LoadTarget(f.deployment)
	if f.deployment != "" && target.ReportsBucket != name {
		return nil, cmp.Or(err, invalid("%s describes another reports bucket, %s", f.deployment, target.ReportsBucket))
	}
	if err != nil || target.ReportsBucket != name {
		target = deployment.Target{ReportsBucket: name}
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(target.Region))
	return &hosted.Bucket{Target: target, AWS: func(run.Tenant) aws.Config { return cfg }, Cache: cacheOf("s3://" + name), Trusted: trusted}, err
}

// cacheOf keeps the index outside the store, which may be read-only.
func cacheOf(location string) func(run.Tenant) index.Cache {
	return func(tenant run.Tenant) index.Cache {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		return index.File(filepath.Join(dir, "bidproof", fmt.Sprintf("index-%.16s-%s", store.Digest([]byte(location)), tenant)))
	}
}
