# A stand-in for CloudNativePG's definition, with the fields that this example sets. Generate from your operator's own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusters.postgresql.cnpg.io}
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Cluster, plural: clusters}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [instances]
              properties:
                instances: {type: integer, minimum: 1}
                storage:
                  type: object
                  properties:
                    size: {type: string}
