package rules

import "slices"

var endpointRules = []Rule{
	refuse("endpoints", "A subset of Endpoints has routable addresses and valid ports, with names if there are several.",
		on("endpoints.subset", atLeastOne("address not_ready_address"), when(hasSeveralPorts, eachPortNamed)),
		on("endpoints.subset.address endpoints.subset.not_ready_address",
			valid("ip", looseIPAddress), valid("ip", routableIP), optional("hostname", dnsLabel), optional("node_name", dnsName)),
		on("endpoints.subset.port", portNumber("port"), optional("name", dnsLabel))),
	refuse("endpoint-slice", "An EndpointSlice's addresses are of its address type, and its ports and names are well formed.",
		on("endpoint_slice", unique("port", "name"), when(is("address_type", "IPv4", "IPv6"), each("endpoint", each("addresses", ofAddressType, routableIP.check)))),
		on("endpoint_slice.endpoint", needs("addresses"), atMostItems("addresses", 100), valid("hostname", dnsLabel), optional("node_name", dnsName)),
		on("endpoint_slice.port", valid("port", countText), optional("name", dnsLabel), needed("app_protocol", qualifiedName))),
}

// hasSeveralPorts allows for the ports being a set, in which equal blocks are one.
func hasSeveralPorts(subset *node) bool {
	ports := subset.Get("port").Items()
	return slices.ContainsFunc(ports, func(port *node) bool {
		a, b := port.Get("port"), ports[0].Get("port")
		return a.IsKnown() && b.IsKnown() && !same(a, b, "")
	})
}

func ofAddressType(address *node, r reporter) {
	if wanted, _ := address.Owner().Owner().Get("address_type").Text(); familyOf(address) != wanted {
		r.report(address, "is not an "+wanted+" address", "Use an address of the slice's AddressType.")
	}
}
