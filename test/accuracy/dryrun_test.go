package accuracy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// dryRunFlags differ from oracleFlags in keeping Pod Security, which validates a namespace's labels.
var dryRunFlags = testbed.Flags{
	APIServer:         []string{"--disable-admission-plugins=NamespaceLifecycle,Priority,RuntimeClass", "--service-cluster-ip-range=10.0.0.0/24,fd00::/120"},
	ControllerManager: []string{"--controllers=serviceaccount-controller"},
}

// dryRun asks the API server whether it would create an object.
type dryRun struct {
	cluster *testbed.Cluster
	plurals map[string]string // by kind
}

func (d *dryRun) ask(t *testing.T, body object) verdict {
	apiVersion, kind := body["apiVersion"].(string), body["kind"].(string)
	address := "/apis/" + apiVersion
	if apiVersion == "v1" {
		address = "/api/v1"
	}
	if d.plurals[kind] == "" {
		var served struct{ Resources []struct{ Name, Kind string } }
		d.cluster.Get(t, address, &served)
		for _, resource := range served.Resources {
			if !strings.Contains(resource.Name, "/") {
				d.plurals[resource.Kind] = resource.Name
			}
		}
	}
	if !fields.ClusterWide(fields.Group(apiVersion), kind) {
		namespace, _ := path{"metadata", "namespace"}.in(body).(string)
		address += "/namespaces/" + url.PathEscape(cmp.Or(namespace, "default"))
	}
	status, answer, err := d.cluster.TryDo(http.MethodPost, address+"/"+d.plurals[kind]+"?dryRun=All&fieldValidation=Strict", []byte(asJSON(body)))
	if err != nil { // The server drops the connection on a few bad objects.
		return verdict{inconclusive, err.Error()}
	}
	var failure struct{ Message string }
	_ = json.Unmarshal(answer, &failure) // An answer in plain text has no message.
	switch message := fmt.Sprint(status, " ", strings.ReplaceAll(failure.Message, "\n", " ")); {
	case status == http.StatusCreated:
		return verdict{Outcome: accepted}
	case (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && !circumstance.MatchString(message):
		return verdict{refusedAtApply, message}
	default:
		return verdict{inconclusive, message}
	}
}
