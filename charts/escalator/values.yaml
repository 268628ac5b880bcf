# The operator sets every value. These defaults only let the chart render by itself.
# The cluster-autoscaler chart lists all that runtime can hold.
runtime:
  labels: {}
  podLabels: {}
  image: ghcr.io/atlassian/escalator:v1.16.2
  resources: {}

# The node groups file.
config: ""
