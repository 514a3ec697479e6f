version: "2"
run:
  build-tags: [stack]
  allow-serial-runners: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, errorlint, gocognit, intrange, misspell, nolintlint, revive, unconvert, usestdlibvars, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        domain:
          files:
            - "**/internal/money/**"
            - "**/internal/tender/**"
            - "**/internal/award/**"
            - "**/internal/read/**"
            - "!$test"
          deny:
            - {pkg: github.com/aws, desc: the domain knows nothing of AWS}
            - {pkg: k8s.io, desc: the domain knows nothing of Kubernetes}
            - {pkg: net/http, desc: the domain makes no calls}
            - {pkg: github.com/seccomp, desc: the domain needs no cgo}
        stages:
          files: ["**/internal/stage/**", "!$test"]
          deny:
            - {pkg: github.com/aws, desc: a stage is the same on one machine and on AWS}
            - {pkg: k8s.io, desc: a stage is the same on one machine and on AWS}
        cdk:
          files: ["!**/infra/**"]
          deny:
            - {pkg: github.com/aws/aws-cdk-go, desc: the CDK is slow to compile and stays in infra}
