# The provider has resources for these kinds, but leaves no object of theirs in a cluster.
apiVersion: v1
kind: ServiceAccount
metadata: {name: robot}
---
apiVersion: authentication.k8s.io/v1
kind: TokenRequest
metadata: {name: robot}
spec: {audiences: [shop], expirationSeconds: 600}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: robot}
spec:
  signerName: example.com/robots
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUE1FTUNBUUF3RURFT01Bd0dBMVVFQXd3RmNtOWliM1F3S2pBRkJnTXJaWEFESVFDT0xoU1JyZXhxNTRUUwowOEdQUlJ1YTdzWHRLK0VJMlpxQ2FnRGhYUFBjRDZBQU1BVUdBeXRsY0FOQkFBR1l3SFNxeW9lcHRXMndOa0NuCk5SWHNQamVSQnl2MHNrQU1qWEl2NzVnQnA1NmFubDQ4M1Rsdzk3WitZa2FITHhjVU5GbEhJZkFCYnVjQ1E0Yk4KZFFZPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
