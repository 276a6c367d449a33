apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalIPs: [192.0.2.11, 192.0.2.10]
  externalTrafficPolicy: Cluster
  sessionAffinity: ClientIP
  ports:
  - {name: http, port: 80, targetPort: http, nodePort: 30080, appProtocol: http}
  - {name: dns, port: 53, protocol: UDP, nodePort: 30053}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec:
  clusterIPs: [None]
  clusterIP: None
  publishNotReadyAddresses: true
  ports: [{port: 5432}]
---
# The same name in another namespace.
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: ExternalName, externalName: web.shop.svc.cluster.local}
---
apiVersion: v1
kind: Endpoints
metadata: {name: mainframe, namespace: shop}
subsets:
- addresses: [{ip: 192.0.2.20, hostname: one}]
  notReadyAddresses: [{ip: 192.0.2.21}]
  ports: [{name: sql, port: 5432}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: db-1
  namespace: shop
  labels: {kubernetes.io/service-name: db}
addressType: IPv4
ports: [{name: sql, port: 5432, appProtocol: postgresql}]
endpoints:
- {addresses: [192.0.2.30], conditions: {terminating: false}, zone: north}
- {addresses: [192.0.2.31], targetRef: {name: db-1}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec:
  controller: example.com/edge
  parameters: {apiGroup: example.com, kind: EdgeSettings, name: edge}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: shop}
spec:
  ingressClassName: edge
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: static}}
  tls: [{hosts: [shop.example.com], secretName: database}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}
      - {path: /db, pathType: Exact, backend: {service: {name: db, port: {number: 5432}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: open, namespace: shop}
spec:
  podSelector: {}
  ingress: [{}]
  egress:
  - to:
    - namespaceSelector: {}
    - {namespaceSelector: {matchLabels: {team: storefront}}, podSelector: {}}
    - ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/28]}
    ports:
    - {port: 8000, endPort: 9000}
    - {port: dns, protocol: UDP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed, namespace: shop}
