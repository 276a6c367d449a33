{{- $old := lookup "v1" "Secret" .Release.Namespace "login" }}
apiVersion: v1
kind: Secret
metadata: {name: login}
data:
  password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ print "planted-marker" (randAlphaNum 16) | b64enc }}{{ end }}
  token: {{ .Values.token | default "none" | b64enc }}
