binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: 7f5bf1e3-dba9-4021-8838-15599a234847
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: azure
    name: web
    namespace: azure
  spec:
    deletionPolicy: Release
    maxReplicas: 10
    minReplicas: 0
    poolRef:
      kind: MachinePool
      name: web
    scaler: cluster-autoscaler
  status:
    capacity:
      labels:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
        node.kubernetes.io/instance-type: Standard_NC12s_v3
        topology.disk.csi.azure.com/zone: westeurope-2
        topology.kubernetes.io/region: westeurope
        topology.kubernetes.io/zone: westeurope-2
      resources:
        cpu: "12"
        ephemeral-storage: 100Gi
        memory: 224Gi
        nvidia.com/gpu: "2"
        pods: "110"
      sources:
        labels:
          kubernetes.io/arch: MachineType
          kubernetes.io/os: Infrastructure
          node.kubernetes.io/instance-type: Infrastructure
          topology.disk.csi.azure.com/zone: Infrastructure
          topology.kubernetes.io/region: Infrastructure
          topology.kubernetes.io/zone: Infrastructure
        resources:
          cpu: MachineType
          ephemeral-storage: Infrastructure
          memory: MachineType
          nvidia.com/gpu: MachineType
          pods: Default
    cluster: azure
    conditions:
    - lastTransitionTime: "2026-12-27T11:19:37Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:19:37Z"
      message: cluster-autoscaler is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:19:37Z"
      message: spec.replicas follows scale set set-web
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:19:37Z"
      message: the scaler can see what a new node would look like
      observedGeneration: 1
      reason: Published
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:19:37Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    group: /subscriptions/sub/resourceGroups/RG-azure/providers/Microsoft.Compute/virtualMachineScaleSets/Set-web
    maxReplicas: 10
    minReplicas: 0
    mode: Cloud
    observedGeneration: 1
    pool:
      name: web
      uid: 7f5bf1e3-dba9-4021-8838-15599a234847
    replicas: 2
    scaler:
      image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
      namespace: kube-system
      placement: Workload
      release: cluster-autoscaler
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "12"
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 100Gi
    capacity.cluster-autoscaler.kubernetes.io/gpu-count: "2"
    capacity.cluster-autoscaler.kubernetes.io/gpu-type: nvidia.com/gpu
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=Standard_NC12s_v3,topology.disk.csi.azure.com/zone=westeurope-2,topology.kubernetes.io/region=westeurope,topology.kubernetes.io/zone=westeurope-2
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 224Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused: ""
    cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler
    scalerbinding.dev/claim: '{"binding":"web","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/gpu-count":null,"capacity.cluster-autoscaler.kubernetes.io/gpu-type":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: azure
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/gpu-count: {}
          f:capacity.cluster-autoscaler.kubernetes.io/gpu-type: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:19:36Z"
tags:
  k8s.io_cluster-autoscaler_node-template_label_kubernetes.io_arch: amd64
  k8s.io_cluster-autoscaler_node-template_label_kubernetes.io_os: linux
  k8s.io_cluster-autoscaler_node-template_label_node.kubernetes.io_instance-type: Standard_NC12s_v3
  k8s.io_cluster-autoscaler_node-template_label_topology.disk.csi.azure.com_zone: westeurope-2
  k8s.io_cluster-autoscaler_node-template_label_topology.kubernetes.io_region: westeurope
  k8s.io_cluster-autoscaler_node-template_label_topology.kubernetes.io_zone: westeurope-2
  k8s.io_cluster-autoscaler_node-template_resources_cpu: "12"
  k8s.io_cluster-autoscaler_node-template_resources_ephemeral-storage: 100Gi
  k8s.io_cluster-autoscaler_node-template_resources_memory: 224Gi
  k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: "2"
  k8s.io_cluster-autoscaler_node-template_resources_pods: "110"
  owner: capz
  scalerbinding.dev_managed-tags: IZx-KCqboZDXgN6xUGTVpn06BW8pq9kcrRPvcjb0vV4OG31G85-pkBE
