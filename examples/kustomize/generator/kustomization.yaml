generators:
- vendorize.yaml
