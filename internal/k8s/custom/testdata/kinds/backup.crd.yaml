# Scalars: formats, bounds, patterns, enums, defaults and int-or-string.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.vault.example.com}
spec:
  group: vault.example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            spec:
              type: object
              required: [source, schedule]
              properties:
                schedule: {type: string, pattern: '^(\S+ ){4}\S+$'}
                mode: {type: string, enum: [Full, Incremental], default: Full}
                keep: {type: integer, format: int32, minimum: 1, maximum: 100, exclusiveMaximum: true, default: 7}
                level: {type: integer, enum: [0, 1, 9]}
                blockSize: {type: integer, multipleOf: 2}
                sample: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1}
                suspended: {type: boolean}
                notBefore: {type: string, format: date-time}
                timeout: {type: string, format: duration}
                salt: {type: string, format: byte}
                note: {type: string, nullable: true, minLength: 2, maxLength: 40}
                size:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  pattern: '^[0-9]+(Ki|Mi|Gi)?$'
                source:
                  type: object
                  required: [port]
                  oneOf: [{required: [host]}, {required: [address]}]
                  properties:
                    host: {type: string, format: hostname}
                    address: {type: string, format: ipv4}
                    port: {x-kubernetes-int-or-string: true}
                    user: {type: string, not: {enum: [root, web]}}
                retry:
                  type: object
                  default: {}
                  properties:
                    times: {type: integer, default: 3, allOf: [{minimum: 0}, {maximum: 10}]}