workload:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4OGFXL2F5dHYzVjdGOHZ5VTV0aWxwUVRvdmdBUmpDcVNCNE8ya3FzWXpFK013WG01dllLcCs5MGZYMkdhblRjODV1cVhucjMvVkpYaTJhLzFkeTVoK0Z3UGtVN0VqWXBZbEtZMXZVSmFHQ1VhTXhtSkQ5SUxYVU94OEYxKzlPRW0vRVJxeHNLQkU3SWlLcE56ZHlNcU44dkZabGp0eXU5UDhlQ3MzN3o3S0xlV2piSXNOa2FIZlhFQm9nbU12U3Iwd0VEdWlGaVFwWWt6QW9SOHhtbEt4SVNZcFNyTkU3SWk3WFg4MFJMeEVjUW9VK2pSRkJLVUlmdjRaUnptTmsvSUk2VmErbGM0T1BsOGtvRVJJbDFTWTgwODlMeUJlNEFwaFJHT1VockVRWjBFaWVPbXQ4RUM4bEU5MHlpbUpnQUlDRDd4WWlPTHcxV08wSVFRaHpQRVNJYWFNb29UZWlnMFJSWjYrb3lwWHhJYVlGaEV3Z0tLSWVSaHh5bjQwUkJiaWxkZ0pNc1lhWWtyOWlLR1VKbUxucngzRHU0ZC9mSXRDY3B0R0ROampRaEZwTThrL2V6M0RNamF5YlU1Y3l4d3hiVWdLWk00azIvamdXdWJFbmJQcGwyZXZKNkhoS0NjR0NaMm1MbzM3dmExVDlDU2tEaVJ0cUc5dGM3UWRGVDNKTnBlU05weEtsc20yMm5ERzZQQXAwL3BoL21wS24vdEIrbkU4NzYxc3c0NGNmK0Zxd2ZUTk1qWU1lNjJ0Yld5WTFaemwyTlBjc1NtM1lhNm15Z3o3aEduOTVRb1pVMG5yajVaNDJNMVFVL2RzYzVUWjVvemhvaFU1UlR1ekRKbHBYamQ3VXBaTEhEeGx6LzRndGVjcmQ4enNwVFBVWVY1QmpKYUVESm1OL2MzUzh2VUVGNzFQMm5DV3o0TnA3bmk5OXV0VDlKRVdrbXNiclpVMmxOdDl0L3FzNmo0eVdrenJqN2FXTWtoc1U4c2NRNWNzWTdZazZvT245V1ZZeTJsNDlIb2ZhZEhORnI2ZTJNWmdhODliajV5MjRkb2xhdnN6VnRvWjM5dHZMUjFEMzJKMThHWS9oeTV0SnU2WWpaaWo2a3VzTEVyNnplbmFNcVlYMWxiMGI4dDF5R2k5T1VOOVpjKzdIbGFtUzBmVmkzRXdoYjNlaU5vdVFDNThYU2wvNXZoUDdpLzBBZnR0aWFvWHBSd1BkRExzRmNob1NiYTNQOHZ5V1dhckxMTzNJY1B3cDlDdTg5SnZ6Ym11elNrYnIwQUdDL2UxMzVNY0tkbzZ5Z2RPRjIwbXFhYnFtZDBIbllUVjV4bXo0WndUSG5GZ1I1YWk5eXhsbW9OK05hK2J3aDZXMll0MFh5K3d3bkxuTFhUSjI4Tm5wTERNdmcvZGhhSVh4R2R2OW1Md1ppbHQyUW1lUGgvbzg2N3ZkZDN5VEpaWnlrYTIxU1BacExZNVc5cnFRTEpBTGw3dms2YTJJc2VmTVNkNGNpZmNqa0pYRzNMWk5wRTVDN1YrcS9hdkRBZDZSbFNXMnZNVytJeUNqQ2w3TXFadlRsUFB5TU1nYy95MlpKbXp5RkZhVzY0enIrdGFSaXR6bWtBYnk1MWdjZ2Q3NysyMjB1Mk81bHB1NzdmbG5mNmFrOXFXbDFobEJ2ZzBNdHJabzljckxIL3dOdllITWxHWE9mYlpYVW5qaHd4dGw5dXh6L0p4MDlyMC9UUnkvS2M3N1dHYUVITXEyZVpvN2lnYjlsVHZ2NDcyc25zT1Aydjkzb0hQOUNMSG55YkVtQjNUcG14azNKd3hYTnFLcC9WTEc5SDZ2Y1F5UnN3WlZ2SzRyS3RqWENsOXZBQ2FGcjd1dzdsZ0o3UG1LQ2RtOTA0YmpqekxtR1NXcVV0SWJSZklqRXFaZTYzNGNUakprUEVwMGRUTFBJNy9OaS9nVjFQWjhpT2djL3ZvaHFrMlRHTmt0RmFQWHUvNXpFYjZhOWNCZjdxR0dmTVRUSnRYOHl2L3U0WlB1TmxiV3NxcEw0SmRTZW1ZMjlKbG5yRGZUdXpGQ093L2NueTgwOC83ZlhpVU82cmVCMzZSMFFxdStTLzJSMHVyYUMySk9RdWQ1aWlpL2tBQzJ4ejd5WWNxQmlpVHA2aVcyNi9zanZ2Q1JkejBaVWJVd2NveVo4c1NOMEYrc0EvSXZsdVVPTXBwbnR1R0JiWUh2akxFZmx2RzkrK2hjKzN1Y0Foa04vOU5mWnJTWjl6VVBlVHJiMlE0dWV0N2trdVZ5aVlINTNoNGJKZS9qa3YxL01vZVN0ODZ3K3dxYmwyZzdZTGVJYi9vYVE4emh0Vk5UZzJaNHlReHV5NVJQN25JbkcyMVlTKzMrMlNycWRQY0NXWkx3Q2NjVEFEM1Z0clF6cDJobmdKMjFubkVWVnZ5ajg2b3NZenJlalFjeVU0d2l5RGVQTDVKRi9PQ0s5aTN4TVBlOWhqZmpzNzVsMk5IdE1XcS92Ym9RZ3dad1RtUnBReTJqMTUzQTN0clJhK25EWHRMWWs2WjNlOEJsaVdRajJsRGtoTmpzOUxVbE5sY3RrdW1xZTNFN3ZmV2p2S1VhT29BZEFJNVcrZ29tNVUyMU5md1RCdnFKZjczUDRCZnJDMVQzOXJHMDUybWdueW1ETTdFdnE0Z2N3b3hTVVBtVkhLYW85YXp5bEprUHQxcDk5cG5yZDk5MHdhejBKNzNja2Q5Y3JIYVhta3F5U0dmQkJ3cDljTXl1K2lWT3VoRDNyaHdIVjl2YW1vN3MrYzkwTUYyREhhaWxuWlc4dEdESERLMERjbTF3ZWZtUGM5cHprSk5IYndSdmgrbmVVdUdveVZSOVlCeTMrNjYybkRXd3VyaVRodUFuMjRpeHljNlZrRS9pMnI4N0RuWWVXcVp5MmRpamdMd3hRbjRwVEg0b0J1dEpmRUhrYU1PUEFmbTNmZDRyTVVLK0JISVF1TTYxL3E5MURKbmIramhiK1ptSHVoTVQ3RzY0ZlRVZXg3akZqenJ1a0NMYld5MlZheEpiYUI1M2czZmQ5YTZsT1dDWTN5azlaZTVZekJKNjgvMitYSFF5KzJhajZMcldXWnZQZlpUMmZMMXd2RjFDWHdSR1o5eXA4d05vN1A4MUN2cFBNNkJUdmUvbk92d2RlcnhXTVhuTGk2TjZ4eUx5Nk4zbk9lVWN0djdVRG5uUXE3RlkvQVZmRHZQU1d2WlY3N3RIL0ZUeXViTlVWbytNc2l6YlV3TDIzdzZXZ2M1aGFQSUhKUFA4OC9ad2xGU0JuRU9iQVo0MS9wTDVwZzlpYzY3bWU0UEVtTG8yN0V2THgxL0VOZ2NkMlp6QXBoU3JDN1FweWNZWXZuaCtZWU5lVjlFaHF1N25aekJsdnoyeWw0TWZNQlNaTTVhZTVtVmYvQnd4R3lJdzc2K21nMTF5UDJEaFRJTmJXTW1jNStXV09ENDdjSTJaZy9FaER5QURDallXNWtmSHAybDlidXBOaVFNR1NRazk2RTdlZTZ1VDhaZHFDOXN3MmJZMXpPSVAyZmpRTE14a0N4bE9hQXcxNXh5bk1iYnZYOGNuNWZHdHJtNjA5UldicXVMbE9jcjgxWk1qQkhEZm9zUlZTL3pWNFhIbnNKUjF0d0hIWCtSYUdwN2JadUFMZTNpMGVzTnFNcTJaRGc5dGU5ZFBYV2tneUdKaU9vZXhwME1EMGNSNUFSa3lPNGRkYkRGVW1WckIydXZ6TG1hOC84ZE9yak85UU5jT1BJOWtKUCt2TXViSzV2YytYZi9rai9zNHYyUlR4S0ZTYWpmWFIzVVBCTGtaYmpLaVhCeHRPWjRiUHV2bmhzNXhpQ3c5WjdzcUp2S1AyY25tTU5TeXlCc01kUVRaekJsVm5QRXlIRHl0K1NPRmJEL1NvZEtpL2RFanZ3S2RMRWFiSi85ZHJidzJ6bjRBaG1PWlB2cGNBN2Z1N0NNVm1EUGV3bkVYYTAvQXN6cFlWbmYycWJtN1Q1THBIQ2ErbHJ6dXA0ZFRNdGN0SzhkMFZUS3BxUy95Z1ZYQnptUWpJd253THlWYmRoTFltd2s3ZDZTcDgrVEFyQWQ2djNwMjlPRi9VNXhkOCsvcGJSVFBJRDh4STZjTXI1SzFPeEJIanF2Y1hPbTZyNWw2Z2taL2thOTRCL2tpSFd2eUQvQzhudWtEZ3JTci9OYkdDOTFXK2ZBT3p3TjlqNkJESGxwSzFkNkVaVVBIY2hyaVgxUzJvOC9LT3ptNUs3cXBWVDZxdTFFdW1qRFA2M1RnOHQ5QTl0b0tlVjVla2F1K09TbGZTdGZ1TWd6MkRpdmExUUd1ZDVSM0lMelpwQW5QSWVmeC9QZXR2S1p1dVk1ckhXUDQvSTVIWURST1RGSGI3WTVxWFYwcVI5eU9POU1EMFRWQzhkZ1daVVRUQUgzdWIrcTdRUVowOWFqMTFNdFk1TlkvdUFOeWJQOFdXMEhXR3BuTTNOVU9FM3Q4MVdmVkFlSm83YWJpK0VvSWo1TGJJT3dtY256OWJMMmZ3dGQyeDlBUElWY3M3Q053ZXBaYVNWVUgrVk9jNllpaU1GTnRvWGM3ZEhyU1RqUWVjNXNLWU8xWll3aVIyVVNNblNldzlqRFVRNDFvaUVOSnMrRDgzNmMrS054b1dkYnRyVjlHcVMzQmZLUFc3ZFhTdGpUTXVnWU9pMmxuUkYxRURrUTFnL0M1bmorczdMNHhPMU9TcGZISXhnR09KM21qZ0hwQ3BTbFNiNXJmWGd5bE1aNXZhOTVCSG05SEFlOEJYSVF3cUc4cmR4YmxSa1pqaUtyT1VtT1NrVUc2NkFVY2RlUDkvb1JGRGtxVTJ5WTA1dytZYi90MmM4bmFZSzZsTWl3TjdTaGxCbW1hOHVjaFk5ZU4wZXF2blNHczNCc1FLb3pqY2RRUmpWSDBxUEhVL0lDR2RQdEViLzlyc3ZUSzNDbGh4bHoxRUZyb2ZDVWNBV2hiUEs4T0Q1M0NDNm81OFNjZ2R2bGpqK0RFazgrZ2xGZlgvTDJoVG5kTG9hajNQSlAwNkZlU0lhejlVelJnYTZQV0IxSTZENTB4OHFTV2NaR1FuMzVEYW42R3lyV1VKSVZFR2FnVk1VK2U4Tk42WVNlSHNNK3kyMElmVW83c3lIMDNmOG16Yjl1ZWZLMGkrL3Zzd0RrZzMwb1hZL0RoMWIwRmxBZUVtV1pPK3JDcmVlTis5WGVhaXZYaGxQWllyMGxVZDFFRzA1ektCTXQ4OG0xNXIyaWJKWHFLd2piU05FektLTXQwS001S2N0aUNMOCsyQzdtcGVyNEtEUlg3WVpGbWFxZnBKWHBBZlFkOFRMdTkxSmVWZ3c0VFhkYXY4MklPc21KMGk2UXNza3Q0eWtwNlpoOWNmeE5xNGFLZzlSRmNaU043QUJVN09sSk5iVzIvY01TQXgrRzRRcWF1ZjNXTVAzNE0zaStra0w5ZVJsK2ZCUWdsd0w4M01RT3d1Y1lkQ2s4cHBiUld0cUtudHBRN2dSNndpSDlYMnJyOVE5YWRHV2JoTnZkeGZiazhUVU5UM0V5MkF2bzB1N0xGQW1YOUYxSjlYNjMvZmwwcWYxNVJiYlhCQXIxcGRyS3laVzR6ZSsvdUFQYWtTMVh1V3A1MEp2MndQc3BXNGpqam1LNUZYT1FreFhFMTdmYXcxRWQ3MDdtSDdZVGlMVkZkek4rbXloanI2ZGl2NTFxOXcvWlpNdjdOMG5WbzBrUnI3VmFRV25JVHk1U2RJYUhsVk9wQTVtbzdWb3dkYitHRVY4dk5IV1RPMDBRSU03Ni9tQ05kSnZoWU1ycnczZjAzUFBEdTV1bk9wQ3dFWUREV2UvdHNKZDZKWkRWZmZ2SCtzNndCcUNUdnNwbGhlLzdQcnZBV2h0UTM1dTR1ckpja240dkl2MWVaaHY2Q29NREZyMHRNbVRaVVFlU1BTOTdYM2hYUTROOGVHOXVxYW16d2pKWU5uYkRWRk1IYTdRbzgzb0lJRWFoZVR4WURrY01LMjBaKzFQR255c0gvVmdUQWlPdjM3WVFzSGdQRTNnMVdoTHgyd2t4WkdZcG15VXk1S3ZqdUF3V0svNnZyNjhkbGIxVk9SZUFqd1FHRHpUejhicVBZVTRKNzEvNWVtRUZrenR0a0FhMitaUm82aWJDVFFBK3NpVHFORFNmTHZDbEROWjRXSzdIdnI1MW1ucGhLVHhmY214MXdCeW9CUlZkZ3ZOc0ZlaHB0eHhEejhod2toejJSNkdlRy9kN1d3SXlObXpaR1U0WkdmNFR1a2IxMkFXWlR3dEhhZjJ2bzR6Z1RQNXZPYzltMkIrVnRDczhZUEc2RFFJWDd3ME9KTWlsOS9jRlEwN1QybEUya2RWa0YyVUF1ckJWdHNXQnZ1Wis0WTlrV3lYL2pMY203K0ZDdmJPN3Y3dkM1eFlac3dLWjRLODg2UUwvciszckRTdVE5N1lMeU1QTGZIY0tDVkJwUTgxWmpubXZhcHBZNW5UTGJiTU9yc1pBSXVyZ0RhbThqL1ZQWkxldkdlWTFYclN2MkpMTyszOWcvN2c1WlpWOTEzUGVIRWlJemNxbWFobUFYaFQ5M2ZScFJjL2s3ME9vVE5MVUZyT04yUllDaWpia2lhcFUrZmtLKzRQSThjRGZlVStxN3Mxem5MRE1sWXVWVHhuVWp2dTd5UjQvVi9OR0YzbmovUnhPZXkrM2g1TWNRd0kwUEtlYm1EMEltdXlpVFZ6RGwyYTVwMjNha2RYa09IQnFkNUNjUWNKRmZvZG0yN1F2Nmg1aUdkQTQ1bmNSdGQ2bDlKL0dEWDdYOXZTdjN3TUNmcGQzdHUvRzZ5cHVLL0lTbi90d0pjdkYrL3o0Tjg0NGtIOTUzMXZPcTJLaGx2TCtkTE8rcDVJNWpoSWVUNjdPV1VQQmdIMG0wYm5NNkxDM2hHSVFNMzQzcjlqbXlDdlBJSXowMTI1dGUyUGVZOXF3YS9aaUtlMGM4MlRxSkJHVXBiTCtQdXdsRE5MeUx0T2MvcFpOL3BNemZrdU92NUFGNkhRODU4bmlGUnVzRTB1eXZmWU96K1hFTXFGeDdtR0tNQTZ6OS9jTkxyOU9VeDdyL3ZtbitPTnJROHdSeTJnaWRyNkxLSFlUc2ZQWDE0WklnN3o4WVY4cnpESkdxOUU0QzFJUDZQc3U0cGdTR3FRZVlzbWM0cGltWWtjVUc2TG5JeGZvajZuckpXbGMzSzQrSmJkZStFZjlycDBYdUgrY3YzL1h5ZVhiNXQydFhHL3dKV09zM0xVNmVKVTVGSWZCcStjZUhzYVFReGt3OEtNaEJpR2hjOG9vVHNPNGZCS0ZwQnNFWWNwZnJrdDJ6OFlIaTZMWUMyTXZMZm9NSmNtMGxMellFR09haEZtTWFUV3Iwa0MzMU1EWm5tbklhRncvK092ckQxaUJsOVJIOVl0ODVTYy9KS1hzUkVtUzVCdisrMW1TT3Z5M0xUYkVWNC9MR2RiOGFJZ2x0d2ZLRVc5dU1Bc3pjaFBGWWU0Ukd2K0p0bGxNeFlaNGN3TkdrMFFJMHo5QlVEZEprYVRVNXlNMGVBMWpURzlBUERkdUhHYlJqZThGTjRtM3BYK21jVll1eDJGTXdxQ2M0OURYTUtZM0tZMTlMMENwRjdqN2VYUVRvUUJPWmhRbDZjMGFKV2wxZmtobzhxZlVrYVhPbktZM2ErcUlPMXZhbVhSM052bldIejh1N3NYSzlPQVpzUEFsYzVpSCs4RGNvUXZBL05uRC9IRXg2ejk4VTJlUGl5OEhDMmZxVGNuK3lZTDVvamZ2ejdRdno5cmo5SnQyZUZTU09hZVRGL09IYjVQdXRLcyszSC9UN2grbXo5cXo5ZTNCZkg2WXpyWEg2Y0ZhTG9HVHhmcmsyN1AxNWVGZ1Z1NG55ZUdzOFdPLyszeTgwWm9tS2MzaU1LTGNBMk1Lb3VmdnRub0IyRzN6QTlob3lNcDNQcXUzVFBrNlIyeUlYSC9jK2Jpc09tSnRBZFdCdGV3YllvUmlHcVNIY21wd2wrVHZueDRRMFFDeEhMNGJXMHBKOU5GRzdNaFNBK2dTTzlMdWhBbkNTeStnWDhLUS9WR2VsQ3dSZjVHVk5DWDhRVWJ0dStiSGRrdjUwS0lmWGx1Y3grcTkyTXE3Q0gxRkdVdmhqQU13K1FlbzhlRzJkWWdFWWpsVVNlNlcwSHkzc0dLaEZzZlBKM0p2K3VuczZuWGppKzhnbitNUlI3QTRvQ25saklXSjJCR1pGMlFiOFJKU1hkano5bmlEQkwzU216UzhvYm1IUWMrdmlDV1g2ZlNDS0FNWUZUK2dEL0tuRHg4K3RPOWFDbTdkdFY2YmlGeGNVUm5nbWJLdkFHYUpOamMxeVRqMlVnOGpkb0tqWWt6L042TkpXcklYWldKSGxDVUpRTXFuZmhnWFlrZHNTdExFRTMrY1FlcDNrYjYrVXM3bU5KempKU1VaQTE1WEZGWngxSXBEUms4a2hNTWdqVU4yRXpFVXdPejZiVzZ4SXo1c1BDQUVYTFhjbzEvUjNDVWtESkxIZ0JXWEYzQnc5MUhndmRJRXlMbTV1WGtKL2tlWWN5NDd3cm5XL3ZocEhIOEo5dStGZDRSY2ZnbFdYa0E2d3Z3bzRMd0U5WXZ2blpkQUVNQTZPOExMQlJONUVldHhicjB3NlNBY2xLT2xvM1NFN3k4aWlxSVRrY0hTRjdGemVlL0d5eTljaHEvay92S095WnpDWDY2b3o3NUMwbytYNENYNEhSM3NtblN3NGpHZ1FrSlRJWHdWWWtoeEJOQVFUWVRQTzVrSThtMVRFdEpRNE5tSk1JaERIMzVzQ21IUUVNS0FDcjZYSkY3Z0NqRkZSRmhSR3BWZkl6ajRZc0VycktFNWpRVVdoaEh3ZGF4MFRoSEswbVVZZTF0dThUWDI3YzJoWDdJMEN4bTlZZ3RIa3VzY0tMMXp6VXIrMCt5QWE3QURhaldXS0JXOFZBZ29KUWtvTC9IOEROVFBWWk5VOEJIemIyNGdnY1RJQzI1Zmdoc0JSWjRLOFRYcENIKzlpQy9pVnhEVERzRTZ3bDg3Y3BPR3dCT2VoaENCR3BPVUJta2Vzc3lubUNIUHYvQWNIb1VrYVFneDNYM2RvOEluUnVPa0lWVGdrUEJEY3hvN2NLQkwwNGJBdkNSdENHdVU0dVhYVXpKUkZDVm5aQkpFL1RCSWFKbzBoUDE5NC83c2NpUkpVVXBmTXdhZmZ1OVFwM3A2ZkNxT3crQXRkSktHQUgvLzNvNVJ5RHhjbkcwWmhZUjRTWnp4MU1USmlQdmJwQ1pwR0NPWFZoNTFUblBpa2RqTHVRSnc0bFU2eGFBNXZnNmpDR0V2OVNpWFYva0k0aDU4THZXSzBoVGhKWmZ2NzFGV2szR05OQUp4Zlg5YVBWVGIxMjRxZTQvUlhQQ0pGSGxCeWwyQU80Q0F1RVUzeXE4emhVS0NDaUVKMytrV2xTdUVKUG1qL1A3V0VUMVpSRkJLdjc1cks3NEh6Mmk4TURqYUJjZjAzYnZRL0V3ZjVmS0dFRlVTK2R0UjR4OUFkL1d0c3Y4aStEVUVEeG1kMGRlTzhMM1c4RTlFM0JETzVOdjRtN0w4OFJJa21mTkdjUXJ4NDBiNGZpa0hhL3cwN1dyOEpPbjY4WDlvYlQvSkVQNmJMUjVtQ2U5QWtiTC80cVBvTXBMOEROemZzMTg5QkRVVUh6NGorS1lFMDhZRmE3bXB5N0JkUitZOEJKUzRDeWtBb3hlUUU0ZGhUSGlEWjJkSVp5VHpiNjhtNzhIaDM5enQxOHhmNCtmci83RTMvUnkwLyt0VWZ4dTRqeEg3L3dkY1BubDM3OWllSUJNL01KMzczZHovV3M1UExDZUpLTzZVZ0ZDV0poMUJoby8vSTNTRkNHVUpKUUpVU0dHV0N1c3dZMldKemN1NGtCSElPTXVFTlFtRkpUeklJZ0VGUWhZQUViZXdUN2xIUitETnNmS2MzQU9GRFhtS1g0dzkzMHM3Z2xLZStiemZWM0JEbWdoaElGVE5SeUVMVW8veGt3TzY1cVYvbkFYSnJkQVZPS3p0YTMrL3JQaWRNRjBLQ0tkbHdTOElTUnFqbExvRjUxWVEwaUtpM0FkZzh3Vkh0bklnUG56VUViNzdhRFBQWXBkMkJMa2grR2l6Q0ZDT1BJWWNSanVDOUlOdlhUVVpxNjE5Q0Vuai96QkRFWVRhRDJzdUQ1MEtmckgvT0k3aEY5cDNoVGxydjljVzV2dVh0bitaakxJMXpLZGRhZzVmV2NYYnczelJTWU40Ui9qT3IvbUhJOENlL2dJQU9kZXZyMTdncGNWdUM0RlhwOTN6eDRJUXhmU1Z4akVsOTFuc0JXN1ZIZllDVjNPRGNQZjRZVU54Qm1JOFduc2pyS25uTHRPT0lFdlM0VUM5TFEwdzdSd1BWQTcyc0lsaW1pUmNNYWNUSUZUUm9pTzhxekhkMlAwdkl4Mmg3REx2bEgvV2ErZTF6ZVZtKzE1NGgvY08zR1pPTHg2NDV2alZ3NEdoSFRUY084SmYzMStxamp1ZnUrKzVjNE5ZMFlJL2ZoZDdmRVhOSVY5V012a2kvbWg4Mys5MTNuLy95Y0t2ZTh2Q0dSZFFHS1Iwa3g0b0lzNkNiaklOZzFrWXBoMGhqVE42TXJaSWFOd1I3bHF0cG5JeVVpVXdKME92VjU0bkZPUFFqNzZVZDF3ZDRYdUY3T1hWMW4xNTJiV1RNb2dHZVFHTjkwWnpjMkRqWE1VWEhHTTNnMStUZ1JYOHZYdXl2WkVJQW9yZFE4dTlFVjZ1M0M4ZkxpcG5YYnhzUHAvMnE1dm44eFh2dUlhK2NNeUZPK2tMTko5ZFVCL09vVUZlV3YwTzduZDMxZHdPK2UxdCtmemt2cnF5NDZOMXgzZldKeHZVOTdHWEZwN2NYWitzVERMbjBxS2YzMkdmN0ZHSzhIeVQ2aTc3WkhidUo4bnA3UHBPKzJUcS9rcjUwRUdQQ3NEdkw3c3J3QmV4QThFc3l2aGFXWko4dmwxNUVjaWY4YXZBRi9ISGovMVdPMU1JZ3dsTkV1VFNMN3h2M0JFR2lERUg0ZFZ6T0E3ZDVERjRpT013UHZMUkt6QWhDSWl4Y1AwbDluS1BVWmMrZ0wvd0V3NXl4ajByaUFBeUFhWU1QRWFybHRJSnVnZ0NSaEZ5UE1iN3hoM2hPNG5EcUNQODFSMlB2eDR3ZzBQZlIxQXAvUFhIbGVLM2lnRmhuQjc3NmZjU0pueWF4aDVPR250TStSTEdhVWY0SkgxcUhaekR2SndHTkVtK3hLRnpITXFXYVJxcE5PMEkzeU9VTGp2Q0gwdUtXTHE4d1V1S1Z3MSs4TzZVSDRjTElRWjdpTjFUaG9vNXhXRkFJRzF2SFU0QjdBdXpkRGZhT2pRSVJMeC9tYUtJeGw1SUxwMTJrWlNYNFBEL0NKUExkeHZxKy83ajkyZFFGTEhpbTAvVFpVakVqcGdrU1B6eC93SUFBUC8vbWFQWTNrNU5BQUE9
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370377"
      name: cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
      status: deployed
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: scalerbinding
      operation: Update
      time: "2026-12-27T11:19:37Z"
    name: sh.helm.release.v1.cluster-autoscaler.v1
    namespace: kube-system
  type: helm.sh/release.v1
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    name: cluster-autoscaler
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:rules: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    name: cluster-autoscaler
    namespace: kube-system
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - create
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - cluster-autoscaler-status
    - cluster-autoscaler-priority-expander
    resources:
    - configmaps
    verbs:
    - get
    - update
    - delete
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - cluster-autoscaler
    resources:
    - leases
    verbs:
    - get
    - update
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:roleRef: {}
        f:subjects: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    name: cluster-autoscaler
    namespace: kube-system
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: cluster-autoscaler
  subjects:
  - kind: ServiceAccount
    name: cluster-autoscaler
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:rules: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    name: scalerbinding:kube-system:cluster-autoscaler
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    - nodes
    - persistentvolumeclaims
    - persistentvolumes
    - pods
    - replicationcontrollers
    - services
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - policy
    resources:
    - poddisruptionbudgets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - storage.k8s.io
    resources:
    - csidrivers
    - csinodes
    - csistoragecapacities
    - storageclasses
    - volumeattachments
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - resource.k8s.io
    resources:
    - deviceclasses
    - resourceclaims
    - resourceslices
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    - pods/status
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - pods/eviction
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:roleRef: {}
        f:subjects: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    name: scalerbinding:kube-system:cluster-autoscaler
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: scalerbinding:kube-system:cluster-autoscaler
  subjects:
  - kind: ServiceAccount
    name: cluster-autoscaler
    namespace: kube-system
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: azure
      scalerbinding.dev/cluster-namespace: azure
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:spec:
          f:paused: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:cluster-autoscaler.kubernetes.io/safe-to-evict: {}
                f:scalerbinding.dev/inputs: {}
                f:scalerbinding.dev/pools: {}
              f:labels:
                f:app.kubernetes.io/name: {}
                f:scalerbinding.dev/cluster-name: {}
                f:scalerbinding.dev/cluster-namespace: {}
                f:scalerbinding.dev/scaler: {}
            f:spec:
              f:affinity:
                f:nodeAffinity:
                  f:preferredDuringSchedulingIgnoredDuringExecution: {}
              f:containers:
                k:{"name":"cluster-autoscaler"}:
                  .: {}
                  f:args: {}
                  f:command: {}
                  f:env:
                    k:{"name":"ARM_CLOUD"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"ARM_RESOURCE_GROUP"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"ARM_SUBSCRIPTION_ID"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"ARM_USE_MANAGED_IDENTITY_EXTENSION"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"ARM_VM_TYPE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"LOCATION"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:initialDelaySeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8085,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                  f:terminationMessagePolicy: {}
              f:nodeSelector: {}
              f:priorityClassName: {}
              f:securityContext:
                f:fsGroup: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  f:type: {}
              f:serviceAccountName: {}
              f:tolerations: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:37Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: testbed
      operation: Update
      subresource: status
      time: "2026-12-27T11:19:37Z"
    name: cluster-autoscaler
    namespace: kube-system
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: azure
        scalerbinding.dev/cluster-namespace: azure
        scalerbinding.dev/scaler: cluster-autoscaler
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 4a4184449652c565f3ad
          scalerbinding.dev/pools: MachinePool/web
        labels:
          app.kubernetes.io/name: cluster-autoscaler
          scalerbinding.dev/cluster-name: azure
          scalerbinding.dev/cluster-namespace: azure
          scalerbinding.dev/scaler: cluster-autoscaler
      spec:
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - preference:
                matchExpressions:
                - key: node-role.kubernetes.io/control-plane
                  operator: Exists
              weight: 100
        containers:
        - args:
          - --cloud-provider=azure
          - --namespace=kube-system
          - --enforce-node-group-min-size=true
          - --cordon-node-before-terminating=true
          - --expander=least-waste
          - --nodes=0:10:Set-web
          command:
          - /cluster-autoscaler
          env:
          - name: ARM_CLOUD
            value: AzurePublicCloud
          - name: ARM_RESOURCE_GROUP
            value: RG-azure
          - name: ARM_SUBSCRIPTION_ID
            value: sub
          - name: ARM_USE_MANAGED_IDENTITY_EXTENSION
            value: "true"
          - name: ARM_VM_TYPE
            value: vmss
          - name: LOCATION
            value: westeurope
          image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            initialDelaySeconds: 15
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: cluster-autoscaler
          ports:
          - containerPort: 8085
            name: metrics
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 300Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        priorityClassName: system-cluster-critical
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          fsGroup: 65532
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: cluster-autoscaler
        serviceAccountName: cluster-autoscaler
        terminationGracePeriodSeconds: 30
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
