apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {replicas: {type: integer}}}
            spec:
              type: object
              description: What the widget should be.
              x-kubernetes-validations:
                - {rule: "!has(self.replicas) || self.replicas <= self.max", message: replicas must not exceed max, fieldPath: .replicas}
                - {rule: "!has(self.password) || self.password.size() > 9", messageExpression: "self.password + ' is too short'"}
                - {rule: "!has(self.user) || !has(self.token)"}
              properties:
                replicas: {type: integer}
                max: {type: integer, format: int32, default: 5, minimum: 1}
                ratio: {type: number}
                paused: {type: boolean}
                mode: {type: string, enum: [Fast, Safe]}
                user: {type: string, pattern: "^[a-z]+$", maxLength: 8}
                token: {type: string, nullable: true}
                password: {type: string}
                since: {type: string, format: date-time}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                class:
                  type: string
                  default: small
                  x-kubernetes-validations: [{rule: self == oldSelf, message: class is immutable}]
                tags: {type: array, minItems: 2, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
                limits: {type: object, additionalProperties: {type: integer, maximum: 9}}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                source:
                  type: object
                  oneOf: [{required: [git]}, {required: [image]}]
                  properties: {git: {type: string}, image: {type: string}, note: {type: string}}
                disks:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: a disk cannot shrink}]}
