# kubectl takes these, and the API server gives back less than they say.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gizmos.example.com, creationTimestamp: null}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gizmo, plural: gizmos, singular: "", shortNames: [], categories: []}
  preserveUnknownFields: false
  conversion: {strategy: None}
  versions:
    - name: v1beta1
      served: false
      storage: false
      additionalPrinterColumns: []
      schema: {openAPIV3Schema: {type: object, properties: {}}}
    - name: v1
      served: true
      storage: true
      deprecated: false
      subresources: {status: {}}
      additionalPrinterColumns: [{name: A, type: string, jsonPath: .spec.a, priority: 0, description: ""}]
      schema:
        openAPIV3Schema:
          type: object
          description: ""
          required: []
          properties:
            spec:
              type: object
              nullable: false
              x-kubernetes-validations: [{rule: "true", message: ""}]
              properties:
                enum: {type: string, nullable: true, enum: [a, "", null], default: ""}
                count: {type: integer, minimum: 0, exclusiveMinimum: false, maximum: 9223372036854775807}
                odd: {type: integer, maximum: 9007199254740993, minimum: -9223372036854775808}
                ratio: {type: number, multipleOf: 0.1, maximum: 1.0e+21}
                properties: {type: array, uniqueItems: false, default: [], items: {type: boolean, default: false, format: "", x-hint: dropped}}
                script: {type: string, description: "Runs ${HOME}/x, or %{y}.", x-kubernetes-int-or-string: false}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusters.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cluster, plural: clusters}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                text: {type: string, default: some}
                note: {type: string, nullable: true}
                count: {type: integer}
                ratio: {type: number}
                port: {x-kubernetes-int-or-string: true}
                names: {type: array, items: {type: string}}
                labels: {type: object, additionalProperties: {type: string}}
                free: &free {type: object, x-kubernetes-preserve-unknown-fields: true}
                mixed: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                pool: &pool {type: object, properties: {size: {type: integer, default: 1}, values: *free, ports: {type: array, items: *free}}}
                pools: {type: array, items: *pool}
                zones: {type: object, additionalProperties: *pool}
                anything: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}
