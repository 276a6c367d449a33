settings:
  metadata:
    name: settings
    namespace: shop
    labels: {app.kubernetes.io/part-of: shop}
    annotations: {example.com/note: Any text at all.}
  immutable: true
  data: {app.ini: "level = debug", MODE: fast}
  binary_data: {logo.png: aGVsbG8=}
generated:
  metadata: {generate_name: settings-}
  data: {mode: fast}
