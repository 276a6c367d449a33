// Package rendering checks what kubesynth render prints against the real provider and API server.
package rendering
