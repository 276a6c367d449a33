apiVersion: shop.example.com/v1
kind: Order
metadata:
  name: {{ .Release.Name }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  count: {{ .Values.replicas }}
