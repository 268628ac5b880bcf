exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
          cluster.x-k8s.io/paused-by-testbed: ""
          cluster.x-k8s.io/replicas-managed-by: aks
          scalerbinding.dev/claim: '{"binding":"web","autoscaling":{"bounds":{"min":2,"max":5}}}'
        labels:
          cluster.x-k8s.io/cluster-name: life-aks
      spec:
        replicas: 3
    before:
      metadata:
        annotations:
          cluster.x-k8s.io/paused-by-testbed: ""
          cluster.x-k8s.io/replicas-managed-by: aks
        labels:
          cluster.x-k8s.io/cluster-name: life-aks
      spec:
        replicas: 3
    kind: MachinePool
    name: life-aks/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-aks
    before: {}
    kind: ScalerBinding
    name: life-aks/web
  - after:
      spec:
        mode: User
        osDiskType: Managed
        osType: Linux
        scaleDownMode: Delete
        scaling:
          maxSize: 10
          minSize: 0
        sku: Standard_D2s_v3
    before:
      spec:
        mode: User
        osDiskType: Managed
        osType: Linux
        scaleDownMode: Delete
        scaling:
          maxSize: 5
          minSize: 2
        sku: Standard_D2s_v3
    kind: AzureManagedMachinePool
    name: life-aks/web
  verdicts: []
