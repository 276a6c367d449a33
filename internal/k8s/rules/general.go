package rules

import (
	"math"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var generalRules = []rule{
	refuse("enum", "A field with a closed set of values holds one of them.", enumClauses()...),
	refuse("whole-number", "A number has no fraction.",
		on(everyKind, checkBlock(wholeNumbers)).from(providerValidator)),
}

const quotaScopes = "Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity VolumeAttributesClass"

// serverEnums are the closed sets that only a manifest can break. One replaces the table's for the
// same kinds and fields, and without values says that the API server takes any.
var serverEnums = []struct{ kinds, fields, values string }{
	{"podspec.Port", "protocol", "TCP UDP SCTP"},
	{"podspec.Container", "restart_policy", ""},
	{"volume.EmptyDir", "medium", ""},
	{"resource_quota.spec", "scopes", quotaScopes},
	{"resource_quota.spec.scope_selector.match_expression", "scope_name", quotaScopes},
	{podSpec, "preemptionPolicy", "Never PreemptLowerPriority"},
	{podSecurity, "supplementalGroupsPolicy", "Merge Strict"},
	{podSecurity, "seLinuxChangePolicy", "Recursive MountOption"},
	{containerSecurity, "procMount", "Default Unmasked"},
	{"core.AppArmorProfile", "type", "Localhost RuntimeDefault Unconfined"},
	{"core.ContainerResizePolicy", "resourceName", "cpu memory"},
	{"core.ContainerResizePolicy", "restartPolicy", "NotRequired RestartContainer"},
	{"core.ImageVolumeSource", "pullPolicy", "Always IfNotPresent Never"},
	{"podspec.VolumeMount", "recursiveReadOnly", "Disabled IfPossible Enabled"},
	{jobSpec, "podReplacementPolicy", "Failed TerminatingOrFailed"},
	{serviceSpec, "trafficDistribution", "PreferClose PreferSameZone PreferSameNode"},
	{"pod_disruption_budget.spec", "unhealthyPodEvictionPolicy", "IfHealthyBudget AlwaysAllow"},
	{"csi_driver.spec", "fsGroupPolicy", "None File ReadWriteOnceWithFSType"},
	{policyRules, "operations", "* CREATE UPDATE DELETE CONNECT"},
	{policyRules, "scope", "* Cluster Namespaced"},
	{admissionPolicy + ".validations", "reason", "Unauthorized Forbidden Invalid RequestEntityTooLarge"},
}

func enumClauses() (clauses []clause) {
	replaced := map[[2]string]bool{}
	for _, enum := range serverEnums {
		if replaced[[2]string{enum.kinds, enum.fields}] = true; enum.values != "" {
			clauses = append(clauses, inManifest(enum.kinds, oneOf(enum.fields, strings.Fields(enum.values)...)))
		}
	}
	for _, enum := range fields.Enums {
		c := on(enum.Kinds, checkEach(enum.Fields, func(value *node, r reporter) {
			if has(value) || !enum.AllowsEmpty {
				r.oneOf(value, enum.Values...)
			}
		}).taking(schema.String))
		switch own := replaced[[2]string{enum.Kinds, enum.Fields}]; {
		case own && enum.ByProvider:
			c.origin = providerValidator
		case own:
			c.origin = providerStricter
		case enum.ByProvider:
			c.origin = providerToo
		}
		clauses = append(clauses, c)
	}
	return clauses
}

// emptyWillDo says what an empty block means, for the required blocks that may be empty.
var emptyWillDo = map[[2]string]string{
	{"cron_job.spec.job_template", "metadata"}: "An empty block will do.",
	{"jobspec.PodTemplate", "metadata"}:        "An empty block will do.",
	{"network_policy.spec", "pod_selector"}:    "An empty block will do, and selects every pod in the namespace.",
}

// RemedyFor says how to fill a required field that is missing, or returns "" if there is only the obvious to say.
func RemedyFor(subject, field string) string {
	if allowed := fields.Facts(subject, field).Enum; allowed != nil {
		return useOneOf(allowed)
	}
	if meaning := emptyWillDo[[2]string{fields.Kind(subject), field}]; meaning != "" {
		return setIt + " " + meaning
	}
	return ""
}

func wholeNumbers(block *node, r reporter) {
	for _, value := range block.Items() {
		switch typ := value.Field().Type; {
		case typ.Kind == schema.Number:
			wholeNumber(value, r)
		case typ.Kind == schema.List && typ.Elem.Kind == schema.Number:
			for _, item := range value.Items() {
				wholeNumber(item, r)
			}
		}
	}
}

func wholeNumber(value *node, r reporter) {
	if number, known := value.Number(); known && number != math.Trunc(number) {
		r.report(value, "is not a whole number", "Round it.")
	}
}
