package cluster

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

func TestAKubeconfigWithAnOIDCProvider(t *testing.T) {
	token := "header." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".signature"
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer "+token)
	}))
	defer server.Close()
	kubeconfig := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `
current-context: it
contexts: [{name: it, context: {cluster: it, user: it}}]
clusters: [{name: it, cluster: {server: %[1]q, insecure-skip-tls-verify: true}}]
users: [{name: it, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %[1]q, client-id: it, id-token: %[2]q}}}}]
`, server.URL, token), 0o600))
	for _, variable := range settings {
		if variable != "" {
			t.Setenv(variable, "")
		}
	}

	connected, err := connect(map[string]any{"config_path": kubeconfig}, source.Open(t.TempDir()))
	require.NoError(t, err)
	authorized, err := connected.raw.Get().DoRaw(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "true", string(authorized))
}
