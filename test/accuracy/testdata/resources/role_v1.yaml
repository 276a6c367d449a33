reader:
  metadata: {name: "shop:reader"}
  rule: [{api_groups: ["", apps], resources: [pods, deployments/scale], resource_names: [web], verbs: [get, list]}]
