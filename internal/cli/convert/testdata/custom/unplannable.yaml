# kubectl takes these, and the provider cannot plan them.
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: beside}, spec: {mixed: {a: b, c: d}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: types}, spec: {anything: {a: 1, b: c}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: keys}, spec: {zones: {a: {values: {a: 1}}, b: {values: {b: 1}}}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: unset}, spec: {zones: {a: {values: {a: 1}}, b: {size: 1}}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: lengths}, spec: {zones: {a: {ports: [{a: 1}]}, b: {ports: [{a: 1}, {a: 1}]}}}}
