exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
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
      spec:
        replicas: 2
    before:
      metadata:
        annotations:
          capacity.cluster-autoscaler.kubernetes.io/labels: pool=ci
          cluster.x-k8s.io/paused-by-testbed: ""
        labels:
          cluster.x-k8s.io/cluster-name: life-clusterapi
      spec:
        replicas: 2
    kind: MachineDeployment
    name: life-clusterapi/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-clusterapi
    before: {}
    kind: ScalerBinding
    name: life-clusterapi/web
  - after:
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
    before: null
    kind: HelmRelease
    name: life-clusterapi/life-clusterapi-cluster-autoscaler
  verdicts: []
