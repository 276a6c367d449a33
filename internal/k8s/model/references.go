package model

import (
	"slices"
	"strings"
)

// A reference is a field of the API that names or selects other objects.
type reference struct {
	// path leads to the field, with "[]" after a list. If the field is a map, key picks an entry.
	path, key string
	verb      Verb
	form      form
	// kindOf, if set, reads the kind from what holds the field. It returns no kind if there is no link.
	kind   Kind
	kindOf func(holder Value) Kind
	// namespace, if set, reads the other object's. An empty one is the object's own.
	namespace func(holder Value) Name
	loose     bool
}

type form uint8

const (
	byName form = iota
	byLabels
	bySelector
)

// everyKind has the references of any object's metadata.
var everyKind = Kind{Any, Any}

// references returns every field of Kubernetes 1.34 that names or selects another object. It leaves
// out what only controllers write, a workload's selector of its own pods, node affinity, and the
// selectors and parameters of admission, whose kind depends on the request or on another object.
func references() map[Kind][]reference {
	subjects := namesBy("subjects[].name", GrantsTo, onlyIf("kind", "ServiceAccount", ServiceAccount)).in("namespace")
	binding := []reference{namesBy("roleRef.name", Grants, roleKind), subjects}
	backend := []reference{names("service.name", RoutesTo, Service), namesBy("resource.name", RoutesTo, kindInGroup)}
	webhookService := names("clientConfig.service.name", RoutesTo, Service).in("namespace")
	namespaces := selects("namespaceSelector", Watches, Namespace).loosely()
	webhooks := under("webhooks[].", webhookService, namespaces)
	peer := []reference{selects("podSelector", Allows, Workloads).inAnyIf("namespaceSelector"), selects("namespaceSelector", Allows, Namespace).loosely()}
	endpoint := []reference{namesBy("targetRef.name", RoutesTo, kindInVersion).in("namespace").loosely(), names("nodeName", Uses, node)}
	deviceRequests := under("devices.requests[].", names("exactly.deviceClassName", Uses, deviceClass), names("firstAvailable[].deviceClassName", Uses, deviceClass))

	table := map[Kind][]reference{
		everyKind: {names("metadata.namespace", LivesIn, Namespace), namesBy("metadata.ownerReferences[].name", BelongsTo, kindInVersion)},

		{"", "PodTemplate"}: under("template.spec.", podSpec()...),
		StatefulSet:         append(under("spec.volumeClaimTemplates[].spec.", claimSpec()...), names("spec.serviceName", BelongsTo, Service)),
		Autoscaler: {
			namesBy("spec.scaleTargetRef.name", Scales, kindInVersion),
			namesBy("spec.metrics[].object.describedObject.name", Watches, kindInVersion).loosely(),
		},
		Budget: {selects("spec.selector", Protects, Workloads)},

		Service:   {{path: "spec.selector", verb: Selects, form: byLabels, kindOf: selectedByService}},
		endpoints: slices.Concat(under("subsets[].addresses[].", endpoint...), under("subsets[].notReadyAddresses[].", endpoint...), []reference{names("metadata.name", BelongsTo, Service).loosely()}),
		{"discovery.k8s.io", "EndpointSlice"}: append(under("endpoints[].", endpoint...),
			names("metadata.labels", BelongsTo, Service).at("kubernetes.io/service-name")),
		Ingress: slices.Concat(under("spec.defaultBackend.", backend...), under("spec.rules[].http.paths[].backend.", backend...), []reference{
			names("spec.ingressClassName", Uses, ingressClass), names("spec.tls[].secretName", Uses, Secret),
		}),
		ingressClass: {namesBy("spec.parameters.name", Uses, kindInGroup).in("namespace")},
		NetworkPolicy: slices.Concat([]reference{selects("spec.podSelector", Protects, Workloads)},
			under("spec.ingress[].from[].", peer...), under("spec.egress[].to[].", peer...)),

		Secret:         {names("metadata.annotations", BelongsTo, ServiceAccount).at("kubernetes.io/service-account.name")},
		ServiceAccount: {names("secrets[].name", Uses, Secret), names("imagePullSecrets[].name", PullsWith, Secret)},
		{"authentication.k8s.io", "TokenRequest"}: {
			names("metadata.name", BelongsTo, ServiceAccount), namesBy("spec.boundObjectRef.name", BelongsTo, kindInVersion),
		},
		Role:                         {namesBy("rules[].resourceNames[]", Allows, grantedKind).loosely()},
		ClusterRole:                  {selects("aggregationRule.clusterRoleSelectors[]", Aggregates, ClusterRole).loosely()},
		{rbac, "RoleBinding"}:        binding,
		{rbac, "ClusterRoleBinding"}: binding,

		Claim:                           under("spec.", claimSpec()...),
		Volume:                          under("spec.", volumeSpec()...),
		StorageClass:                    storageClass(),
		attributesClass:                 {names("driverName", Uses, csiDriver).loosely()},
		{storage, "CSIStorageCapacity"}: {names("storageClassName", BelongsTo, StorageClass), selects("nodeTopology", Watches, node).loosely()},
		{storage, "VolumeAttachment"}: under("spec.",
			names("source.persistentVolumeName", Binds, Volume), names("nodeName", Uses, node), names("attacher", Uses, csiDriver).loosely()),

		{devices, "ResourceClaim"}:         under("spec.", deviceRequests...),
		{devices, "ResourceClaimTemplate"}: under("spec.spec.", deviceRequests...),
		RuntimeClass:                       {{path: "scheduling.nodeSelector", verb: Watches, form: byLabels, kind: node, loose: true}},
		Quota:                              {namesBy("spec.scopeSelector.matchExpressions[].values[]", Watches, onlyIf("scopeName", "PriorityClass", PriorityClass)).loosely()},

		{admission, "MutatingWebhookConfiguration"}:   webhooks,
		{admission, "ValidatingWebhookConfiguration"}: webhooks,
		admissionPolicy: under("spec.matchConstraints.", namespaces),
		mutationPolicy:  under("spec.matchConstraints.", namespaces),
		{admission, "ValidatingAdmissionPolicyBinding"}: append(under("spec.matchResources.", namespaces), names("spec.policyName", Binds, admissionPolicy)),
		{admission, "MutatingAdmissionPolicyBinding"}:   append(under("spec.matchResources.", namespaces), names("spec.policyName", Binds, mutationPolicy)),

		{"apiregistration.k8s.io", "APIService"}: {names("spec.service.name", RoutesTo, Service).in("namespace")},
		Definition:                               under("spec.conversion.webhook.", webhookService),
		{flows, "FlowSchema"}: under("spec.",
			names("priorityLevelConfiguration.name", Uses, priorityLevel),
			names("rules[].subjects[].serviceAccount.name", Watches, ServiceAccount).in("namespace").loosely(),
			names("rules[].resourceRules[].namespaces[]", Watches, Namespace).loosely()),
	}
	for kind, template := range podTemplates {
		table[kind] = append(table[kind], under(template+"spec.", podSpec()...)...)
	}
	return table
}

