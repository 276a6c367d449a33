package direct

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A Service that changes its selector or a port leads nowhere until pods and endpoints agree with it again.

// A portChange is one port of a Service before and after an edit.
type portChange struct{ was, is corev1.ServicePort }

func typed[T any](o merge.Object) (result T) {
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(o, &result) // The server has sent it.
	return result
}

// findRerouting notes whether a tried edit changes the way to pods that get traffic now.
func (e *Edit) findRerouting(ctx context.Context) {
	before, after := typed[corev1.Service](e.live.Object).Spec, typed[corev1.Service](e.next).Spec
	if before.ClusterIP == corev1.ClusterIPNone || before.Selector == nil || after.Selector == nil || after.PublishNotReadyAddresses {
		return
	}
	var changes []portChange
	for _, was := range before.Ports {
		for _, is := range after.Ports {
			if was.Port == is.Port && was.Protocol == is.Protocol && (was.Name != is.Name || was.TargetPort != is.TargetPort) {
				changes = append(changes, portChange{was, is})
			}
		}
	}
	if changes != nil || fmt.Sprint(before.Selector) != fmt.Sprint(after.Selector) {
		e.Reroutes, e.ports = e.serving(ctx) != nil, changes
	}
}

func (e *Edit) slicesRef() cluster.Ref {
	return cluster.Ref{APIVersion: discoveryv1.SchemeGroupVersion.String(), Kind: "EndpointSlice", Namespace: e.live.GetNamespace()}
}

// serving returns the Service's own EndpointSlices with only their ready pods. It is nil if the cluster does not say.
func (e *Edit) serving(ctx context.Context) (serving []discoveryv1.EndpointSlice) {
	ref := e.slicesRef()
	owned, _ := e.owned(ctx, ref.APIVersion, ref.Kind)
	for _, o := range owned {
		slice := typed[discoveryv1.EndpointSlice](o.Object)
		slice.Endpoints = slices.DeleteFunc(slice.Endpoints, func(endpoint discoveryv1.Endpoint) bool {
			return endpoint.TargetRef == nil || endpoint.Conditions.Ready != nil && !*endpoint.Conditions.Ready
		})
		if len(slice.Endpoints) > 0 {
			serving = append(serving, slice)
		}
	}
	return serving
}

func portNamed(slice discoveryv1.EndpointSlice, name string) *discoveryv1.EndpointPort {
	if at := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return p.Name != nil && *p.Name == name && p.Port != nil }); at >= 0 {
		return &slice.Ports[at]
	}
	return nil
}

// AimAtNumbers has the Service name by number each target that some workloads are about to rename, so that it reaches old and new pods.
func (e *Edit) AimAtNumbers(ctx context.Context, workloads []*model.Object) error {
	numbers := map[string]int32{}
	for _, slice := range e.serving(ctx) {
		for _, change := range e.ports {
			old := portNamed(slice, change.was.Name)
			if old != nil && change.was.TargetPort.Type == intstr.String && change.was.TargetPort != change.is.TargetPort && leadsTo(change.is.TargetPort, *old.Port, workloads) {
				numbers[change.was.Name] = *old.Port
			}
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	_, err := e.server.Update(ctx, cluster.RefTo(e.live), func(live *unstructured.Unstructured) merge.Object {
		ports, _ := live.Object["spec"].(merge.Object)["ports"].([]any)
		for _, port := range ports {
			if name, _ := port.(merge.Object)["name"].(string); numbers[name] != 0 {
				port.(merge.Object)["targetPort"] = int64(numbers[name])
			}
		}
		return live.Object
	})
	return err
}

// leadsTo reports whether a target is the port of a number in some workloads' pods.
func leadsTo(target intstr.IntOrString, number int32, workloads []*model.Object) bool {
	for _, workload := range workloads {
		for _, container := range workload.RunningContainers() {
			for port := range container.Get("ports").Items() {
				if port.Get("name").Text() == target.String() && port.Get("containerPort").Text() == fmt.Sprint(number) {
					return true
				}
			}
		}
	}
	return target.IntVal == number
}

// sendRerouted first gives the pods endpoints under the ports' new names, by which the nodes match those with the Service.
func (e *Edit) sendRerouted(ctx context.Context) error {
	// A node takes in changes at most once a second.
	const toReachNodes, toCatchUp = time.Second, 10 * time.Second
	lent := e.lendEndpoints(ctx)
	defer func() {
		for _, slice := range lent {
			_ = e.server.Delete(context.WithoutCancel(ctx), cluster.RefTo(slice), slice.GetUID()) // It goes with its pod at the latest.
		}
	}()
	if lent != nil {
		time.Sleep(toReachNodes)
	}
	_, err := e.server.Update(ctx, cluster.RefTo(e.live), e.target)
	isBehind := func(slice discoveryv1.EndpointSlice) bool {
		return slices.ContainsFunc(e.ports, func(change portChange) bool { return portNamed(slice, change.is.Name) == nil })
	}
	for deadline := time.Now().Add(toCatchUp); err == nil && lent != nil && time.Now().Before(deadline) && slices.ContainsFunc(e.serving(ctx), isBehind); {
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// lendEndpoints makes a slice for each pod, which owns it. So one that a killed deploy leaves never leads to a pod that has gone.
func (e *Edit) lendEndpoints(ctx context.Context) (lent []*unstructured.Unstructured) {
	for _, slice := range e.serving(ctx) {
		var ports []discoveryv1.EndpointPort
		for _, change := range e.ports {
			if old := portNamed(slice, change.was.Name); old != nil && change.was.Name != change.is.Name {
				ports = append(ports, discoveryv1.EndpointPort{Name: &change.is.Name, Port: old.Port, Protocol: old.Protocol})
			}
		}
		for i := 0; ports != nil && i < len(slice.Endpoints); i++ {
			pod := slice.Endpoints[i].TargetRef
			body, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&discoveryv1.EndpointSlice{ // It is an API type.
				TypeMeta: slice.TypeMeta, AddressType: slice.AddressType, Ports: ports, Endpoints: slice.Endpoints[i : i+1],
				ObjectMeta: metav1.ObjectMeta{
					GenerateName:    e.live.GetName() + "-renamed-",
					Labels:          map[string]string{discoveryv1.LabelServiceName: e.live.GetName(), discoveryv1.LabelManagedBy: "kubesynth"},
					OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: pod.Kind, Name: pod.Name, UID: pod.UID}},
				},
			})
			if made, err := e.server.Send(ctx, e.slicesRef(), cluster.Write{Method: cluster.Create, Body: body}); err == nil { // Without the right, the gap is a second.
				lent = append(lent, made)
			}
		}
	}
	return lent
}
