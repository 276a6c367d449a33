// Package tftest asserts on synthesized stacks in Go tests, and explains each failure.
//
// [Synth] builds and synthesizes an app as `cdktf synth` does, with aspects,
// validation and cross-stack references, and leaves nothing in the project's
// folder. Like testify's assert package, an assertion takes the test, marks it
// failed, and reports whether it held. A method that returns something to work
// with, such as [Blocks.Value], stops the test instead, like require.
//
// # Parallel tests
//
// cdktf runs in one Node.js process, whose connection is not safe for
// concurrent use. So tftest takes a function that declares the app, and runs
// one such function at a time. Tests may call t.Parallel provided that they
// touch constructs only inside that function. The function must not itself call
// into tftest, which would wait for ever.
package tftest
