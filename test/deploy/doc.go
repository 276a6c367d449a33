// Package deploy runs kubesynth deploy and destroy as a user would, on a node where pods really run.
package deploy
