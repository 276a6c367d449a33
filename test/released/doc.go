// Package released holds only tests. They show that what users made with a release works with
// today's code: their programs, their generated packages and their state.
//
// Nothing under testdata is ever updated to suit a change: a failure here is a broken promise.
// Each release made its part with the pinned tools, and the programs' tests passed against it.
//
// Release 3dc1fdb:
//
//	app/*.go        written against the release
//	app/started     kubesynth init started
//	app/converted   kubesynth convert objects.yaml > main.go
//	app/gen         kubesynth generate, for app/modules/settings and for these types:
//	                random_pet, kubernetes_config_map_v1, ephemeral.kubernetes_token_request_v1
//	secret          kubesynth convert --to json secret.yaml > main.json
//
// Release 6874d0a:
//
//	app/kube        written from its docs on package kube
//	app/office      written from its docs on policy, tf's rules, manifest and custom resources
//	app/office/gen  kubesynth generate, for app/office/crds, app/office/modules/quota and these types:
//	                random_integer, kubernetes_service_account_v1
//
// In stacks, PROGRAM.STACK.json is what a program synthesized with its release, and PROGRAM.STACK.state
// what terraform apply then left. $PROJECT stands for the program's folder.
package released
