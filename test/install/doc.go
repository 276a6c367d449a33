// Package install holds only tests. They follow docs/install.md as a stranger would, from
// outside the checkout, and check what a program that imports kubesynth gets with it.
package install