func podSpec() []reference {
	container := []reference{
		names("env[].valueFrom.configMapKeyRef.name", Reads, ConfigMap), names("env[].valueFrom.secretKeyRef.name", Reads, Secret),
		names("envFrom[].configMapRef.name", Reads, ConfigMap), names("envFrom[].secretRef.name", Reads, Secret),
	}
	term := []reference{
		selects("labelSelector", Watches, Workloads).inAnyIf("namespaces", "namespaceSelector").loosely(),
		selects("namespaceSelector", Watches, Namespace).loosely(), names("namespaces[]", Watches, Namespace).loosely(),
	}
	affinity := slices.Concat(
		under("requiredDuringSchedulingIgnoredDuringExecution[].", term...),
		under("preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm.", term...))
	volume := slices.Concat([]reference{
		names("configMap.name", Mounts, ConfigMap), names("secret.secretName", Mounts, Secret),
		names("persistentVolumeClaim.claimName", Mounts, Claim),
		names("projected.sources[].configMap.name", Mounts, ConfigMap), names("projected.sources[].secret.name", Mounts, Secret),
		names("projected.sources[].clusterTrustBundle.name", Mounts, trustBundle),
		selects("projected.sources[].clusterTrustBundle.labelSelector", Mounts, trustBundle).loosely(),
		names("csi.driver", Uses, csiDriver).loosely(), names("csi.nodePublishSecretRef.name", Uses, Secret),
		names("azureFile.secretName", Uses, Secret), names("glusterfs.endpoints", Uses, endpoints),
	}, under("ephemeral.volumeClaimTemplate.spec.", claimSpec()...))
	for _, driver := range driversWithSecret {
		volume = append(volume, names(driver+".secretRef.name", Uses, Secret))
	}
	return slices.Concat([]reference{
		names("serviceAccountName", RunsAs, ServiceAccount), namesBy("serviceAccount", RunsAs, onlyIf("serviceAccountName", "", ServiceAccount)),
		names("imagePullSecrets[].name", PullsWith, Secret),
		names("priorityClassName", Uses, PriorityClass), names("runtimeClassName", Uses, RuntimeClass),
		names("subdomain", BelongsTo, Service).loosely(), names("nodeName", Uses, node),
		{path: "nodeSelector", verb: Watches, form: byLabels, kind: node, loose: true},
		selects("topologySpreadConstraints[].labelSelector", Watches, Workloads).loosely(),
		names("resourceClaims[].resourceClaimName", Uses, Kind{devices, "ResourceClaim"}),
		names("resourceClaims[].resourceClaimTemplateName", Uses, Kind{devices, "ResourceClaimTemplate"}),
	},
		under("initContainers[].", container...), under("containers[].", container...), under("volumes[].", volume...),
		under("affinity.podAffinity.", affinity...), under("affinity.podAntiAffinity.", affinity...))
}

