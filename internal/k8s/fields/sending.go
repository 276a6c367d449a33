package fields

import "strings"

// Sending says where the provider departs from its habits when it builds an object. By habit:
//
//   - An attribute that is not set has its default, or else its zero value.
//   - Zero is sent where the API field KeepsZero, and for a number or a bool behind a Pointer.
//   - A blank block, which has no value and no default, is sent as an empty object.
//   - A set is sent in the order of its elements' checksums.
type Sending struct {
	// NeverSent marks a field that the provider accepts and then loses.
	NeverSent bool
	// OnlyIf names a field of the same block, and Is the value without which this one is dropped.
	// An empty Is stands for any block, and holds only for a create.
	OnlyIf, Is string
	// Least is the number below which a value is dropped, or 0.
	Least float64
	// DropsZero marks a Pointer that is left nil for 0, "0" or false.
	DropsZero bool
	// SendsEmpty marks a Pointer that gets "", or an empty object, when it is not set.
	SendsEmpty bool
	// LostAfterBlank marks a list that is dropped whole when its first block is blank.
	LostAfterBlank bool
	// LostIfSeveral marks a FirstOnly list that is dropped whole when it has several blocks.
	LostIfSeveral bool
	// SkipsBlank marks a list from which blank blocks are left out.
	SkipsBlank bool
	// Split lists the fields of a list's blocks. Each block in them becomes an element of its own, in this order.
	Split []string
	// OneOfSplit marks a field that its parent's Split lists.
	OneOfSplit bool
	// WriteOnly names the attribute that is sent in this one's place, once its revision is 1 or more.
	WriteOnly string
	// SummedAsBlock marks a set whose elements are summed in the form that they have in a block, not as plain text.
	SummedAsBlock bool
}

var (
	neverSent      = Sending{NeverSent: true}
	positiveOnly   = Sending{Least: 1}
	dropsZero      = Sending{DropsZero: true}
	sendsEmpty     = Sending{SendsEmpty: true}
	lostAfterBlank = Sending{LostAfterBlank: true}
	summedAsBlock  = Sending{SummedAsBlock: true}
	ifIndexed      = Sending{OnlyIf: "completion_mode", Is: "Indexed"}
	ifLoadBalancer = Sending{OnlyIf: "type", Is: "LoadBalancer"}
)

// sending is by kind and field. Spaces separate names.
var sending = spread(map[string]map[string]Sending{
	"meta.LabelSelector": {"match_expressions": lostAfterBlank},

	"podspec.PodSpec":                  {"active_deadline_seconds": positiveOnly, "readiness_gate": lostAfterBlank},
	"podspec.PodAffinity":              {"required_during_scheduling_ignored_during_execution": lostAfterBlank},
	"podspec.PodSecurityContext":       {"supplemental_groups": summedAsBlock},
	"podspec.WindowsOptions":           {"gmsa_credential_spec gmsa_credential_spec_name run_as_username": sendsEmpty},
	"podspec.SeccompProfile":           {"localhost_profile": {OnlyIf: "type", Is: "Localhost", SendsEmpty: true}},
	"podspec.DnsOption":                {"value": sendsEmpty},
	"podspec.TopologySpreadConstraint": {"min_domains": dropsZero, "match_label_keys": summedAsBlock},
	"podspec.Container":                {"env": {SkipsBlank: true}},
	"podspec.Grpc":                     {"service": sendsEmpty},

	"volume.Volume":               {"ceph_fs": neverSent},
	"volume.AzureDisk volume.Csi": {"fs_type": sendsEmpty},
	"volume.HostPath":             {"type": sendsEmpty},
	"volume.Projected":            {"sources": {LostAfterBlank: true, Split: []string{"secret", "config_map", "downward_api", "service_account_token"}}},
	"volume.Projection":           {"secret config_map downward_api service_account_token": {OneOfSplit: true, SkipsBlank: true}},

	"jobspec.JobSpec":   {"active_deadline_seconds completions": positiveOnly, "backoff_limit_per_index max_failed_indexes": ifIndexed},
	"cron_job.spec":     {"starting_deadline_seconds": positiveOnly},
	"stateful_set.spec": {"persistent_volume_claim_retention_policy": sendsEmpty, "min_ready_seconds": {OnlyIf: "volume_claim_template"}},

	"service.spec": {
		"allocate_load_balancer_node_ports load_balancer_class": ifLoadBalancer,
		"external_ips load_balancer_source_ranges":              summedAsBlock,
	},
	"service.spec.session_affinity_config": {"client_ip": sendsEmpty},
	"endpoint_slice.port":                  {"protocol": neverSent, "name app_protocol": sendsEmpty},
	"ingress.spec":                         {"rule": lostAfterBlank},
	"network_policy.spec.ingress.ports network_policy.spec.egress.ports": {"end_port": dropsZero},

	"horizontal_pod_autoscaler.spec":          {"min_replicas target_cpu_utilization_percentage": positiveOnly, "behavior": sendsEmpty},
	"horizontal_pod_autoscaler.spec.behavior": {"scale_up scale_down": sendsEmpty},
	ScalingRules: {"select_policy": sendsEmpty},
	Below("horizontal_pod_autoscaler.spec.metric", "external.metric object.metric pods.metric"): {"selector": {LostIfSeveral: true}},
	Below(MetricSources, "target"): {
		"average_utilization": {OnlyIf: "type", Is: "Utilization", Least: 1},
		"average_value":       {OnlyIf: "type", Is: "AverageValue", DropsZero: true},
		"value":               {OnlyIf: "type", Is: "Value", DropsZero: true},
	},

	"secret":                           {"immutable": dropsZero, "data": {WriteOnly: "data_wo"}, "binary_data": {WriteOnly: "binary_data_wo"}},
	"storage_class":                    {"allowed_topologies": lostAfterBlank},
	"storage_class.allowed_topologies": {"match_label_expressions": lostAfterBlank},
	"storage_class.allowed_topologies.match_label_expressions resource_quota.spec.scope_selector.match_expression": {"values": summedAsBlock},

	"api_service.spec.service":                     {"port": positiveOnly},
	"certificate_signing_request.spec":             {"expiration_seconds": {Least: 600}},
	Webhooks:                                       {"side_effects": sendsEmpty},
	"validating_admission_policy.metadata":         {"generate_name generation namespace resource_version uid": neverSent},
	"validating_admission_policy.spec.validations": {"reason": neverSent},
})

// spread gives each of the names in a key an entry of its own.
func spread[Fact any](rows map[string]map[string]Fact) map[string]map[string]Fact {
	byOwner := make(map[string]map[string]Fact, len(rows))
	for owners, row := range rows {
		byField := make(map[string]Fact, len(row))
		for names, fact := range row {
			for name := range strings.FieldsSeq(names) {
				byField[name] = fact
			}
		}
		for owner := range strings.FieldsSeq(owners) {
			byOwner[owner] = byField
		}
	}
	return byOwner
}
