exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
        annotations:
          capacity.cluster-autoscaler.kubernetes.io/cpu: 1930m
          capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 15Gi
          capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large,pool=web,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a
          capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
          capacity.cluster-autoscaler.kubernetes.io/memory: 7400Mi
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
          cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler
          scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-aws-web","apiGroup":"infrastructure.cluster.x-k8s.io"}],"previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
          scalerbinding.dev/observed: '{"machine":"b4e8729330baaf2fedcc","settings":"1-5c949ae312f475472776","allocatableMilli":{"cpu":1930,"memory":7759462400000,"pods":110000}}'
        labels:
          cluster.x-k8s.io/cluster-name: life-aws
      spec:
        replicas: 2
    before:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: life-aws
      spec:
        replicas: 2
    kind: MachinePool
    name: life-aws/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-aws
    before: {}
    kind: ScalerBinding
    name: life-aws/web
  - after:
      Name: life-aws-web
      k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/arch: amd64
      k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/os: linux
      k8s.io/cluster-autoscaler/node-template/label/node.kubernetes.io/instance-type: m5.large
      k8s.io/cluster-autoscaler/node-template/label/pool: web
      k8s.io/cluster-autoscaler/node-template/label/topology.ebs.csi.aws.com/zone: us-east-1a
      k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/region: us-east-1
      k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/zone: us-east-1a
      k8s.io/cluster-autoscaler/node-template/resources/cpu: 1930m
      k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage: 15Gi
      k8s.io/cluster-autoscaler/node-template/resources/memory: 7400Mi
      k8s.io/cluster-autoscaler/node-template/resources/pods: "110"
      kubernetes.io/cluster/life-aws: owned
      scalerbinding.dev/managed-tags: T77daM6XzZ1gmNEfZdcfRj5DGhDBxkKTbAWhR2Hezu3xuZlDcXEW7IR
      sigs.k8s.io/cluster-api-provider-aws/cluster/life-aws: owned
      sigs.k8s.io/cluster-api-provider-aws/role: node
    before:
      Name: life-aws-web
      kubernetes.io/cluster/life-aws: owned
      sigs.k8s.io/cluster-api-provider-aws/cluster/life-aws: owned
      sigs.k8s.io/cluster-api-provider-aws/role: node
    kind: Tags
    name: <group-arn>
  - after:
      priorities: |
        5: ["^life-aws-web$"]
    before: null
    kind: ConfigMap
    name: kube-system/cluster-autoscaler-priority-expander in life-aws/life-aws
  - after:
      args:
      - --cloud-provider=aws
      - --namespace=kube-system
      - --startup-taint=node.cluster.x-k8s.io/uninitialized
      - --enforce-node-group-min-size=true
      - --cordon-node-before-terminating=true
      - --expander=priority,least-waste
      - --scan-interval=5s
      - --nodes=0:8:life-aws-web
      env:
      - name: AWS_REGION
        value: us-east-1
      record:
        credentials: 235e739fd942132f1a58
        minor: 34
        pools:
        - binding: web
          group:
            cloud: aws
            name: life-aws-web
            region: us-east-1
          max: 8
          min: 0
          name: MachinePool/web
          priority: 5
          shape: 40269b365a8f71c26e88
        profile:
          clusterAutoscaler:
            credentials:
              secretRef:
                name: keys
            scanInterval: 5s
        profileName: default
      runtime:
        credentialsSecret: cluster-autoscaler-cloud-keys
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        labels:
          scalerbinding.dev/cluster-name: life-aws
          scalerbinding.dev/cluster-namespace: life-aws
          scalerbinding.dev/scaler: cluster-autoscaler
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 16e1532c60900706ed9b
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 100m
            memory: 300Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
    before: null
    kind: HelmRelease
    name: kube-system/cluster-autoscaler in life-aws/life-aws
  - after:
      keys:
      - AWS_ACCESS_KEY_ID
      - AWS_SECRET_ACCESS_KEY
    before: null
    kind: Secret
    name: kube-system/cluster-autoscaler-cloud-keys in life-aws/life-aws
  verdicts: []
