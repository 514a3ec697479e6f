# Every shipped program is static. Only the seccomp compiler turns cgo on, for itself.
export CGO_ENABLED := 0

# No test or tool may find a real AWS account, or report home.
OFFLINE := AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_SESSION_TOKEN= \
	AWS_ENDPOINT_URL=http://127.0.0.1:9 AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null \
	CDK_DISABLE_CLI_TELEMETRY=true

BIN := bin
PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X github.com/bidproof/bidproof/internal/record/version.release=$(VERSION)
# Each podworker/NAME here is built as bidproof-NAME.
ROLES := role pdf
# Only a machine that can run bidproof-pdf can compile its engine.
NATIVE = $(and $(ROLES),$(filter linux/$(shell go env GOHOSTARCH),$(shell go env GOHOSTOS)/$(shell go env GOARCH)))
# A bidproof that runs here, to print the completion scripts.
COMPLETER = $(BIN)/bidproof

TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := 2.12.2
GOVULNCHECK := v1.10.0
AXE_CORE := 4.14.1
AXE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/bidproof/axe

.PHONY: build demo test-packages test test-kills lint bench fuzz race vuln install uninstall clean help

build: ## Write bin/bidproof and its role binaries
	go build -ldflags '$(LDFLAGS)' -o $(BIN)/bidproof ./cmd/bidproof
	for role in $(ROLES); do go build -ldflags '-s -w' -o $(BIN)/bidproof-$$role ./podworker/$$role || exit; done
	$(if $(NATIVE),$(BIN)/bidproof-pdf compile)

demo: ## Run the workstation case
	@scripts/need bubblewrap
	@$(MAKE) --no-print-directory build
	bin/bidproof demo

test-packages:
	@scripts/need bubblewrap compiler libseccomp node libreoffice chromium poppler tesseract cbc
	@grep -qs '"version": "$(AXE_CORE)"' '$(AXE)/node_modules/axe-core/package.json' || \
		npm install --prefix '$(AXE)' --no-audit --no-fund --no-update-notifier --ignore-scripts axe-core@$(AXE_CORE)

test: test-packages ## Run every test that needs no cluster
	@$(MAKE) --no-print-directory test-seccomp
	$(OFFLINE) go test -timeout 15m ./...

test-kills: test-packages ## Kill a batch at 200 seeded moments; `make test` does 50
	go test -count 1 ./test/e2e -run Killed -kills 200

# The linter's cache names files by their full path, so one that is shared fails once another checkout is deleted.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/.tools/lint-cache

lint: $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)/bin/golangci-lint ## Run golangci-lint, with go vet and staticcheck
	@scripts/need compiler libseccomp
	'$<' run ./...
	CGO_ENABLED=1 '$<' run ./internal/sandbox/seccomp/...

# conda-forge's build, where it can be had, saves compiling the linter.
$(TOOLS)/golangci-lint-%/bin/golangci-lint:
	command -v micromamba >/dev/null && micromamba create -q -y -p '$(TOOLS)/golangci-lint-$*' --override-channels -c conda-forge golangci-lint=$* || \
		GOBIN='$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*

bench: ## Measure speed and memory, as ratios in one run
	@scripts/need bubblewrap python3 poppler cbc
	$(OFFLINE) go test -p 1 -run '^$$' -bench . -benchtime 3s -timeout 30m ./test/bench ./internal/...

FUZZTIME ?= 30s

fuzz: ## Run each fuzz target for FUZZTIME, or those whose name matches FUZZ
	$(OFFLINE) scripts/fuzz '$(FUZZTIME)' '$(FUZZ)'

race: test-packages ## Run the tests under the race detector
	$(OFFLINE) CGO_ENABLED=1 go test -race -timeout 40m ./...

vuln: ## Look the dependencies up in the Go vulnerability database, or in the copy at the URL VULNDB
	go run golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK) $(if $(VULNDB),-db '$(VULNDB)') ./...

install: build ## Install under PREFIX
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/libexec/bidproof'
	install $(BIN)/bidproof '$(DESTDIR)$(PREFIX)/bin'
	for role in $(ROLES); do install $(BIN)/bidproof-$$role '$(DESTDIR)$(PREFIX)/libexec/bidproof' || exit; done
	$(if $(NATIVE),'$(DESTDIR)$(PREFIX)/libexec/bidproof/bidproof-pdf' compile)
	scripts/completions '$(COMPLETER)' '$(DESTDIR)$(PREFIX)/share'

uninstall: ## Remove what install put under PREFIX; keys and runs stay
	cd '$(DESTDIR)$(PREFIX)' && rm -rf bin/bidproof libexec/bidproof \
		share/bash-completion/completions/bidproof share/zsh/site-functions/_bidproof share/fish/vendor_completions.d/bidproof.fish

clean: ## Remove what was built
	rm -rf bin build dist

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 17

include $(wildcard mk/*.mk)
