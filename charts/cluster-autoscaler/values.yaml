# The operator sets every value. These defaults only let the chart render by itself.
runtime:
  labels: {}
  image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.1
  imagePullSecrets: []
  resources: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  serviceAccountAnnotations: {}
  podLabels: {}
  podAnnotations: {}
  # A Secret, made outside Helm, whose keys become environment variables.
  credentialsSecret: ""
  # Set when the pod runs in the management cluster: the Secret through which it reaches the workload cluster.
  kubeconfigSecret: ""
  # Set where the cluster fills in the pod's user and group ids, as OpenShift does.
  omitIDs: false
  # These are left out unless a profile sets them: replicas, affinity, topologySpreadConstraints, hostNetwork, dnsPolicy
  # and caBundle, which has certificates in PEM format. So is metrics, beside runtime.

args: []
env: []

# The namespace of its Lease and status, and so of its Role, where that is not the release's.
roleNamespace: ""

# What the autoscaler may do in its namespace of the management cluster, in ClusterAPI mode.
managementRules: []
