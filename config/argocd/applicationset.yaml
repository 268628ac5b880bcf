# One Application for each folder under clusters/, in a fleet whose clusters all bind a MachinePool named workers on
# AWS in Cloud mode. application.yaml explains the settings.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: clusters
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - git:
      repoURL: https://git.example.com/fleet.git
      revision: main
      directories:
      - path: clusters/*
  syncPolicy:
    # A folder that is renamed or removed must not take its cluster with it.
    preserveResourcesOnDeletion: true
  template:
    metadata:
      name: cluster-{{.path.basenameNormalized}}
    spec:
      project: default
      source:
        repoURL: https://git.example.com/fleet.git
        targetRevision: main
        path: "{{.path.path}}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "{{.path.basenameNormalized}}"
      ignoreDifferences:
      - group: cluster.x-k8s.io
        kind: MachinePool
        name: workers
        jsonPointers:
        - /spec/replicas
        - /metadata/annotations/cluster.x-k8s.io~1replicas-managed-by
        - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-min-size
        - /metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-max-size
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
        retry:
          limit: -1
          refresh: true
        syncOptions:
        - CreateNamespace=true
        - ServerSideApply=true
        - RespectIgnoreDifferences=true
        - SkipDryRunOnMissingResource=true
        - PrunePropagationPolicy=background
