// Package released holds only tests. They show that what users made with a release works with
// today's code: their programs, their generated packages and their state.
//
// Nothing under testdata is ever updated to suit a change: a failure here is a broken promise.
// Release 3dc1fdb made all of it with the pinned tools, except that 6874d0a ran app/kube:
//
//	app/*.go       written by hand against the release, where its tests passed
//	app/kube       written against that release
//	app/started    kubesynth init started
//	app/converted  kubesynth convert objects.yaml > main.go
//	app/gen        kubesynth generate, for app/modules/settings and for these types:
//	               random_pet, kubernetes_config_map_v1, ephemeral.kubernetes_token_request_v1
//	stacks         PROGRAM.STACK.json is what the program synthesized, and PROGRAM.STACK.state
//	               what terraform apply then left; $PROJECT stands for the program's folder
//	secret         kubesynth convert --to json secret.yaml > main.json
package released
