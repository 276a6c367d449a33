package deploy

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kubesynth/kubesynth/internal/cli/rollout"
)

// gates answer Terraform's reads of the data sources that stand between a workload and what comes after it.
// If the deploy is killed, those reads fail, and so Terraform ends by itself.
type gates struct {
	url     string
	server  *http.Server
	tracker atomic.Pointer[rollout.Tracker]
}

func openGates() (*gates, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &gates{url: "http://" + listener.Addr().String()}
	g.server = &http.Server{Handler: g, ReadHeaderTimeout: time.Minute}
	go func() { _ = g.server.Serve(listener) }() // It ends when it is closed.
	return g, nil
}

// ServeHTTP answers with an empty state once the workload is ready. Terraform does not retry a refusal.
func (g *gates) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if tracker := g.tracker.Load(); tracker == nil || !tracker.Ready(r.Context(), strings.TrimPrefix(r.URL.Path, "/")) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	_, _ = io.WriteString(w, `{"version": 4, "serial": 1, "lineage": "gate"}`)
}

func (g *gates) close() { _ = g.server.Close() }
