apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: scalerbinding
  namespace: scalerbinding-system
spec:
  displayName: ScalerBinding
  sourceType: grpc
  # Replace this with the catalog that you pushed.
  image: registry.example.com/scalerbinding-catalog:latest
  grpcPodConfig:
    securityContextConfig: restricted
  updateStrategy:
    registryPoll: {interval: 30m}
