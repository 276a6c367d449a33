package rules

import (
	"strconv"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var networkPolicyRules = []*rule{
	refuse("network-policy-types", "A NetworkPolicy has one or two policy types.",
		quirk("network_policy.spec", required("policy_types")),
		on("networking.NetworkPolicySpec", maxItems("policyTypes", 2))),
	refuse("network-policy-port", "A policy's port is a number or a name, and a range runs upwards from a number.",
		on("networking.NetworkPolicyPort",
			optional("port", portOrName), inRange("endPort", portNumbers), checkBlock(portRange)),
		on("networking.NetworkPolicyPort", valid("protocol", notEmpty), inRange("endPort", portNumbers))),
	refuse("network-policy-peer", "A peer is either selectors or an IP block, whose exceptions lie strictly inside it.",
		on("networking.NetworkPolicyPeer", atLeastOne("ipBlock namespaceSelector podSelector"), atMostOne("ipBlock namespaceSelector"), atMostOne("ipBlock podSelector")),
		on("networking.IPBlock", required("cidr", looseCIDR), valid("except", looseCIDR), checkEach("except", exceptionInside))),
}

func rulesHaveType(spec *node, r reporter) {
	types := spec.Get("policyTypes")
	if count, _ := distinct(types); count != 1 {
		return
	}
	if contains(types, "Egress") {
		r.forbid(spec.Get("ingress"), `has no effect without the policy type "Ingress"`, "Add that to {policyTypes}, or remove the rules.")
	} else if contains(types, "Ingress") {
		r.forbid(spec.Get("egress"), `has no effect without the policy type "Egress"`, "Add that to {policyTypes}, or remove the rules.")
	}
}

func portRange(ports *node, r reporter) {
	text, known := textOr(ports.Get("port"), "")
	start, err := strconv.Atoi(text)
	switch end, _ := ports.Get("endPort").Number(); {
	case !known || end == 0:
	case err != nil:
		r.report(ports.Get("endPort"), "needs a number in {port}", "Set {port} to the first port of the range.")
	case end < float64(start):
		r.report(ports.Get("endPort"), "is below {port}", "Set it to the last port of the range.")
	}
}

func exceptionInside(exception *node, r reporter) {
	outerText, _ := exception.Owner().Get("cidr").Text()
	innerText, _ := exception.Text()
	outer, outerOK := syntax.ParseCIDR(syntax.Loosely(outerText))
	inner, innerOK := syntax.ParseCIDR(syntax.Loosely(innerText))
	if !outerOK || !innerOK || outer.Addr().Is4In6() || inner.Addr().Is4In6() {
		return
	}
	if !outer.Contains(inner.Addr()) || inner.Bits() <= outer.Bits() {
		r.report(exception, "is not strictly inside {cidr}", "Use a smaller range within it.")
	}
}
