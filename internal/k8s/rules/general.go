package rules

import (
	"math"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var generalRules = []*rule{
	refuse("enum", "A field with a closed set of values holds one of them.", enumClauses()...),
	refuse("whole-number", "A number has no fraction.",
		validator(everyKind, checkBlock(wholeNumbers))),
}

const quotaScopes = "Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity VolumeAttributesClass"

// serverEnums are the closed sets of the API server, by type and field, where the table of fields has none or a
// narrower one. Without values, the server takes any.
var serverEnums = map[string]string{
	"core.ContainerPort.protocol":                               "TCP UDP SCTP",
	"core.Container.restartPolicy":                              "",
	"core.EmptyDirVolumeSource.medium":                          "",
	"core.ResourceQuotaSpec.scopes":                             quotaScopes,
	"core.ScopedResourceSelectorRequirement.scopeName":          quotaScopes,
	"core.PodSpec.preemptionPolicy":                             "Never PreemptLowerPriority",
	"core.PodSecurityContext.supplementalGroupsPolicy":          "Merge Strict",
	"core.PodSecurityContext.seLinuxChangePolicy":               "Recursive MountOption",
	"core.SecurityContext.procMount":                            "Default Unmasked",
	"core.AppArmorProfile.type":                                 "Localhost RuntimeDefault Unconfined",
	"core.ContainerResizePolicy.resourceName":                   "cpu memory",
	"core.ContainerResizePolicy.restartPolicy":                  "NotRequired RestartContainer",
	"core.ImageVolumeSource.pullPolicy":                         "Always IfNotPresent Never",
	"core.VolumeMount.recursiveReadOnly":                        "Disabled IfPossible Enabled",
	"batch.JobSpec.podReplacementPolicy":                        "Failed TerminatingOrFailed",
	"core.ServiceSpec.trafficDistribution":                      "PreferClose PreferSameZone PreferSameNode",
	"policy.PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy": "IfHealthyBudget AlwaysAllow",
	"storage.CSIDriverSpec.fsGroupPolicy":                       "None File ReadWriteOnceWithFSType",
	"admissionregistration.NamedRuleWithOperations.operations":  "* CREATE UPDATE DELETE CONNECT",
	"admissionregistration.NamedRuleWithOperations.scope":       "* Cluster Namespaced",
	"admissionregistration.Validation.reason":                   "Unauthorized Forbidden Invalid RequestEntityTooLarge",
}

// sharedEnums has the kinds whose enums hold for an API type wherever it is.
var sharedEnums = map[string]string{"core.Toleration": "podspec.Toleration", "meta.LabelSelectorRequirement": "meta.LabelSelectorRequirement"}

func enumClauses() (clauses []clause) {
	for _, enum := range fields.Enums {
		if enum.ByProvider {
			clauses = append(clauses, validator(enum.Kinds, among(enum.Fields, enum)))
		} else if enum.Kinds == "volume.EmptyDir" || enum.Kinds == "volume.AzureDisk" { // The provider has a narrower set, or sends even "".
			clauses = append(clauses, quirk(enum.Kinds, among(enum.Fields, enum)))
		}
	}
	return append(clauses, clause{judge: apiServer, kinds: []string{everyKind}, derive: enumsOfServer})
}

func enumsOfServer(block *fields.Block) (requirements []requirement) {
	if shared := sharedEnums[block.APIType]; shared != "" {
		block = fields.BlockOf(shared)
	}
	for _, field := range block.Fields {
		enum := fields.Enum{}
		if values, differs := serverEnums[block.APIType+"."+field.API.Name]; differs {
			enum.Values = strings.Fields(values)
		} else if field.Terraform != nil && field.Body != nil {
			enum = fields.EnumOf(block.Config.Subject, field.Terraform.Name)
			enum.AllowsEmpty = enum.AllowsEmpty || field.API.Name == "reclaimPolicy"
		}
		if len(enum.Values) > 0 {
			requirements = append(requirements, among(field.API.Name, enum))
		}
	}
	return requirements
}

func among(paths string, enum fields.Enum) requirement {
	return checkEach(paths, func(value *node, r reporter) {
		if has(value) || !enum.AllowsEmpty && (value.IsImplied() || !value.Written().IsAbsent()) {
			r.oneOf(value, enum.Values...)
		}
	}).taking(schema.String)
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
