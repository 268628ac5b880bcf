repository: k8s-proxmox/cluster-api-provider-proxmox
release: v0.4.3
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1}
kinds:
- name: ProxmoxMachineTemplate
  versions: [v1beta1]
  statusSubresource: true
  spec:
    template!:
      spec!:
        image!: {url!: string}
        hardware: {cpu: integer >=1 =2, sockets: integer >=1, memory: integer >=16 =4096, disk: string =50G}
        options: {vcpus: integer}
