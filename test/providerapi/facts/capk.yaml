repository: kubernetes-sigs/cluster-api-provider-kubevirt
release: v0.11.2
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1alpha1}
kinds:
- name: KubevirtMachineTemplate
  versions: [v1alpha1]
  spec:
    template!:
      spec!:
        virtualMachineTemplate:
          spec:
            runStrategy: string
            instancetype: {kind name: string}
            dataVolumeTemplates:
            - metadata: object
              spec!: {source: object, storage pvc: {resources: {requests: quantities}}}
            template!:
              spec:
                architecture evictionStrategy: string
                domain!:
                  cpu: {sockets cores threads: integer, model: string}
                  memory: {guest: quantity}
                  resources: {requests limits: quantities}
                  devices!:
                    disks: [{name!: string, bootOrder: integer, disk cdrom: {bus: string}}]
                    gpus hostDevices: [{name! deviceName: string}]
                volumes: [{name!: string, containerDisk: {image!: string}, dataVolume: {name!: string}}]
