apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  password: {{ .Values.password | default (randAlphaNum 16) | b64enc }}
  token: {{ .Values.token }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | trunc 63 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/shop:{{ .Values.tag }}
          args: ["--listen=:{{ .Values.port }}", "--home=${HOME}", "--price=${{ .Values.tag }}", "--namespace={{ .Release.Namespace }}"]
          ports:
            - containerPort: {{ .Values.port }}
          envFrom:
            - secretRef:
                name: {{ .Release.Name }}
          resources:
            limits:
              memory: {{ .Values.memory }}
