package address

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSources(t *testing.T) {
	for _, test := range []struct{ text, name, version string }{
		{"./modules/vpc/", "vpc", ""},
		{"acme/network/google@~> 9.0", "network", "~> 9.0"},
		{"registry.example.com/acme/network/google//modules/subnets@1.0.0", "subnets", "1.0.0"},
		{"github.com/acme/network", "network", ""},
		{"git@git.example.com:network.git", "network", ""},
		{"git::ssh://git@git.example.com/all.git//dns?ref=release/1", "dns", ""},
		{"https://files.example.com/vpc.tar.gz", "vpc", ""},
	} {
		source, version := SplitVersion(test.text)
		assert.Equal(t, []string{test.name, test.version}, []string{NameOf(source), version}, test.text)
		assert.False(t, HasCredentials(source), test.text)
	}
	for _, source := range []string{"git::https://token@git.example.com/a", "git::ssh://me:pw@git.example.com/a", "git@git.example.com:a?sshkey=AAAA"} {
		assert.True(t, HasCredentials(source), source)
	}
}
