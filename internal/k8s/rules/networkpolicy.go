package rules

import (
	"strconv"

	netutils "k8s.io/utils/net"

	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

const policyPeers = "network_policy.spec.ingress.from network_policy.spec.egress.to"

var networkPolicyRules = []rule{
	refuse("network-policy-types", "A NetworkPolicy has one or two policy types.",
		on("network_policy.spec", required("policy_types"), maxItems("policy_types", 2))),
	refuse("network-policy-port", "A policy's port is a number or a name, and a range runs upwards from a number.",
		on("network_policy.spec.ingress.ports network_policy.spec.egress.ports",
			optional("port", portOrName), inRange("end_port", portNumbers.orZero()), checkBlock(portRange))),
	refuse("network-policy-peer", "A peer is either selectors or an IP block, whose exceptions lie strictly inside it.",
		on(policyPeers, atLeastOne("ip_block namespace_selector pod_selector"), atMostOne("ip_block namespace_selector"), atMostOne("ip_block pod_selector")),
		on(facts.Below(policyPeers, "ip_block"), required("cidr", looseCIDR), valid("except", looseCIDR), checkEach("except", exceptionInside))),
}

func portRange(ports *node, r reporter) {
	text, known := textOr(ports.Get("port"), "")
	start, err := strconv.Atoi(text)
	switch end, _ := ports.Get("end_port").Number(); {
	case !known || end == 0:
	case err != nil:
		r.report(ports.Get("end_port"), "needs a number in Port", "Set Port to the first port of the range.")
	case end < float64(start):
		r.report(ports.Get("end_port"), "is below Port", "Set it to the last port of the range.")
	}
}

func exceptionInside(exception *node, r reporter) {
	outerText, _ := exception.Owner().Get("cidr").Text()
	innerText, _ := exception.Text()
	_, outer, outerErr := netutils.ParseCIDRSloppy(outerText)
	_, inner, innerErr := netutils.ParseCIDRSloppy(innerText)
	if outerErr != nil || innerErr != nil {
		return
	}
	outerBits, _ := outer.Mask.Size()
	if innerBits, _ := inner.Mask.Size(); !outer.Contains(inner.IP) || innerBits <= outerBits {
		r.report(exception, "is not strictly inside Cidr", "Use a smaller range within it.")
	}
}
