apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: printers.office.example.com}
spec:
  group: office.example.com
  scope: Namespaced
  names: {kind: Printer, plural: printers}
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
              required: [port]
              x-kubernetes-validations:
                - {rule: "!has(self.trays) || size(self.trays) <= self.slots", message: each tray needs a slot}
              properties:
                port: {x-kubernetes-int-or-string: true}
                mode: {type: string, enum: [Color, Gray]}
                slots: {type: integer, minimum: 1, default: 2}
                duplex: {type: boolean}
                options: {type: object, additionalProperties: {type: string}}
                trays:
                  type: array
                  maxItems: 8
                  items: {type: object, required: [paper], properties: {paper: {type: string}, sheets: {type: integer}}}
