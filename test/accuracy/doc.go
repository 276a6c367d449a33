// Package accuracy measures how well Validate predicts the real stack. Its
// test mutates valid configs, applies them with Terraform and the provider to
// an API server, and compares the verdicts. The mutations know the provider's
// schema and nothing of our rules. A second test mutates Kubernetes objects, and
// asks the API server for a dry run, and applies those on which it and Validate
// disagree. docs/validation-accuracy.md has the results.
package accuracy
