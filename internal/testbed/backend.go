package testbed

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
)

// StartBackend returns the URL of a server for Terraform's http backend, which keeps a state under each path.
func StartBackend(t T) string {
	var states sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			text, _ := io.ReadAll(r.Body) // Terraform reports a state that was cut short.
			states.Store(r.URL.Path, text)
		} else if text, found := states.Load(r.URL.Path); found {
			_, _ = w.Write(text.([]byte))
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
