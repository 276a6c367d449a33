package synthesis

import (
	"github.com/kubesynth/kubesynth/internal/core/order"
)

// find returns the block or the local at an address such as var.region.
func (s *Stack) find(address string) (block any, declared bool) {
	return order.Find(s.Render(), address)
}

func (s *Stack) block(address string) any {
	block, _ := s.find(address)
	return block
}

func (s *Stack) declares(address string) bool {
	_, declared := s.find(address)
	return declared || s.Render() == nil
}
