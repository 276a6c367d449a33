routes:
  metadata: {name: shop}
  spec:
    ingress_class_name: nginx
    tls: [{hosts: [shop.example.com, "*.example.com"], secret_name: shop-tls}]
    rule:
      - host: shop.example.com
        http:
          path:
            - {path: /api/v1, path_type: Prefix, backend: {service: {name: api, port: {number: 8080}}}}
            - {path: /logo.png, path_type: Exact, backend: {resource: {api_group: storage.example.com, kind: Bucket, name: assets}}}
      - host: "*.example.com"
        http: {path: [{path_type: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}]}
fallback:
  metadata: {name: fallback, annotations: {kubernetes.io/ingress.class: nginx}}
  spec: {default_backend: {service: {name: web, port: {number: 80}}}}
