package manifest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func server(name, more string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: i}]%[2]s}}}}`, name, more)
}

func TestWhatNeedsAServerComesAfterIt(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: guard}, ports: [{port: 443}]}}"
	const webhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook},
		webhooks: [{name: a.b.io, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: door, namespace: default}}}]}`
	const api = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.b.io},
		spec: {group: b.io, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: door, namespace: default}}}`
	const knob = "{apiVersion: a.io/v1, kind: Knob, metadata: {name: knob}}"
	rights := []string{
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: account}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: role}, rules: [{apiGroups: [a.io], resources: [knobs], verbs: [update]}]}",
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: binding},
			roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: role}, subjects: [{kind: ServiceAccount, name: account}]}`,
	}
	for want, documents := range map[string][]string{
		"hook: plain guard door":    {webhook, server("guard", ""), service, configMap("plain", "")},
		"hook:":                     {webhook, configMap("plain", "")},
		"v1.b.io: guard door":       {api, server("guard", ""), server("other", ""), service},
		"knob: knobs.a.io operator": {knob, knobs, server("operator", ""), server("user", ", volumes: [{name: v, secret: {secretName: made-for-knob}}]")},
		"knob:":                     {knob, server("user", "")},

		"knob: knobs.a.io operator binding": append(rights, knob, knobs, server("operator", ", serviceAccountName: account"), server("other", "")),
	} {
		assert.Contains(t, dependencies(loadDocuments(t, documents...)), want)
	}
}
