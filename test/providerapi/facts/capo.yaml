repository: kubernetes-sigs/cluster-api-provider-openstack
release: v0.14.7
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1}
kinds:
# Its contract label names a version that it does not have.
- name: OpenStackClusterIdentity
  versions: [v1alpha1]
  clusterScoped: true
  spec:
    secretRef!: {name! namespace!: string}
    namespaceSelector: {matchLabels: map, matchExpressions: [{key! operator!: string, values: [string]}]}
- name: OpenStackCluster
  versions: [v1beta1]
  spec:
    identityRef!: &identity {name! cloudName! region: string, type!: string Secret|ClusterIdentity =Secret}
    externalNetwork managedSecurityGroups apiServerLoadBalancer: object
    managedSubnets: [object]
  status: {ready!: boolean =false}
- name: OpenStackMachineTemplate
  versions: [v1beta1]
  spec:
    template!:
      spec!:
        flavor flavorID sshKeyName: string
        image!: {id: string, filter: {name: string, tags: [string]}, imageRef: {name!: string}}
        rootVolume: {sizeGiB!: integer >=1, type: string}
        identityRef: *identity
  status: {capacity: quantities, nodeInfo: {operatingSystem: string}}
