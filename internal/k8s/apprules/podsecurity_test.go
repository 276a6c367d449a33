package apprules

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

type object = map[string]any

// set puts a value at a path, where "0" is a list's first element.
func set(at object, path string, value any) {
	field, rest, more := strings.Cut(path, " ")
	if !more {
		at[field] = value
		return
	}
	if rest, isList := strings.CutPrefix(rest, "0 "); isList {
		if at[field] == nil {
			at[field] = []any{object{}}
		}
		set(at[field].([]any)[0].(object), rest, value)
		return
	}
	if at[field] == nil {
		at[field] = object{}
	}
	set(at[field].(object), rest, value)
}

// An edit sets a field of a pod to one of some values.
type edit struct {
	path   string
	values []any
}

func securityEdits() []edit {
	flag, profiles := []any{true, false, nil}, []any{object{"type": "RuntimeDefault"}, object{"type": "Localhost"}, object{"type": "Unconfined"}, nil}
	annotations := []any{"runtime/default", "docker/default", "localhost/x", "unconfined", ""}
	var sysctls, capabilities, volumes []any
	for _, name := range strings.Fields(`kernel.shm_rmid_forced kernel.msgmax net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies net.ipv4.ping_group_range
		net.ipv4.ip_unprivileged_port_start net.ipv4.ip_local_reserved_ports net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout
		net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_rmem net.ipv4.tcp_wmem net.core.somaxconn`) {
		sysctls = append(sysctls, name)
	}
	for _, name := range strings.Fields(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID
		SYS_CHROOT NET_RAW NET_ADMIN SYS_ADMIN CAP_CHOWN chown ALL`) {
		capabilities = append(capabilities, []any{name})
	}
	for _, source := range strings.Fields("configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret hostPath nfs gitRepo iscsi") {
		volumes = append(volumes, []any{object{"name": "data", source: object{}}})
	}
	edits := []edit{
		{"spec hostNetwork", flag}, {"spec hostPID", flag}, {"spec hostIPC", flag}, {"spec hostUsers", flag},
		{"spec os name", []any{"linux", "windows"}}, {"spec os name", []any{"windows"}},
		{"spec volumes", volumes}, {"spec securityContext sysctls 0 name", sysctls}, {"spec securityContext", []any{nil}},
		{"metadata annotations container.apparmor.security.beta.kubernetes.io/main", annotations},
		{"metadata annotations seccomp.security.alpha.kubernetes.io/pod", annotations},
		{"metadata annotations container.seccomp.security.alpha.kubernetes.io/main", annotations},
		{"metadata annotations container.seccomp.security.alpha.kubernetes.io/other", annotations},
	}
	for _, holder := range []string{"spec ", "spec containers 0 ", "spec initContainers 0 "} {
		context := holder + "securityContext "
		edits = append(edits, []edit{
			{context + "runAsNonRoot", flag}, {context + "runAsUser", []any{0.0, 1000.0}}, {context + "windowsOptions hostProcess", flag},
			{context + "seccompProfile", profiles}, {context + "appArmorProfile", profiles},
			{context + "seLinuxOptions type", []any{"", "container_t", "container_init_t", "container_kvm_t", "container_engine_t", "spc_t"}},
			{context + "seLinuxOptions user", []any{"", "root"}}, {context + "seLinuxOptions role", []any{"", "admin"}}, {context + "seLinuxOptions level", []any{"s0"}},
		}...)
		if holder == "spec " {
			continue
		}
		edits = append(edits, []edit{
			{holder + "securityContext", []any{nil}}, {holder + "ports 0 hostPort", []any{0.0, 80.0}},
			{context + "privileged", flag}, {context + "allowPrivilegeEscalation", flag}, {context + "procMount", []any{"Default", "Unmasked"}},
			{context + "capabilities add", capabilities}, {context + "capabilities drop", []any{nil, []any{"all"}, []any{"NET_RAW", "ALL"}}},
		}...)
		for _, handler := range []string{"livenessProbe", "readinessProbe", "startupProbe", "lifecycle postStart", "lifecycle preStop"} {
			edits = append(edits, edit{holder + handler, []any{object{"httpGet": object{"host": "a"}}, object{"tcpSocket": object{"host": "a"}}, object{"httpGet": object{}}}})
		}
	}
	return edits
}

func convert[T any](t testing.TB, value any) (converted T) {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &converted))
	return converted
}

// Each pod is a restricted one with a few edits, so that one wrong check changes the verdict.
func TestPodSecurityAgreesWithKubernetes(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks())
	require.NoError(t, err)
	random, edits := rand.New(rand.NewPCG(3, 4)), securityEdits()
	const rounds = 20_000
	admitted := 0
	for range rounds {
		pod := object{"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": "web", "namespace": "shop"}}
		set(pod, "spec securityContext", object{"runAsNonRoot": true, "seccompProfile": object{"type": "RuntimeDefault"}})
		for list, name := range map[string]string{"containers": "main", "initContainers": "setup"} {
			set(pod, "spec "+list, []any{object{"name": name, "securityContext": object{"allowPrivilegeEscalation": false, "capabilities": object{"drop": []any{"ALL"}}}}})
		}
		for range 1 + random.IntN(3) {
			edit := edits[random.IntN(len(edits))]
			set(pod, edit.path, convert[any](t, edit.values[random.IntN(len(edit.values))]))
		}
		level, version := []string{"privileged", "baseline", "baseline", "restricted", "restricted"}[random.IntN(5)], "latest"
		if random.IntN(4) > 0 {
			version = fmt.Sprintf("v1.%d", random.IntN(37))
		}
		labels := map[string]string{enforceLabel: level, enforceLabel + "-version": version}
		wanted, problems := api.PolicyToEvaluate(labels, api.Policy{})
		require.Empty(t, problems)
		typed := convert[corev1.Pod](t, pod)
		verdict := policy.AggregateCheckResults(evaluator.EvaluatePod(wanted.Enforce, &typed.ObjectMeta, &typed.Spec))

		namespace := object{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": "shop", "labels": convert[any](t, labels)}}
		findings := Check(model.New([]*model.Declaration{testapp.Declare(namespace), testapp.Declare(pod)}), nil)
		require.Equal(t, verdict.Allowed, len(findings) == 0, "%v\n%v\n%s\n%s", labels, pod, verdict.ForbiddenDetail(), lines(findings))
		if verdict.Allowed {
			admitted++
		}
	}
	assert.InDelta(t, 0.5, float64(admitted)/rounds, 0.3, "the share of pods that are admitted")
}
