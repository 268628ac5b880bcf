binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-clusterapi
events:
- Normal Claimed (action Claimed, from scalerbinding) MachineDeployment web is claimed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster:
  Deployment life-clusterapi/life-clusterapi-cluster-autoscaler:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: <digest of the pools and the kubeconfig>
        scalerbinding.dev/pools: MachineDeployment/web
      labels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-clusterapi
        scalerbinding.dev/cluster-namespace: life-clusterapi
        scalerbinding.dev/scaler: cluster-autoscaler
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-clusterapi
        scalerbinding.dev/cluster-namespace: life-clusterapi
        scalerbinding.dev/scaler: cluster-autoscaler
  Role life-clusterapi/life-clusterapi-cluster-autoscaler: exists
  RoleBinding life-clusterapi/life-clusterapi-cluster-autoscaler: exists
  Secret life-clusterapi/sh.helm.release.v1.life-clusterapi-cluster-autoscaler.v1:
    chartDigest: a4e46c465b2ff7220ea8
    labels:
      name: life-clusterapi-cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: life-clusterapi
      scalerbinding.dev/cluster-namespace: life-clusterapi
      scalerbinding.dev/scaler: cluster-autoscaler
      status: deployed
      version: "1"
    values:
      args:
      - --cloud-provider=clusterapi
      - --namespace=kube-system
      - --kubeconfig=/etc/workload/value
      - --startup-taint=node.cluster.x-k8s.io/uninitialized
      - --enforce-node-group-min-size=true
      - --cordon-node-before-terminating=true
      - --expander=least-waste
      - --clusterapi-cloud-config-authoritative
      - --node-group-auto-discovery=clusterapi:namespace=life-clusterapi,clusterName=life-clusterapi,scalerbinding.dev/pool=71763af9ea03888999b8
      - --node-group-auto-discovery=clusterapi:namespace=life-clusterapi,clusterName=life-clusterapi,cluster.x-k8s.io/deployment-name=web
      env:
      - name: CAPI_VERSION
        value: v1beta1
      managementRules:
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinedeployments
        - machinepools
        - machines
        - machinesets
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machines
        verbs:
        - update
      - apiGroups:
        - cluster.x-k8s.io
        resourceNames:
        - web
        resources:
        - machinedeployments/scale
        verbs:
        - get
        - patch
        - update
      - apiGroups:
        - infrastructure.cluster.x-k8s.io
        resources:
        - examplemachinetemplates
        verbs:
        - get
        - list
        - watch
      record:
        kubeconfig:
          key: value
          secret: life-clusterapi-kubeconfig
        kubeconfigDigest: <digest of the kubeconfig>
        minor: 34
        pools:
        - binding: web
          group:
            cloud: clusterapi
            label: 71763af9ea03888999b8
            name: MachineDeployment/life-clusterapi/web
            parent: examplemachinetemplates.infrastructure.cluster.x-k8s.io
            region: ""
          max: 10
          min: 0
          name: MachineDeployment/web
          shape: 25e25ba6a2e9de89659a
        profileName: default
      runtime:
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        kubeconfigSecret: life-clusterapi-kubeconfig
        labels:
          scalerbinding.dev/cluster-name: life-clusterapi
          scalerbinding.dev/cluster-namespace: life-clusterapi
          scalerbinding.dev/scaler: cluster-autoscaler
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: <digest of the pools and the kubeconfig>
          scalerbinding.dev/pools: MachineDeployment/web
        resources:
          requests:
            cpu: 100m
            memory: 300Mi
  ServiceAccount life-clusterapi/life-clusterapi-cluster-autoscaler: exists
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "8"
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,pool=ci
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 32Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
    scalerbinding.dev/claim: '{"binding":"web","mode":"ClusterAPI","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/labels":"pool=ci","capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: life-clusterapi
    scalerbinding.dev/pool: 71763af9ea03888999b8
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
        f:labels:
          f:scalerbinding.dev/pool: {}
  replicas: 2
scalerStarts: 1
status:
  capacity:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      pool: ci
    resources:
      cpu: "8"
      memory: 32Gi
      pods: "110"
    sources:
      labels:
        kubernetes.io/arch: Default
        kubernetes.io/os: Default
        pool: Annotation
      resources:
        cpu: Infrastructure
        memory: Infrastructure
        pods: Default
  cluster: life-clusterapi
  conditions:
  - lastTransitionTime: <time>
    message: MachineDeployment web is claimed
    observedGeneration: 1
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: cluster-autoscaler is looping and has found the pool
    observedGeneration: 1
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: the scaler or the provider writes spec.replicas itself
    observedGeneration: 1
    reason: NotNeeded
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: the scaler can see what a new node would look like
    observedGeneration: 1
    reason: Published
    status: "True"
    type: CapacityPublished
  - lastTransitionTime: <time>
    message: the scaler is in charge of the pool
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  maxReplicas: 10
  minReplicas: 0
  mode: ClusterAPI
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  replicas: 2
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: life-clusterapi
    placement: Management
    release: life-clusterapi-cluster-autoscaler
workloadCluster: {}
