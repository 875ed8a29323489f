resources:
- settings.yaml
configMapGenerator:
- name: greeting
  literals: [text=hello]
transformers:
- vendorize.yaml
