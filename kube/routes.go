package kube

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// Routes say which Service answers a request. A key is a host and the start of a path, as in
// "shop.example.com/api". Either part may be left out: "/api" is for any host.
type Routes map[string]Service

type pathMatch int

const (
	byPrefix pathMatch = iota
	exactly
	byPattern
)

// Exact returns the port for a route that takes only its very path.
func (s Service) Exact() Service {
	s.match = exactly
	return s
}

// Pattern returns the port for a route whose path the controller reads in its own way, usually as a regular expression.
func (s Service) Pattern() Service {
	s.match = byPattern
	return s
}

type route struct {
	key, host, path string
	match           pathMatch
	serviceName     *string
	servicePort     int
	// to is nil unless the route leads to a workload's port.
	to   *service
	port port
	from cursor
}

func (routes Routes) read(t cursor) (all []route) {
	for _, key := range sortedKeys(routes) {
		s, at := routes[key], t.in(entry(key))
		host, path, _ := strings.Cut(key, "/")
		if scheme, rest, isURL := strings.Cut(key, "://"); isURL && scheme+":" == host {
			at.refuse(plugin.KubeArgument, "", "is a URL", "Leave out "+scheme+"://. For HTTPS, call TLS.")
			host, path, _ = strings.Cut(rest, "/")
		}
		r := route{key: key, host: host, path: "/" + path, match: s.match, serviceName: new(standIn), servicePort: 1, from: at}
		if at.reaches(s.object) {
			if p := s.chosen(at); p != nil {
				if r.serviceName, r.servicePort, r.port = s.object.nameReference(), s.port, p.target; s.held.of != nil {
					r.to = s.held
				}
			}
		}
		all = append(all, r)
	}
	return all
}
