# The test bed installs CAPA's other CRDs itself. This one is for the few tests that need it.
repository: kubernetes-sigs/cluster-api-provider-aws
release: v2.13.0
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1_v1beta2}
kinds:
- name: ROSAMachinePool
  versions: [v1beta2]
  spec:
    nodePoolName! instanceType! subnet version: string
    autoscaling: {minReplicas: integer >=0, maxReplicas: integer >=1}
  status:
    ready!: boolean =false
    replicas: integer
    conditions: [{type! status! lastTransitionTime! reason: string}]
