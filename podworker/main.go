//go:build linux

// Command bidproof-worker is what a Job's pod runs: its init step, its worker, and a way to show its kernel's readings.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/worker"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/sandbox/microvm"
)

func main() {
	modes := map[string]func() error{deployment.ModeWork: work, deployment.ModeInit: prepare, deployment.ModeReadings: readings}
	if len(os.Args) != 2 || modes[os.Args[1]] == nil {
		fmt.Fprintf(os.Stderr, "usage: bidproof-worker %s|%s|%s\n", deployment.ModeWork, deployment.ModeInit, deployment.ModeReadings)
		os.Exit(2)
	}
	if err := modes[os.Args[1]](); err != nil {
		fmt.Fprintln(os.Stderr, "bidproof-worker:", err)
		// The launcher takes the cause from this file, which only a pod has; without it, from the log's tail.
		if f, openErr := os.OpenFile("/dev/termination-log", os.O_WRONLY, 0); openErr == nil {
			fmt.Fprint(f, pipeline.Clip(err.Error()))
		}
		os.Exit(1)
	}
}

func readings() error { return json.NewEncoder(os.Stdout).Encode(microvm.Read(os.DirFS("/"))) }

func prepare() error {
	settings, err := deployment.Load(deployment.Worker, os.Getenv)
	if err != nil {
		return err
	}
	return microvm.Prepare("/proc/sys", microvm.Read(os.DirFS("/")), settings.NoVM)
}

func work() (err error) {
	// Kubernetes does not set this on a privileged container.
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0); errno != 0 {
		return fmt.Errorf("setting no_new_privs: %w", errno)
	}
	w := worker.Worker{
		Env: pipeline.Env{Log: slog.New(slog.NewJSONHandler(os.Stdout, nil))},
		Pod: deployment.PodUID(os.Getenv(deployment.PodUIDVariable)), Environ: os.Environ(),
		Root: os.DirFS("/"), Scratch: os.DirFS(os.TempDir()), RoleDir: deployment.RoleDir,
	}
	if w.Pod == "" {
		return fmt.Errorf("%s is not set; only the launcher starts a worker", deployment.PodUIDVariable)
	}
	if w.Settings, err = deployment.Load(deployment.Worker, os.Getenv); err != nil {
		return err
	}
	w.Features = w.Profile()
	if w.AWS, err = pipeline.LoadAWS(context.Background()); err != nil {
		return err
	}
	return w.Run(context.Background())
}
