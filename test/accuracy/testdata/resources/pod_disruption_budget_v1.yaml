floor:
  metadata: {name: web}
  spec: {min_available: 50%, selector: {match_labels: {app: web}}}
ceiling:
  metadata: {name: db}
  spec: {max_unavailable: "1", selector: {match_expressions: [{key: app, operator: In, values: [db]}]}}
