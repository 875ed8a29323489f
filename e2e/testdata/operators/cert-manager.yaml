apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: own}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: shop}
spec:
  secretName: shop-tls
  dnsNames: [shop.example.com]
  duration: 2160h
  issuerRef: {name: own}
  privateKey: {algorithm: ECDSA}
  secretTemplate: {labels: {team: first, dropped: "yes"}}
