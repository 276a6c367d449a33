# A stand-in for the Gateway API's definition, with the fields that package kube writes.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httproutes.gateway.networking.k8s.io
  annotations: {api-approved.kubernetes.io: "unapproved, a stand-in for tests"}
spec:
  group: gateway.networking.k8s.io
  scope: Namespaced
  names: {kind: HTTPRoute, plural: httproutes}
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
                hostnames: {type: array, items: {type: string}}
                parentRefs:
                  type: array
                  items:
                    type: object
                    properties: {group: {type: string}, kind: {type: string}, name: {type: string}, namespace: {type: string}, sectionName: {type: string}}
                rules:
                  type: array
                  items:
                    type: object
                    properties:
                      matches:
                        type: array
                        items:
                          type: object
                          properties:
                            path: {type: object, properties: {type: {type: string}, value: {type: string}}}
                      backendRefs:
                        type: array
                        items:
                          type: object
                          properties: {group: {type: string}, kind: {type: string}, name: {type: string}, port: {type: integer}, weight: {type: integer}}
