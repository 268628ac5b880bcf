apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata:
  name: scalerbinding
spec:
  namespace: scalerbinding-system
  serviceAccount: {name: scalerbinding-installer}
  source:
    sourceType: Catalog
    catalog:
      packageName: scalerbinding
      channels: [candidate]
      selector:
        matchLabels:
          olm.operatorframework.io/metadata.name: scalerbinding
