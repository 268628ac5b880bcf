exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
          cluster.x-k8s.io/replicas-managed-by: spot
          scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-spot-web","apiGroup":"infrastructure.cluster.x-k8s.io"}]}'
        labels:
          cluster.x-k8s.io/cluster-name: life-spot
      spec:
        replicas: 2
    before:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: life-spot
      spec:
        replicas: 2
    kind: MachinePool
    name: life-spot/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-spot
    before: {}
    kind: ScalerBinding
    name: life-spot/web
  - after:
      launchSpec:
        imageId: ami-imported
        labels:
        - key: pool
          value: web
        name: scalerbinding-life-spot-life-spot-web
        oceanId: o-life-spot
        resourceLimits:
          maxInstanceCount: 20
        tags:
        - tagKey: from
          tagValue: asg
        taints: []
        userData: <user data>
    before: null
    kind: SpotRequest
    name: POST /ocean/aws/k8s/launchSpec
  - after:
      env:
      - name: CLUSTER_IDENTIFIER
        value: life-spot
      - name: DISABLE_AUTO_UPDATE
        value: "true"
      - name: SPOTINST_LEADER_ELECTION_ENABLED
        value: "true"
      - name: POD_ID
        valueFrom:
          fieldRef:
            fieldPath: metadata.uid
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      - name: POD_NAMESPACE
        valueFrom:
          fieldRef:
            fieldPath: metadata.namespace
      - name: BASE_SPOTINST_URL
        value: <spot-url>
      record:
        credentials: 8b8c570e90ff4ddb79fd
        minor: 34
        pools:
        - binding: web
          group:
            cloud: aws
            name: life-spot-web
            region: us-east-1
          max: 0
          min: 0
          name: MachinePool/web
          spot:
            import: true
        profile:
          spot:
            credentials:
              secretRef:
                name: keys
        profileName: default
      runtime:
        credentialsSecret: spot-controller-cloud-keys
        image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
        labels:
          scalerbinding.dev/cluster-name: life-spot
          scalerbinding.dev/cluster-namespace: life-spot
          scalerbinding.dev/scaler: spot
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 9aa4f87a9fd546f5efab
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 100m
            memory: 256Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
    before: null
    kind: HelmRelease
    name: kube-system/spot-controller in life-spot/life-spot
  - after:
      keys:
      - SPOTINST_ACCOUNT
      - SPOTINST_TOKEN
    before: null
    kind: Secret
    name: kube-system/spot-controller-cloud-keys in life-spot/life-spot
  verdicts:
  - binding: life-spot/web
    message: the pool would be imported into a new virtual node group, whose id would
      then be noted on the pool
    reason: ScalerStarting
    refused: false
    waits: false
