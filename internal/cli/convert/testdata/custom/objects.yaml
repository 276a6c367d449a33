# These apply and settle.
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: nulls}, spec: {text: null, note: null, pool: null, labels: {a: null}, free: {a: null, b: {c: null}}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: empty}, spec: {text: "", count: 0, names: [], labels: {}, free: {a: {}, b: [], c: ""}, pool: {}, pools: [{}], zones: {}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: numbers}, spec: {count: 9007199254740993, ratio: 0.1, port: 80, free: {a: 1.0e-7}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: text}, spec: {port: 50%, text: "${HOME}", free: {"${a}": "%{b}"}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: converted}, spec: {count: "3", port: 0.5}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: free-form}, spec: {free: {a: [1, b, {c: d}]}, mixed: {a: b}, pools: [{values: {a: 1}}, {ports: [{}, {a: b}]}], template: {apiVersion: v1, kind: A, metadata: {name: a}}}}
---
{apiVersion: example.com/v1, kind: Cluster, metadata: {name: maps}, spec: {zones: {a: {size: 2, values: {a: 1}}, b: {values: {a: 1.5}}}, anything: {a: b, c: d}}}
---
{apiVersion: example.com/v1, kind: Gizmo, metadata: {name: wide}, spec: {enum: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: kept, finalizers: [example.com/keep]}, stringData: {password: hunter2-hunter2}}
