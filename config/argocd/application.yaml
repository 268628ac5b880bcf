# One cluster's folder: its Cluster API objects, with its bindings and profile beside them.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: cluster-prod
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/fleet.git
    targetRevision: main
    path: clusters/prod
  destination:
    server: https://kubernetes.default.svc
    namespace: prod
  # One entry for each bound pool. Without a name, Git could no longer resize the pools that have no binding.
  ignoreDifferences:
  # A pool on AWS in Cloud mode, or on AKS. For an Azure scale set, GKE or ROSA, drop the first pointer and leave
  # replicas out.
  - group: cluster.x-k8s.io
    kind: MachinePool
    name: workers
    jsonPointers:
    - /spec/replicas
    - /metadata/annotations/cluster.x-k8s.io~1replicas-managed-by
    - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-min-size
    - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-max-size
  # A pool in ClusterAPI mode. Its manifest must leave replicas out. If the field were ignored instead, each sync
  # would send the count that Argo CD last saw, and could undo a resize.
  - group: cluster.x-k8s.io
    kind: MachineDeployment
    name: batch
    jsonPointers:
    - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-min-size
    - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-max-size
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    # The operator's CRDs may come later. By default Argo CD gives up on a commit after five retries.
    retry:
      limit: -1
      # Each retry takes the newest commit, so that a bad one can be corrected. This needs Argo CD 3.2.
      refresh: true
    syncOptions:
    - CreateNamespace=true
    - ServerSideApply=true
    # Without this, ignoreDifferences changes only the diff, and a sync still writes Git's values.
    - RespectIgnoreDifferences=true
    # The Cluster API objects need not wait for the operator's CRDs.
    - SkipDryRunOnMissingResource=true
    # In the foreground, all of a pruned Cluster's objects are deleted at once, which can leave its provider stuck.
    - PrunePropagationPolicy=background
