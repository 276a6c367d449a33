# Free-form parts, an embedded object, nested collections and the scale subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pipelines.build.example.com}
spec:
  group: build.example.com
  scope: Namespaced
  names: {kind: Pipeline, plural: pipelines}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.workers, statusReplicasPath: .status.workers}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {workers: {type: integer}}}
            spec:
              type: object
              properties:
                workers: {type: integer}
                values: {type: object, x-kubernetes-preserve-unknown-fields: true}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                matrix: {type: array, items: {type: array, maxItems: 2, items: {type: string}}}
                stages:
                  type: object
                  additionalProperties:
                    type: object
                    required: [image]
                    properties:
                      image: {type: string, minLength: 1}
                      cached: {type: boolean, default: true}
                      after: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                      exitCodes: {type: array, x-kubernetes-list-type: set, items: {type: integer}}
