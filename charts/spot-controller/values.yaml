# The operator sets every value. These defaults only let the chart render by itself.
# The cluster-autoscaler chart lists all that runtime can hold.
runtime:
  labels: {}
  podLabels: {}
  image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
  resources: {}

# The user that Spot builds its image for.
uid: 1000690000
