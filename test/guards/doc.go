// Package guards holds only tests. They show that Terraform and OpenTofu themselves refuse a plan
// that would lose data or that is for another cluster, and refuse no other. One shows how a mounted claim can go.
package guards
