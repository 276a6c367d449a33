# Lists, maps and CEL rules, in two versions with different schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routes.edge.example.com}
spec:
  group: edge.example.com
  scope: Namespaced
  names: {kind: Route, plural: routes}
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [host]
              properties:
                host: {type: string, minLength: 1}
                ports: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 65535}}
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "!self.metadata.name.startsWith('web')", message: the prefix web is reserved}
          properties:
            status: {type: object, properties: {ready: {type: boolean}}}
            spec:
              type: object
              required: [listeners]
              x-kubernetes-validations:
                - rule: "!has(self.rules) || self.rules.all(r, self.listeners.exists(l, l.name == r.listener))"
                  message: each rule needs a listener
              properties:
                hosts:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 63, pattern: '^(\*\.)?[a-z0-9.]+$'}
                headers:
                  type: object
                  minProperties: 1
                  maxProperties: 2
                  additionalProperties: {type: string, maxLength: 16}
                listeners:
                  type: array
                  minItems: 1
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [name, port]
                    x-kubernetes-validations:
                      - {rule: "has(self.certificate) == (self.protocol == 'HTTPS')", fieldPath: .certificate, reason: FieldValueRequired}
                    properties:
                      name: {type: string, maxLength: 16}
                      port: {type: integer, minimum: 1, maximum: 65535}
                      protocol: {type: string, enum: [HTTP, HTTPS], default: HTTP}
                      certificate: {type: string, maxLength: 63}
                rules:
                  type: array
                  maxItems: 4
                  items:
                    type: object
                    required: [listener]
                    properties:
                      listener: {type: string, maxLength: 16}
                      path:
                        type: string
                        default: /
                        maxLength: 64
                        x-kubernetes-validations:
                          - {rule: "self.startsWith('/') && !self.contains('/../')", messageExpression: "self + ' is no clean path'"}
                      timeout:
                        type: string
                        maxLength: 16
                        x-kubernetes-validations: [{rule: "duration(self) <= duration('10m')"}]
                      weights:
                        type: object
                        maxProperties: 4
                        additionalProperties: {type: integer, minimum: 0}
                        x-kubernetes-validations: [{rule: "self.exists(k, self[k] > 0)", message: one weight must be positive}]
