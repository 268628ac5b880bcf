apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {namespace: ${CLUSTER_NAME}, name: ${POOL_NAME}}
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: 0
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      version: v1.34.3
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: ${CLUSTER_NAME}-${POOL_NAME}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: ${CLUSTER_NAME}-${POOL_NAME}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata: {namespace: ${CLUSTER_NAME}, name: ${CLUSTER_NAME}-${POOL_NAME}}
spec:
  minSize: 0
  maxSize: 10
  subnets:
  - id: ${SUBNET_ID}
  awsLaunchTemplate:
    instanceType: g4dn.xlarge
    sshKeyName: ""
    ami: {id: ${AMI_ID}}
    rootVolume: {size: 100}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {namespace: ${CLUSTER_NAME}, name: ${CLUSTER_NAME}-${POOL_NAME}}
spec:
  joinConfiguration:
    nodeRegistration:
      name: "{{ ds.meta_data.local_hostname }}"
      kubeletExtraArgs:
      - {name: cloud-provider, value: external}
      - {name: node-labels, value: team=ml}
      taints:
      - {key: team, value: ml, effect: NoSchedule}