var driversWithSecret = []string{"cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"}

func claimSpec() []reference {
	return []reference{
		names("storageClassName", Uses, StorageClass), names("volumeAttributesClassName", Uses, attributesClass),
		names("volumeName", Binds, Volume), selects("selector", Binds, Volume).loosely(),
		namesBy("dataSource.name", Uses, kindInGroup), namesBy("dataSourceRef.name", Uses, kindInGroup).in("namespace"),
	}
}

func volumeSpec() []reference {
	rows := []reference{
		names("storageClassName", Uses, StorageClass).loosely(), names("volumeAttributesClassName", Uses, attributesClass),
		names("claimRef.name", Binds, Claim).in("namespace"), names("csi.driver", Uses, csiDriver).loosely(),
		names("azureFile.secretName", Uses, Secret).in("secretNamespace"), names("glusterfs.endpoints", Uses, endpoints).in("endpointsNamespace"),
	}
	for _, driver := range driversWithSecret {
		rows = append(rows, names(driver+".secretRef.name", Uses, Secret).in("namespace"))
	}
	for _, step := range []string{"controllerExpand", "controllerPublish", "nodeExpand", "nodePublish", "nodeStage"} {
		rows = append(rows, names("csi."+step+"SecretRef.name", Uses, Secret).in("namespace"))
	}
	return rows
}

func storageClass() []reference {
	rows := []reference{names("provisioner", Uses, csiDriver).loosely()}
	for _, step := range []string{"controller-expand", "controller-publish", "node-expand", "node-publish", "node-stage", "provisioner"} {
		name, namespace := "csi.storage.k8s.io/"+step+"-secret-name", "csi.storage.k8s.io/"+step+"-secret-namespace"
		// The provisioner fills in templates such as ${pvc.namespace}.
		fixed := func(parameters Value) Kind {
			if strings.Contains(parameters.Key(name).Text()+parameters.Key(namespace).Text(), "${") {
				return Kind{}
			}
			return Secret
		}
		rows = append(rows, namesBy("parameters", Uses, fixed).at(name).in(namespace))
	}
	return rows
}

func names(path string, verb Verb, kind Kind) reference {
	return reference{path: path, verb: verb, kind: kind}
}

func namesBy(path string, verb Verb, kindOf func(Value) Kind) reference {
	return reference{path: path, verb: verb, kindOf: kindOf}
}

func selects(path string, verb Verb, kind Kind) reference {
	return reference{path: path, verb: verb, kind: kind, form: bySelector}
}

func under(prefix string, rows ...reference) []reference {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].path = prefix + rows[i].path
	}
	return rows
}

func (r reference) at(key string) reference {
	r.key = key
	return r
}

func (r reference) loosely() reference {
	r.loose = true
	return r
}

// in names the field beside the name that gives the namespace.
func (r reference) in(field string) reference {
	r.namespace = func(holder Value) Name { return nameOf(holder.Key(field).Node) }
	return r
}

// inAnyIf names the fields beside a selector that take it beyond its own namespace.
func (r reference) inAnyIf(fields ...string) reference {
	r.namespace = func(holder Value) (namespace Name) {
		for _, field := range fields {
			if !holder.Key(field).IsAbsent() {
				namespace = Any
			}
		}
		return namespace
	}
	return r
}

func onlyIf(field, value string, kind Kind) func(Value) Kind {
	return func(holder Value) Kind {
		if holder.Key(field).Is(value) != Yes {
			return Kind{}
		}
		return kind
	}
}

func kindInGroup(holder Value) Kind {
	group, kind := holder.Get("apiGroup"), holder.Get("kind")
	if group.IsUnknown() {
		return Kind{}
	}
	return Kind{group.Text(), kind.Text()}
}

func kindInVersion(holder Value) Kind {
	return kindOf(holder.Get("apiVersion").Node, holder.Get("kind").Node)
}

func roleKind(roleRef Value) Kind { return Kind{rbac, roleRef.Get("kind").Text()} }

func selectedByService(spec Value) Kind {
	if spec.Get("type").Is("ExternalName") == Yes {
		return Kind{}
	}
	return Workloads
}

// grantedKind returns the kind of a rule's resourceNames, if the rule is for ConfigMaps or Secrets alone.
func grantedKind(rule Value) Kind {
	if resources := slices.Collect(rule.Get("resources").Items()); len(resources) == 1 {
		switch resources[0].Text() {
		case "configmaps":
			return ConfigMap
		case "secrets":
			return Secret
		}
	}
	return Kind{}
}
