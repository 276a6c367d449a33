// Package docs holds the manual. Its tests keep the manual's Go snippets and links true.
package docs
