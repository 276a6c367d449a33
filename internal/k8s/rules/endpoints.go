package rules

var endpointRules = []rule{
	refuse("endpoints", "A subset of Endpoints has routable addresses and valid ports, with names if there are several.",
		on("endpoints.subset", atLeastOne("address not_ready_address"), checkBlock(subsetPortsNamed)),
		on("endpoints.subset.address endpoints.subset.not_ready_address",
			valid("ip", looseIPAddress), valid("ip", routableIP), optional("hostname", dnsLabel), optional("node_name", dnsName)),
		on("endpoints.subset.port", inRange("port", portNumbers), optional("name", dnsLabel))),
	refuse("endpoint-slice", "An EndpointSlice's addresses are of its address type, and its ports and names are well formed.",
		on("endpoint_slice", unique("port", "name"), checkBlock(addressesSuitType)),
		on("endpoint_slice.endpoint", required("addresses"), maxItems("addresses", 100), valid("hostname", dnsLabel), optional("node_name", dnsName)),
		on("endpoint_slice.port", valid("port", countText), optional("name", dnsLabel), required("app_protocol", qualifiedName))),
}

// subsetPortsNamed allows for the ports being a set, in which equal blocks are one.
func subsetPortsNamed(subset *node, r reporter) {
	ports := subset.Get("port").Items()
	for _, port := range ports {
		if a, b := port.Get("port"), ports[0].Get("port"); a.IsKnown() && b.IsKnown() && !same(a, b, "") {
			eachPortNamed(ports, r)
			return
		}
	}
}

func addressesSuitType(slice *node, r reporter) {
	wanted, _ := slice.Get("address_type").Text()
	if wanted != "IPv4" && wanted != "IPv6" {
		return
	}
	for _, endpoint := range slice.Get("endpoint").Items() {
		for _, address := range endpoint.Get("addresses").Items() {
			if address.IsKnown() && familyOf(address) != wanted {
				r.report(address, "is not an "+wanted+" address", "Use an address of the slice's AddressType.")
			}
			r.valid(address, routableIP)
		}
	}
}
