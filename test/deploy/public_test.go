package deploy

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

var publicCharts = flag.String("charts", "", "a folder of unpacked charts to install")

// The node has none of their images, so nothing waits for a pod.
func TestPublicCharts(t *testing.T) {
	if *publicCharts == "" {
		t.Skip("make verify-charts runs this")
	}
	testbed.Mirror(t, testbed.Helm)
	entries, err := os.ReadDir(*publicCharts)
	require.NoError(t, err)
	cases := map[string]func(*user){}
	for _, entry := range entries {
		cases[entry.Name()] = aPublicChartKeepsItsPasswords
	}
	require.NotEmpty(t, cases)
	newBed(t).sideBySide(t, cases)
}

func aPublicChartKeepsItsPasswords(u *user) {
	require.NoError(u, os.CopyFS(filepath.Join(u.dir, "chart"), os.DirFS(filepath.Join(*publicCharts, u.namespace))))
	u.kubectl("create", "namespace", u.namespace)
	u.set("CASE=chart", "CHART=./chart", "SKIP_WAITS=1").deploys()
	u.settles()
	before := u.passwords()
	u.write("chart/templates/added.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: added}}")
	assert.Regexp(u, `ConfigMap \S+/added +created`, u.deploys())
	assert.True(u, maps.Equal(before, u.passwords()))
	u.Logf("%s keeps %d passwords", u.namespace, len(before))
}

// Not "htpasswd": that is a hash, to which each render gives another salt.
var passwordKey = regexp.MustCompile(`(?i)password|secret|csrf`)

func (u *user) passwords() map[string]string {
	var list struct {
		Items []struct {
			Metadata struct{ Name string }
			Data     map[string]string
		}
	}
	require.NoError(u, json.Unmarshal([]byte(u.kubectl("get", "secrets", "-o", "json")), &list))
	passwords := map[string]string{}
	for _, secret := range list.Items {
		for key, value := range secret.Data {
			if passwordKey.MatchString(key) {
				passwords[secret.Metadata.Name+"/"+key] = value
			}
		}
	}
	return passwords
}
