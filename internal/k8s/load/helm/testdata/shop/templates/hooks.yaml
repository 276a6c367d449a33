apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-5"
---
apiVersion: v1
kind: Secret
metadata:
  name: salt
  annotations: {helm.sh/hook: pre-install}
stringData:
  salt: {{ randAlphaNum 16 | quote }}
---
{{ include "shop.job" (dict "name" "migrate" "events" "pre-install") }}
---
{{ include "shop.job" (dict "name" "seed" "events" "post-install") }}
---
{{ include "shop.job" (dict "name" "clean-up" "events" "pre-delete") }}
---
{{ include "shop.job" (dict "name" (print "test-" (randNumeric 8)) "events" "test") }}
