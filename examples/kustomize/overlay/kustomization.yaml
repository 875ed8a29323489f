resources:
- ../base
- ../generator
labels:
- pairs: {environment: staging}
