opaque:
  metadata: {name: api}
  type: Opaque
  data: {token: not-a-secret}
  binary_data: {key.der: aGVsbG8=}
tls:
  metadata: {name: tls}
  type: kubernetes.io/tls
  data: {tls.crt: certificate, tls.key: key}
registry:
  metadata: {name: registry}
  type: kubernetes.io/dockerconfigjson
  data: {.dockerconfigjson: '{"auths":{}}'}
basic-auth:
  metadata: {name: login}
  type: kubernetes.io/basic-auth
  data: {username: admin}
ssh:
  metadata: {name: ssh}
  type: kubernetes.io/ssh-auth
  data: {ssh-privatekey: key}
account-token:
  metadata: {name: runner, annotations: {kubernetes.io/service-account.name: runner}}
  type: kubernetes.io/service-account-token
