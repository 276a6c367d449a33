# A kind that declares no fields, whose objects the provider replaces at any edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: frees.free.example.com}
spec:
  group: free.example.com
  scope: Namespaced
  names: {kind: Free, plural: frees}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
