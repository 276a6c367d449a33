// Package kube declares a Kubernetes app in plain Go values, on top of the generated resources.
//
//	stack := kube.NewStack(app, "prod")
//	ns := stack.Namespace("shop", kube.Restricted)
//	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Ports: kube.Ports{"http": 8080}})
//	ns.Ingress("web", kube.Routes{"shop.example.com/": web.Expose(80, "http")})
//
// Start with [NewStack], or with [In] for a cdktf stack of your own. A [Namespace] declares what lies
// in it, and returns handles that take the place of names. A [Container] or a [Pod] says what a
// workload runs. Every handle embeds an [Object], which reaches all fields of the provider.
//
// # What holds everywhere
//
// Pods meet the Pod Security level "restricted", have a read-only root file system, and get no API
// token without a grant. [Allow] and [Pod] turn each of these off.
//
// Strings are literal text, so "${HOME}" stays as it is. References, such as a variable or a
// generated resource's getter, still resolve. Kubernetes itself expands $$ and $(NAME): see [Env].
// A zero value means unset. Arguments are copied.
//
// What holds data is guarded, in any stack: see [AllowDataLoss], [Forget] and [HoldsData].
//
// Selectors and Terraform addresses come from Kubernetes names, and the order of calls does not matter.
//
// A mistake is reported at synth, with the line that made it. Only a method of a zero handle, which
// belongs to no stack, ends the program's declarations at once: it panics with a [tf.Problems], which
// [tf.Main], [tf.Run] and package tftest report like any other.
package kube
