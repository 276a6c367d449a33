version: "2"

run:
  timeout: 20m

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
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
    depguard:
      rules:
        # A layer imports what its rule allows, and nothing else of this module. Tests may reach further.
        base:
          list-mode: lax
          files: ["${config-path}/internal/base/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
          deny: &the-rest
            - { pkg: github.com/kubesynth/kubesynth/, desc: "imports go one way: see docs/architecture.md" }
        tokens:
          list-mode: lax
          files: ["${config-path}/internal/tokens/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
          deny: *the-rest
        core:
          list-mode: lax
          files: ["${config-path}/internal/core/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/project$
          deny: *the-rest
        terraform:
          list-mode: lax
          files: ["${config-path}/internal/terraform/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
          deny: *the-rest
        gen:
          list-mode: lax
          files: ["${config-path}/internal/gen/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/internal/gen/
          deny: *the-rest
        # The runtime and the generator know nothing of Kubernetes.
        runtime:
          list-mode: lax
          files: ["${config-path}/tf/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/tf$
            - github.com/kubesynth/kubesynth/tf/
          deny: *the-rest
        tftest:
          list-mode: lax
          files: ["${config-path}/tftest/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/tf$
          deny: *the-rest
        generator:
          list-mode: lax
          files: ["${config-path}/generator/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/internal/gen/
            - github.com/kubesynth/kubesynth/generator/
          deny: *the-rest
        # What is known about Kubernetes lies below the generated packages, and what lists or loads them lies above.
        kubernetes-facts:
          list-mode: lax
          files:
            - "${config-path}/internal/k8s/**"
            - "!${config-path}/internal/k8s/catalog/**"
            - "!${config-path}/internal/k8s/custom/**"
            - "!${config-path}/internal/k8s/load/**"
            - "!$test"
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/internal/gen/
            - github.com/kubesynth/kubesynth/internal/k8s/apprules
            - github.com/kubesynth/kubesynth/internal/k8s/plugin
            - github.com/kubesynth/kubesynth/internal/k8s/corrections
            - github.com/kubesynth/kubesynth/internal/k8s/fields
            - github.com/kubesynth/kubesynth/internal/k8s/guard
            - github.com/kubesynth/kubesynth/internal/k8s/merge
            - github.com/kubesynth/kubesynth/internal/k8s/model
            - github.com/kubesynth/kubesynth/internal/k8s/rules
            - github.com/kubesynth/kubesynth/internal/k8s/syntax
            - github.com/kubesynth/kubesynth/internal/k8s/updates
          deny: *the-rest
        generated:
          list-mode: lax
          files:
            - "${config-path}/clusterrole/**"
            - "${config-path}/cronjobv1/**"
            - "${config-path}/kubernetes/**"
            - "${config-path}/podspec/**"
            - "${config-path}/volume/**"
            - "!$test"
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/k8s/apprules
            - github.com/kubesynth/kubesynth/internal/k8s/plugin
            - github.com/kubesynth/kubesynth/internal/k8s/fields
            - github.com/kubesynth/kubesynth/internal/k8s/guard
            - github.com/kubesynth/kubesynth/internal/k8s/merge
            - github.com/kubesynth/kubesynth/internal/k8s/model
            - github.com/kubesynth/kubesynth/internal/k8s/rules
            - github.com/kubesynth/kubesynth/internal/k8s/syntax
            - github.com/kubesynth/kubesynth/internal/k8s/updates
            - github.com/kubesynth/kubesynth/tf$
            - github.com/kubesynth/kubesynth/tf/
            - github.com/kubesynth/kubesynth/clusterrole
            - github.com/kubesynth/kubesynth/cronjobv1
            - github.com/kubesynth/kubesynth/kubernetes/
            - github.com/kubesynth/kubesynth/podspec
            - github.com/kubesynth/kubesynth/volume
          deny: *the-rest
        kubernetes-loading:
          list-mode: lax
          files: ["${config-path}/internal/k8s/catalog/**", "${config-path}/internal/k8s/custom/**", "${config-path}/internal/k8s/load/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/internal/gen/
            - github.com/kubesynth/kubesynth/internal/k8s/
            - github.com/kubesynth/kubesynth/clusterrole
            - github.com/kubesynth/kubesynth/cronjobv1
            - github.com/kubesynth/kubesynth/kubernetes/
            - github.com/kubesynth/kubesynth/podspec
            - github.com/kubesynth/kubesynth/volume
          deny: *the-rest
        manifest:
          list-mode: lax
          files: ["${config-path}/manifest/**", "${config-path}/crd/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/crd$
            - github.com/kubesynth/kubesynth/crd/metadata$
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/terraform/
            - github.com/kubesynth/kubesynth/internal/gen/
            - github.com/kubesynth/kubesynth/internal/k8s/
            - github.com/kubesynth/kubesynth/tf$
            - github.com/kubesynth/kubesynth/tf/impl$
            - github.com/kubesynth/kubesynth/helm/
            - github.com/kubesynth/kubesynth/clusterrole
            - github.com/kubesynth/kubesynth/cronjobv1
            - github.com/kubesynth/kubesynth/kubernetes/
            - github.com/kubesynth/kubesynth/podspec
            - github.com/kubesynth/kubesynth/volume
          deny: *the-rest
        kube:
          list-mode: lax
          files: ["${config-path}/kube/**", "!$test"]
          allow:
            - github.com/kubesynth/kubesynth/internal/base/
            - github.com/kubesynth/kubesynth/internal/tokens
            - github.com/kubesynth/kubesynth/internal/core/
            - github.com/kubesynth/kubesynth/internal/k8s/fields
            - github.com/kubesynth/kubesynth/internal/k8s/guard
            - github.com/kubesynth/kubesynth/internal/k8s/model
            - github.com/kubesynth/kubesynth/internal/k8s/plugin
            - github.com/kubesynth/kubesynth/internal/k8s/syntax
            - github.com/kubesynth/kubesynth/tf$
            - github.com/kubesynth/kubesynth/policy
            - github.com/kubesynth/kubesynth/crd/metadata$
            - github.com/kubesynth/kubesynth/cronjobv1
            - github.com/kubesynth/kubesynth/kubernetes/
            - github.com/kubesynth/kubesynth/podspec
            - github.com/kubesynth/kubesynth/volume
          deny: *the-rest
        cli:
          list-mode: lax
          files: ["${config-path}/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/kubesynth/kubesynth/cmd/, desc: "the commands call this code, not the reverse" }
        # What serves only to build and test the product stays out of it.
        product:
          list-mode: lax
          files:
            - "$all"
            - "!${config-path}/tools/**"
            - "!${config-path}/test/**"
            - "!${config-path}/internal/testbed/**"
            - "!${config-path}/internal/modzip/**"
            - "!$test"
          deny:
            - { pkg: github.com/kubesynth/kubesynth/tools/, desc: "this is no part of the product" }
            - { pkg: github.com/kubesynth/kubesynth/test/, desc: "this is no part of the product" }
            - { pkg: github.com/kubesynth/kubesynth/internal/testbed, desc: "only tests and tools may use the test bed" }
        # These packages can be tested without Node.js.
        plain-go:
          list-mode: lax
          files:
            - "${config-path}/internal/base/**"
            - "${config-path}/internal/tokens/**"
            - "${config-path}/internal/core/**"
            - "${config-path}/internal/terraform/**"
            - "${config-path}/internal/gen/**"
            - "!${config-path}/internal/core/bridge/**"
            - "!$test"
          deny:
            - { pkg: github.com/aws/jsii-runtime-go, desc: "only internal/core/bridge talks to Node.js" }
            - { pkg: github.com/aws/constructs-go, desc: "only internal/core/bridge talks to Node.js" }
            - { pkg: github.com/hashicorp/terraform-cdk-go, desc: "only internal/core/bridge talks to Node.js" }
        # Kubernetes' libraries are slow to compile, and a program that only declares resources must not pay for them.
        kubernetes-api:
          list-mode: lax
          files:
            - "$all"
            - "!${config-path}/internal/k8s/load/**"
            - "!${config-path}/manifest/**"
            - "!${config-path}/internal/cli/**"
            - "!${config-path}/cmd/**"
            - "!${config-path}/internal/k8s/custom/**"
            - "!${config-path}/tools/regenerate/**" # It derives the table of fields from the API.
            - "!${config-path}/internal/testbed/testapp/**"
            - "!$test"
          deny:
            - { pkg: k8s.io/, desc: "only what loads manifests may import it: see internal/k8s/syntax" }
        # So is CEL, which a program without custom resources and YAML must not compile.
        cel:
          list-mode: lax
          files:
            - "$all"
            - "!${config-path}/crd/**"
            - "!${config-path}/manifest/**"
            - "!${config-path}/internal/cli/**"
            - "!${config-path}/internal/k8s/custom/**"
            - "!${config-path}/internal/k8s/load/customtypes/**" # Only the CLI imports it.
            - "!${config-path}/tools/**"
            - "!$test"
          deny:
            - { pkg: github.com/kubesynth/kubesynth/internal/k8s/custom, desc: "only crd, manifest and the CLI may import it" }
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
