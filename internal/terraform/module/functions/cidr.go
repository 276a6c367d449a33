package functions

import (
	"errors"
	"math/big"
	"net"
	"net/netip"
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

// Terraform accepts these spellings, which netip refuses or reads otherwise.
var looseAddress = regexp.MustCompile(`(^|[./])0\d|:.*\.|(?i:^[0:]*:ffff:)`)

// onNetwork reads the arguments of a cidr function: a prefix, then whole numbers.
func onNetwork(impl func(network netip.Prefix, numbers []*big.Int) (cty.Value, error)) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		if looseAddress.MatchString(args[0].AsString()) {
			return cty.UnknownVal(cty.String), nil
		}
		network, err := netip.ParsePrefix(args[0].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		var numbers []*big.Int
		for _, arg := range args[1:] {
			if !arg.AsBigFloat().IsInt() {
				return cty.NilVal, errors.New("needs a whole number")
			}
			number, _ := arg.AsBigFloat().Int(nil)
			numbers = append(numbers, number)
		}
		return impl(network.Masked(), numbers)
	}
}

func cidrNetmask(network netip.Prefix, _ []*big.Int) (cty.Value, error) {
	if !network.Addr().Is4() {
		return cty.NilVal, errors.New("only an IPv4 network has a netmask")
	}
	return cty.StringVal(net.IP(net.CIDRMask(network.Bits(), 32)).String()), nil
}

func cidrHost(network netip.Prefix, numbers []*big.Int) (cty.Value, error) {
	host, hostBits := numbers[0], network.Addr().BitLen()-network.Bits()
	if host.Sign() < 0 {
		host.Add(host, new(big.Int).Lsh(big.NewInt(1), uint(hostBits)))
	}
	if host.Sign() < 0 || host.BitLen() > hostBits {
		return cty.NilVal, errors.New("the network has no such host")
	}
	return cty.StringVal(offset(network.Addr(), host).String()), nil
}

func cidrSubnet(network netip.Prefix, numbers []*big.Int) (cty.Value, error) {
	if numbers[0].Sign() < 0 || numbers[1].Sign() < 0 || numbers[0].Cmp(big.NewInt(32)) > 0 {
		return cty.UnknownVal(cty.String), nil
	}
	newBits, subnet := int(numbers[0].Int64()), numbers[1]
	hostBits := network.Addr().BitLen() - network.Bits() - newBits
	if hostBits < 0 || subnet.BitLen() > newBits {
		return cty.NilVal, errors.New("the network has no such subnet")
	}
	first := offset(network.Addr(), subnet.Lsh(subnet, uint(hostBits)))
	return cty.StringVal(netip.PrefixFrom(first, network.Bits()+newBits).String()), nil
}

func offset(base netip.Addr, by *big.Int) netip.Addr {
	raw := base.AsSlice()
	address, _ := netip.AddrFromSlice(new(big.Int).Add(new(big.Int).SetBytes(raw), by).FillBytes(raw))
	return address
}
