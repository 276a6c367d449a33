apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.odd.example.com}
spec:
  group: odd.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          description: "Text stays text. */ `a` ${b}\n//go:generate false\n\n+build none"
          properties:
            wait: {type: boolean}
            status: {type: object, properties: {ready: {type: boolean}}}
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: "!has(self.size) || !has(self.limit) || self.size <= self.limit", message: size is over the `limit`}
              properties:
                -Xmx: {type: string}
                a.b: {type: string}
                a_b: {type: string}
                ',"${x}`': {type: string}
                pod_class: {type: string}
                podClass: {type: string}
                validate: {type: boolean}
                size: {type: integer, minimum: 1}
                limit: {type: integer, format: int64, default: 10}
                port:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                memory:
                  type: object
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                    pattern: ^[0-9]+([KMGTPE]i)?$
                match: {type: string, enum: ["=", "!=", "=~", keep, Keep, ""]}
                tags: {type: array, items: {type: string}, enum: [[a], [a, b]]}
                values: {type: object, x-kubernetes-preserve-unknown-fields: true}
                source: &place
                  type: object
                  required: [host]
                  properties:
                    host: {type: string}
                mirrors: {type: array, items: *place}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgetconfigs.odd.example.com}
spec:
  group: odd.example.com
  scope: Cluster
  names: {kind: GadgetConfig, plural: gadgetconfigs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mixes.odd.example.com}
spec:
  group: odd.example.com
  scope: Cluster
  names: {kind: Mix, plural: mixes}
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
              x-kubernetes-preserve-unknown-fields: true
              properties:
                declared: {type: string}
