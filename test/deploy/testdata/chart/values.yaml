tag: "1"
# What the hook for upgrades and the server run.
migration: "true"
server: exec httpd -f -p 8080 -h /
claim: true
keep: true
