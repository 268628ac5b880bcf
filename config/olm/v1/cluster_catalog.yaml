apiVersion: olm.operatorframework.io/v1
kind: ClusterCatalog
metadata:
  name: scalerbinding
spec:
  source:
    type: Image
    image:
      # Replace this with the catalog that you pushed.
      ref: registry.example.com/scalerbinding-catalog:latest
      pollIntervalMinutes: 30
