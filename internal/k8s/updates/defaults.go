package updates

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

const pullPolicyKey = "core.Container.imagePullPolicy"

// pullsAlways reports whether a value is the pull policy that does no harm if it stays from another image.
func pullsAlways(key string, value *node) bool {
	return key == pullPolicyKey && text(value) == "Always"
}

func keyOf(block *fields.Block, field *fields.Field) string {
	return block.APIType + "." + field.API.Name
}

// isDefault reports whether a new object would get a value without its line. The holder may be in either spelling.
func isDefault(block *fields.Block, field *fields.Field, value, holder *node) bool {
	return field.Default != nil && fmt.Sprint(field.Default) == text(value) || isServerDefault(block, field, value, holder)
}

func isServerDefault(block *fields.Block, field *fields.Field, value, holder *node) bool {
	if value.IsList() && field.Fill != nil {
		return reflect.DeepEqual(value.Data(), field.Fill)
	}
	key := keyOf(block, field)
	sibling := holder.Lookup(fields.DefaultSibling(key))
	if sibling.IsUnknown() && (key == pullPolicyKey || value.IsUnknown()) {
		return true
	}
	fallback := fields.ServerDefault(key, sibling.Data())
	return fallback != nil && text(value) == fmt.Sprint(fallback)
}

// mayBeAssigned reports whether the server, a controller or an admission plugin may have chosen a
// typed resource's value, so that it need never have been written.
func (r *run) mayBeAssigned(key string, value, holder *node) bool {
	o := r.change.After
	switch key {
	case "core.ServicePort.nodePort", "core.ServiceSpec.healthCheckNodePort", "core.ServiceSpec.clusterIPs", "core.ServiceSpec.ipFamilies",
		"core.PersistentVolumeSpec.claimRef", "core.PersistentVolumeClaimSpec.volumeName", "batch.JobSpec.selector", "core.ServiceAccount.secrets":
		return true
	case "core.ServiceSpec.clusterIP":
		return text(value) != "None"
	case "core.ServiceSpec.ipFamilyPolicy":
		return text(holder.Lookup("cluster_ip")) == "None" && IsZero(holder.Lookup("selector"))
	case "core.PodSpec.nodeName", "core.PodSpec.imagePullSecrets", "core.PodSpec.readinessGates",
		"core.Container.resources", "core.ResourceRequirements.limits", "core.ResourceRequirements.requests":
		return o.Kind == model.Pod && !r.exact
	case "apps.DeploymentSpec.replicas", "apps.StatefulSetSpec.replicas": // An autoscaler need not be in the plan.
		return true
	case "meta.ObjectMeta.labels": // A Job takes its template's.
		return o.Kind == model.Job && sameArgument(value, o.Pod("metadata.labels").Node, &fields.Field{})
	case "core.Secret.stringData":
		return text(holder.Lookup("type")) == "kubernetes.io/service-account-token" || !IsZero(holder.Lookup("data_wo_revision")) || !IsZero(holder.Lookup("binary_data_wo_revision"))
	case "rbac.ClusterRole.rules":
		return !IsZero(holder.Lookup("aggregation_rule"))
	case "core.LimitRangeItem.defaultRequest":
		return followsLimits(value, holder)
	case "core.PersistentVolumeClaimSpec.storageClassName": // Most clusters have a default class.
		class := r.classOf(o)
		return o.Kind == model.Claim && (class == nil || isDefaultClass(class))
	case "networking.IngressSpec.ingressClassName":
		class, _ := r.After.Find(o.Scope(ingressClass), model.Name(text(value)))
		return class != nil && isDefaultClass(class)
	}
	return isAutoscalerDefault(key, Items(value))
}

func isDefaultClass(class *model.Object) bool {
	return class.Get("metadata.annotations").Key(strings.ToLower(class.Kind.Name)+".kubernetes.io/is-default-class").Is("true") != model.No
}

// followsLimits reports whether each default request is the default limit, or else the maximum, or else the minimum.
func followsLimits(requests, limit *node) bool {
	return !slices.ContainsFunc(requests.Items(), func(request *node) bool {
		name, _ := request.Key()
		source := cmp.Or(limit.Get("default").Lookup(name), limit.Get("max").Lookup(name), limit.Get("min").Lookup(name))
		return source == nil || !source.Equals(request)
	})
}

// isAutoscalerDefault reports whether some blocks are the server's own metrics, or its rules for one direction.
func isAutoscalerDefault(key string, blocks []*node) bool {
	if !strings.HasPrefix(key, "autoscaling.") || len(blocks) != 1 {
		return false
	}
	body, _ := sent.Body(blocks[0]).Data().(map[string]any)
	if window := body["stabilizationWindowSeconds"]; window == 0.0 || window == 300.0 && strings.HasSuffix(key, ".scaleDown") {
		delete(body, "stabilizationWindowSeconds") // It is the controller's default, not the server's.
	}
	fallback := fields.ServerDefault(key, nil)
	return body != nil && (reflect.DeepEqual(body, fallback) || reflect.DeepEqual([]any{body}, fallback))
}
