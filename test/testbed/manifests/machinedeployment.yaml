apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  namespace: ${CLUSTER_NAME}
  name: ${POOL_NAME}
  # The test bed's control plane reports no version to check against.
  annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: 0
  selector:
    matchLabels: {}
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      version: v1.34.3
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: ${CLUSTER_NAME}-${POOL_NAME}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: ${CLUSTER_NAME}-${POOL_NAME}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {namespace: ${CLUSTER_NAME}, name: ${CLUSTER_NAME}-${POOL_NAME}}
spec:
  template:
    metadata:
      # The test bed provisions these machines in CAPA's place.
      annotations: {cluster.x-k8s.io/paused: ""}
    spec:
      instanceType: g4dn.xlarge
      sshKeyName: ""
      ami: {id: ${AMI_ID}}
      rootVolume: {size: 100}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {namespace: ${CLUSTER_NAME}, name: ${CLUSTER_NAME}-${POOL_NAME}}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ ds.meta_data.local_hostname }}"
          kubeletExtraArgs:
          - {name: cloud-provider, value: external}
          - {name: node-labels, value: team=ml}
          taints:
          - {key: team, value: ml, effect: NoSchedule}
