// Package parity has only tests. They hold the generated packages against the real provider's
// schema, against the official bindings, and their HCL against their JSON under real Terraform.
package parity
