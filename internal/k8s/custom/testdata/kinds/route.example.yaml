apiVersion: edge.example.com/v1
kind: Route
metadata: {name: shop}
spec:
  hosts: [shop.example.com, "*.shop.example.com"]
  headers: {x-frame-options: DENY}
  listeners:
    - {name: plain, port: 80}
    - {name: secure, port: 443, protocol: HTTPS, certificate: shop-tls}
  rules:
    - {listener: secure, path: /cart, timeout: 30s, weights: {stable: 9, canary: 0}}
    - {listener: plain}
---
apiVersion: edge.example.com/v1
kind: Route
metadata: {name: blog}
spec: {listeners: [{name: plain, port: 8080}]}
---
apiVersion: edge.example.com/v1beta1
kind: Route
metadata: {name: wiki}
spec: {host: wiki.example.com, ports: [80, 8080]}
