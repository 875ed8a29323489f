apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  password: {{ include "password" (dict "context" $ "key" "password" "made" (randAlphaNum 20)) }}
  url: {{ include "password" (dict "context" $ "key" "url" "made" (printf "db://app:%s@db" (randAlphaNum 16))) }}
  token: {{ include "password" (dict "context" $ "key" "token" "made" uuidv4) }}
  key: {{ include "password" (dict "context" $ "key" "key" "made" (randBytes 24)) }}
