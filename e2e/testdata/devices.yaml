apiVersion: openebs.io/v1alpha1
kind: BlockDevice
metadata: {name: disk, namespace: default}
spec:
  capacity: {storage: 1073741824}
  devlinks: []
  nodeAttributes: {nodeName: node-1}
  path: /dev/first
status:
  claimState: Unclaimed
  state: Active
