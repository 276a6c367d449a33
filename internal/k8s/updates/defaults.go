package updates

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const pullPolicyKey = "core.Container.imagePullPolicy"

// pullsAlways reports whether a value is the pull policy that does no harm if it stays from another image.
func pullsAlways(key string, value any) bool { return key == pullPolicyKey && value == "Always" }

func keyOf(block *fields.Block, field *fields.Field) string {
	return block.APIType + "." + field.API.Name
}

// isDefault reports whether a new object would get a value without its line. The holder may be in either spelling.
func isDefault(block *fields.Block, field *fields.Field, value any, holder map[string]any) bool {
	return field.Default != nil && text(field.Default) == text(value) || isServerDefault(block, field, value, holder)
}

func isServerDefault(block *fields.Block, field *fields.Field, value any, holder map[string]any) bool {
	key := keyOf(block, field)
	sibling := holder[fields.DefaultSibling(key)]
	if isUnknown(sibling) && (key == pullPolicyKey || isUnknown(value)) {
		return true
	}
	return text(value) != "" && text(value) == text(fields.ServerDefault(key, sibling))
}

// mayBeAssigned reports whether the server, a controller or an admission plugin may have chosen a
// typed resource's value, so that it need never have been written.
func (r *run) mayBeAssigned(key string, value any, holder map[string]any) bool {
	o := r.change.After
	switch key {
	case "core.ServicePort.nodePort", "core.ServiceSpec.healthCheckNodePort", "core.ServiceSpec.clusterIPs", "core.ServiceSpec.ipFamilies",
		"core.PersistentVolumeSpec.claimRef", "core.PersistentVolumeClaimSpec.volumeName", "batch.JobSpec.selector", "core.ServiceAccount.secrets":
		return true
	case "core.ServiceSpec.clusterIP":
		return value != "None"
	case "core.ServiceSpec.ipFamilyPolicy":
		return holder["cluster_ip"] == "None" && IsZero(holder["selector"])
	case "core.PodSpec.nodeName", "core.PodSpec.imagePullSecrets", "core.PodSpec.readinessGates",
		"core.Container.resources", "core.ResourceRequirements.limits", "core.ResourceRequirements.requests":
		return o.Kind == model.Pod
	case "apps.DeploymentSpec.replicas", "apps.StatefulSetSpec.replicas": // An autoscaler need not be in the plan.
		return true
	case "meta.ObjectMeta.labels": // A Job takes its template's.
		return o.Kind == model.Job && sameArgument(value, asMap(asMap(asMap(o.Body["spec"])["template"])["metadata"])["labels"], &fields.Field{})
	case "core.Secret.stringData":
		return holder["type"] == "kubernetes.io/service-account-token" || !IsZero(holder["data_wo_revision"]) || !IsZero(holder["binary_data_wo_revision"])
	case "rbac.ClusterRole.rules":
		return !IsZero(holder["aggregation_rule"])
	case "core.LimitRangeItem.defaultRequest":
		return followsLimits(asMap(value), holder)
	case "core.PersistentVolumeClaimSpec.storageClassName": // Most clusters have a default class.
		class := r.classOf(o)
		return o.Kind == model.Claim && (class == nil || isDefaultClass(class))
	case "networking.IngressSpec.ingressClassName":
		class, _ := r.After.Find(o.Scope(ingressClass), model.Name(text(value)))
		return class != nil && isDefaultClass(class)
	}
	return isAutoscalerDefault(key, items(value))
}

func isDefaultClass(class *model.Object) bool {
	return class.Get("metadata.annotations").Key(strings.ToLower(class.Kind.Name)+".kubernetes.io/is-default-class").Is("true") != model.No
}

// followsLimits reports whether each default request is the default limit, or else the maximum, or else the minimum.
func followsLimits(requests, limit map[string]any) bool {
	for name, request := range requests {
		sources := []string{"default", "max", "min"}
		at := slices.IndexFunc(sources, func(source string) bool { return asMap(limit[source])[name] != nil })
		if at < 0 || asMap(limit[sources[at]])[name] != request {
			return false
		}
	}
	return true
}

func isAutoscalerDefault(key string, blocks []any) bool {
	first := item(blocks, 0)
	switch key {
	case "autoscaling.HorizontalPodAutoscalerSpec.metrics":
		resource := item(items(first["resource"]), 0)
		return len(blocks) == 1 && resource["name"] == "cpu" && item(items(resource["target"]), 0)["average_utilization"] == 80.0
	case "autoscaling.HorizontalPodAutoscalerBehavior.scaleUp":
		return scalingRules(first) == "Max 0 Pods 4 15 Percent 100 15"
	case "autoscaling.HorizontalPodAutoscalerBehavior.scaleDown":
		return scalingRules(first) == "Max 0 Percent 100 15" || scalingRules(first) == "Max 300 Percent 100 15"
	}
	return false
}

func scalingRules(rules map[string]any) string {
	words := []string{text(rules["select_policy"]), text(rules["stabilization_window_seconds"])}
	for _, policy := range items(rules["policy"]) {
		words = append(words, text(asMap(policy)["type"]), text(asMap(policy)["value"]), text(asMap(policy)["period_seconds"]))
	}
	return strings.Join(words, " ")
}
