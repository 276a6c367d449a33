package fields

// KubernetesVersion is the version whose API the tables and the rules follow.
const KubernetesVersion = "1.34"

// Each namespace has a ServiceAccount and a ConfigMap of these names.
const (
	DefaultAccount  = "default"
	RootCAConfigMap = "kube-root-ca.crt"
)

// builtIn has the objects that the control plane makes. Those without a namespace are cluster-wide, or are in each namespace.
var builtIn = map[groupKind]struct {
	namespace string
	names     []string
}{
	{"", "ConfigMap"}:                      {"", []string{RootCAConfigMap}},
	{"", "Endpoints"}:                      {"default", []string{"kubernetes"}},
	{"", "Namespace"}:                      {"", []string{"default", "kube-node-lease", "kube-public", "kube-system"}},
	{"", "Service"}:                        {"default", []string{"kubernetes"}},
	{"", "ServiceAccount"}:                 {"", []string{DefaultAccount}},
	{"discovery.k8s.io", "EndpointSlice"}:  {"default", []string{"kubernetes"}},
	{rbacGroup, "ClusterRole"}:             {"", []string{"admin", "cluster-admin", "edit", "view", "system:auth-delegator"}},
	{"scheduling.k8s.io", "PriorityClass"}: {"", []string{"system-cluster-critical", "system-node-critical"}},
}

// BuiltInNames returns the objects of a kind that every cluster has in a namespace. For "", it returns
// those that are cluster-wide or in each namespace.
func BuiltInNames(group, kind, namespace string) []string {
	if objects := builtIn[groupKind{group, kind}]; objects.namespace == "" || objects.namespace == namespace {
		return objects.names
	}
	return nil
}

// groupKind names a kind in all its versions.
type groupKind struct{ Group, Kind string }

// ControllersAnnotations matches those in which common controllers keep their own notes on an object.
const ControllersAnnotations = `^(cloud\.google\.com/neg-status|networking\.gke\.io/(.*-status|backend-service|target-pool)|ingress\.gcp\.kubernetes\.io/.*|` +
	`autopilot\.gke\.io/.*|metallb\.(io|universe\.tf)/ip-allocated-from-pool|(field|lifecycle)\.cattle\.io/(publicEndpoints|create\..*)|cattle\.io/status|` +
	`kubernetes\.digitalocean\.com/load-balancer-id|openshift\.io/(sa\.scc\..*|internal-registry-pull-secret-ref)|service\.(alpha|beta)\.openshift\.io/serving-cert-signed-by)$`

// Annotations of a pod template that are there to roll its pods: that of "kubectl rollout restart", and that of package kube, which changes with the data that they read.
const (
	RestartedAt = "kubectl.kubernetes.io/restartedAt"
	DataDigest  = "kubesynth/data-digest"
)
