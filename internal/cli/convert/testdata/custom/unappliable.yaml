# kubectl takes these, and the provider fails to apply them.
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: zeros}, spec: {port: "007"}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: empty-entry}, spec: {zones: {a: {}}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: null-item}, spec: {free: {a: [1, null]}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: embedded}, spec: {template: {apiVersion: v1, kind: A, metadata: {name: a, labels: {}}}}}
