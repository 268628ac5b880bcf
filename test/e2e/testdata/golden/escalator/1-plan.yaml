exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
          cluster.x-k8s.io/replicas-managed-by: escalator
          scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-escalator-web","apiGroup":"infrastructure.cluster.x-k8s.io"}]}'
        labels:
          cluster.x-k8s.io/cluster-name: life-escalator
      spec:
        replicas: 2
    before:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: life-escalator
      spec:
        replicas: 2
    kind: MachinePool
    name: life-escalator/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-escalator
    before: {}
    kind: ScalerBinding
    name: life-escalator/web
  - after:
      args:
      - --nodegroups=/etc/escalator/nodegroups.json
      - --scaninterval=1m
      - --leader-elect
      - --leader-elect-config-namespace=kube-system
      - --leader-elect-config-name=escalator-leader-elect
      config: |-
        {
          "node_groups": [
            {
              "name": "binding/web",
              "label_key": "pool",
              "label_value": "web",
              "cloud_provider_group_name": "life-escalator-web",
              "min_nodes": 0,
              "max_nodes": 0,
              "taint_lower_capacity_threshold_percent": 10,
              "taint_upper_capacity_threshold_percent": 40,
              "scale_up_threshold_percent": 70,
              "slow_node_removal_rate": 2,
              "fast_node_removal_rate": 5,
              "soft_delete_grace_period": "1m",
              "hard_delete_grace_period": "10m",
              "scale_up_cool_down_period": "2m",
              "taint_effect": "NoSchedule",
              "scale_on_starve": false
            }
          ]
        }
      env:
      - name: AWS_REGION
        value: us-east-1
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      record:
        minor: 34
        pools:
        - binding: web
          escalator:
            nodeLabel:
              key: pool
              value: web
          group:
            cloud: aws
            name: life-escalator-web
            region: us-east-1
          max: 0
          min: 0
          name: MachinePool/web
        profileName: default
      runtime:
        image: ghcr.io/atlassian/escalator:v1.16.2
        labels:
          scalerbinding.dev/cluster-name: life-escalator
          scalerbinding.dev/cluster-namespace: life-escalator
          scalerbinding.dev/scaler: escalator
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 7976821c50a2f13df1d1
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 50m
            memory: 128Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
    before: null
    kind: HelmRelease
    name: kube-system/escalator in life-escalator/life-escalator
  verdicts: []
