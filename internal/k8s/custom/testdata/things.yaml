# Tests fill in the words in capitals.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: things, kind: Thing}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: SUBRESOURCES
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "RULE", message: the size cannot change now}]
        properties:
          spec:
            type: object
            properties: {size: {type: integer}, values: {type: object, x-kubernetes-preserve-unknown-fields: true}}
          status: {type: object, properties: {phase: {type: string}, used: {type: integer}}}
