// Package output tests what a real program leaves on disk, and what the real tools then deploy.
package output
