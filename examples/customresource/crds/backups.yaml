apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.vault.example.com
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
          description: A Backup copies a Service's data at fixed times.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [source, schedule]
              x-kubernetes-validations:
                - rule: self.mode != 'Incremental' || self.keep >= 2
                  message: an incremental backup must keep at least two copies
              properties:
                source:
                  description: The Service to copy from.
                  type: object
                  required: [service, port]
                  properties:
                    service: {type: string}
                    port:
                      description: The port's number or name.
                      x-kubernetes-int-or-string: true
                schedule:
                  description: When to run, in cron's format.
                  type: string
                mode: {type: string, enum: [Full, Incremental], default: Full}
                keep:
                  description: How many copies to keep.
                  type: integer
                  minimum: 1
                  default: 7
