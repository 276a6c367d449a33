bare:
  metadata: {name: shell, namespace: tools, labels: {app: shell}, annotations: {example.com/owner: platform}}
  spec:
    restart_policy: OnFailure
    active_deadline_seconds: 600
    container: [{name: shell, image: busybox}]
