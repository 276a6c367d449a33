replicas: 1
tag: "1.0"
memory: 64Mi
port: 8080
token: ""
# Empty means a random one.
password: ""
