version: "2"

run:
  timeout: 20m

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # Terraform's numbers are float64, and exact
        - require-error
  exclusions:
    generated: strict
    presets:
      - std-error-handling
    rules:
      # The provider deprecates its unversioned types, which we still offer, test and show.
      - linters: [staticcheck]
        text: "SA1019: .*The provider has deprecated"
      # Id, ToHcl and their like are the official bindings' names.
      - linters: [revive, staticcheck]
        text: '(var-naming|ST1003): .*(Id|Hcl|Api|Json|Url)\w* should be'
      # A Problem may be a warning, so its name does not say Error.
      - linters: [errname]
        text: "`Problems?`"

formatters:
  enable:
    - gofmt
    - goimports
  exclusions:
    generated: strict

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
