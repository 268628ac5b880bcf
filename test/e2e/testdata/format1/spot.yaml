binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: 0f33a808-9afd-48dc-a31a-6f710ab58b6a
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: spot
    name: web
    namespace: spot
  spec:
    deletionPolicy: Release
    maxReplicas: 20
    poolRef:
      kind: MachinePool
      name: web
    scaler: spot
    spot:
      import: true
  status:
    capacity:
      labels:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
        node.kubernetes.io/instance-type: m5.large
        pool: web
        topology.ebs.csi.aws.com/zone: us-east-1a
        topology.kubernetes.io/region: us-east-1
        topology.kubernetes.io/zone: us-east-1a
      resources:
        cpu: "2"
        ephemeral-storage: 15Gi
        memory: 8Gi
        pods: "110"
      sources:
        labels:
          kubernetes.io/arch: Image
          kubernetes.io/os: Image
          node.kubernetes.io/instance-type: Infrastructure
          pool: Bootstrap
          topology.ebs.csi.aws.com/zone: Infrastructure
          topology.kubernetes.io/region: Infrastructure
          topology.kubernetes.io/zone: Infrastructure
        resources:
          cpu: MachineType
          ephemeral-storage: Image
          memory: MachineType
          pods: Default
    cluster: spot
    conditions:
    - lastTransitionTime: "2026-12-27T11:20:01Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:20:02Z"
      message: spot is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:20:01Z"
      message: spec.replicas follows Auto Scaling group spot-web
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:20:01Z"
      message: spot needs no capacity published
      observedGeneration: 1
      reason: NotNeeded
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:20:02Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    group: arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:a7366066-0ec8-4543-9c58-9a2672353699:autoScalingGroupName/spot-web
    linkedGroup:
      heartbeat: ACTIVE
      id: ols-1
      nodes: 0
    maxReplicas: 20
    mode: Cloud
    observedGeneration: 1
    pool:
      name: web
      uid: 0f33a808-9afd-48dc-a31a-6f710ab58b6a
    replicas: 2
    scaler:
      image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
      namespace: kube-system
      placement: Workload
      release: spot-controller
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: spot
    scalerbinding.dev/claim: '{"binding":"web"}'
    scalerbinding.dev/link: '{"id":"ols-1","labels":["pool"]}'
  labels:
    cluster.x-k8s.io/cluster-name: spot
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
          f:scalerbinding.dev/link: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:20:01Z"
spotGroups:
- id: ols-1
  imageId: ami-imported
  labels:
  - key: pool
    value: web
  name: scalerbinding-spot-spot-web
  oceanId: o-spot
  resourceLimits:
    maxInstanceCount: 20
  taints: []
  userData: spot-web
tags:
  Name: spot-web
  kubernetes.io/cluster/spot: owned
  sigs.k8s.io/cluster-api-provider-aws/cluster/spot: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workload:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4OGEzUGlPUGIzVjNGNVgrd2JramFteVRSVTdRdE1nakZOU0FlQ2I1T3BMbGxTYkFmWjh1TUxZRkw1N2s4ZDJWeERNdDA5KzkvYXJkMnA3aHF3cEtOejErOGNtWDZSWXhSUnVTdG5DYzh2TUkvemxETkdVN2toaC9FVGw3c3Y4bE9ZWnZsM1FoUEdTMHJrcnF3cTZ0VkZVNzFRZjN0b05ydXEwbFdhbCsycjM1cUtxclE2cnR5UUdmckpCWVJtT0EyVFBPU3gzSldOT01zUll4TG1VY0pvVHVXR25PVW9Meks1Sysrb3ZqWmtIS0EwQnc0am1pT0NjZ1NmM3hWblNkT3NvcTljTmkrVk43dk9FcDVMZDVpaStPK1poSHdhNXhMS3BEeWcwZ3dqUmxNdGpFa1kreEpQYUlweW5rcHBFV2RTbUY5S055VE14VVN2bXBKSktDYndJRXlsSk9WUElhTU5LZVl3Sjh5a2xES0tNbm9wTjJTVWhPYU9xNlVxTitTOFRJQjdsQ1FzeEVodzl0cVFHY2NMdVJzWGpEWGtuRVlKUXpuTjVPN3ZPMmwzRHo5OVR6aTV6Qk1HNGdtTnlMU1ZMYitHbXVWWTY2WnIzL3FPUFdMR2tKVEluaXF1OWRsMzdGdC94aWJmSGtKTlFjUFJrbGlFZXkxVEdmZTFqVmRxQ3RJSGlqRTBONjQ5Mm94S1RYSHRRREdHRThXeDJjWVlUaGtkM2hkR255K2ZiT1ZyUDg1L0c4KzBoV3U1aVJmTmZTT2VQRHZXbXVHd3ZYR3ROWE5hMHlVT0RYOXNOenN3MTlDYkRFZUVHZjFnZ2F5Sll2UkhBUjcyQ3RReVE5Y2VGYTQ5WmJoc0oxN1pLUnlyeVl5d1Y5eXJRWURqKytJaEd1VHViT0dQbVJ0NFF4UG1sY1JxSzhocXNuRzBEcHpJekhDcGZUR0cwK1Vzbml5OVVPczgzU2UvMFZMeFhhdTlNSWJOVHQrdnYrdG1oS3cyTS9xamphTU9NdGMyQ3M4eUZjZWFCa1MvQ1kxK0U5WUtIdTVDN1RkYTlvcDVaR2F1TmRpNHMvYWQ0RzI0OG9uZStZclZUaUZvUiszQXM4d04xZ2ZQN2dQM2FTdnp4MnpFUE4wTXNEcXYrTGNuSzhlYW5GbGI4NytwMWlHci9ld056WVU3NjRWWW5RU2VicGJqZUFLMG5vbmVLVUV2WWwybGYrWkY5LzZmMkFQb2JZaHVscFVlRDJ3eTFFcGt0UlUzM08vbFJLeHdkVmE0Rzg0dy9DMk45MlhwdDJmQzF2YUVqUmVnZzduLzFOY1VUMGsybnZwWjhFVmJXVzdvWnVIMndTYTgvajVsTHV4eklpT08zY1JSVGMxUkowdXdyeEgyY3FEaDJGcGlSbWFKVmJiMG5ybFBubSsrSXBVVjdqWDM1NnBaa29nOXUvUEJzNk4ybWw1OC8vWEFubGY5c09kWGU3TENVZGROVnovU1RlN2EwOERWQjRvRGVnbTFMNGJlVHJ4b3lyejQzcjhWZnNSOVl5aDAyMEwybEJ2OTlqYStDaHliQmRGWjdzN2FFRE1xc2liczNwbzhleTJ6SURlRHdvczZpbU5QRTA5dGI0VE53cDd2V08zQ2F3RnZiT25GdDFkQWUrKzN0VzEzUEcvMTl1Tyt2TE5mNjNicnl3SFdtUVV4amF4T2NSZHFwUk1ObnNmUm9FbjBZSWtqZGxYeCtMbEFtMkF6anRoeTNITFcvU2hQdk9qK3lyaVpaTVNlS0s0OW1ubnFtdDF2NmErU3ZlNGUrRmVqcngzRWpKWjQwU1FqMXZTWU4zWGR4SzBwdzVXdmhFYS84aEdqcjJXT05XTGVzTmJIZVZzZDU1VXF4a3ZnYVI2WkVld0xmakp0alpiRTdsMFp3MUhvV0xlRlk1c0swanNsc3BOSzUyRTd2UnZlRnNqNmtobjZlUm5Idnl3THhOV2s2VVFKOExtNTgzbHVEUE1VV2UzRlhhZzl2UEdSL3NyM0lKN2V5eG16azV3MnErZlg4ZmRlZnNJdExYRFUwMWdFdjFMeXNmQ2w4ekxocUpPNTh4SDRmK0pGZUdlZkg0L2gwZExUelQ3SWk2eDIvRjc4NG1nVU9HVTdJUGFVZTYxUlFxT0JBcjQ1anJMUDlSbWczdDRuVzczOW1kK0pXRGliTjZNbUkvcGc0ZGpUb01xYm9EK2dBN3J2bFZVZUZUelBYTXNCMzROWUdlS28wOFRYUDhMbnl0L2xJZERkN0NmdGFTdGZjY3NNVVdRK2srSHRWVDlVZktyV1BqbDRtdytQL2ZMUHo2WHQvTm9mcXRoNms3UHJjK3NNYjJmc0R2aENNMjZtRE92ckpiV2FJazhTdStjVC9ZdVA3T25HR0dwTHQwODJoajVaZXZFMGdQeUU0MXZJZXd0ajZDNjlvWmxEN3R6aWlIZDlLVHJhWTV2TGhLMUh3MUhUaTZjSm5EZDN6OHBaWFBCTzdndndVTnNjNTdlamZmN0paMGV5d2JyNWZPZkRHVEtDZlJKSEhXenV3dDRhYUJ1bHBobERMU0QyaExsOURYSlpCbmpNR0pJbHNkWUxROCtaSzNRYk1FUHZaRzVmVzNucWZXYm9BN0FKWURidXFldUZNVFJYOE13WW1sWCs3MytHdUZnNXRybHhyZnNyUXdmOVRCanNpU05UUmZZRXppUUQyUlBGYTQzYUR6ckxrWDEvWlZ3Ylg0MSs3OWtZVExrNzA1YWVmdTlqdmJNd2RMSUVQQWw1cExJUEs5eFNxMnpRQjl3NDk3M0liQmw2cDNCbkd0aGdNd1kvMFNzL3ErVFFBRU55MTFKOEYySnVwb1ZlYThvTmZmQk1CRDNCODRZTVJ3SFJ6WmlLMk83NXhuRGF4dnI4eWhoQW5LNFRMeUltMXNFKzgzcjh6WFB3ODl5eGd3ZGlqMktJeFZ1SVMydncyYlRhQVlrR2lhY1BRZy9tWFd2aXJNVXF4Qkhvd2hBMk4vcGE3dGpUWjNUemk5Z3NCSnVaT2RiWGdwOHR6ZU84QmM5NlB2RGlXdXROZmRia0x2QTg2L0VmMjJ0VjZYSXVjbnhpOUlPbFp6SEY2RS8zK0RqV2x1NVdqcklYT3JhMkdrZDUwNG5NMG90TUJXSVJXVitXWG9VTmt6ZjROS3o0UE1aQXAvVFBZeDJ4VGo4ZXErWGNuVXZqTGNZUyt0Q09jVTZsdDMwTVZYUE9ZQzF4QnIrVDM5NWkwcTN1NjlpT2p1U3BkUFBzcWUwSVdlVEJ0U2FsYTk4ZnJRTk00YWxOa1pQZjRzL3AzRk56QnVjYytBeklidlFENXRtYVFtZTl3b3dHR2JITXpUaHFCbDQwaUYyUmQ2WXpBam1sWEp6aHo4d3duT1dIKzFzdTRMNkVEQmRYT3oyREwwV2RoVHNmUkpCTGtUMXQ3M1ZXL2NYREVYUGhISTdNeFhSb0F2YVA1K3FFdTlhMEtXSmFZYkVYZFVyWG10NFFHM0FBR1ZEd3R3b2ZIdTFsOUh1NU1TUU1XWVNUYSs3ZlB2UldKK00rMUJldTVUSWNtUVdjUDIvR2dXZHJvRGhxTUtBdzE1NklQSTAzKy9nNDNpOVBYWHR4WmVqdHBhdlBjNEZYWnUyVVdDT0dvellqdWxuaFYxV2NQYVducmtRTWV0RThNL1RPeXJVaHQzVEt1MUFiVUoxdHlIQnk2dCs3ZXVySUJrT1NFTjAvUEhjS1BCd2xnQW5Ja0YxNyttQ0RsZHJYRHRhK00rZGR6UDhyZkFpYm13ZDU0U2oyUUUvbXd3NDMxejY1aSsvK3VYalluZmRITVVsVXBxQitiM0ZROHlpQXkzQ05pWEI1dE9aNGJQTlAzVGZ4ckVIc21sclQwOWQxZkU1UGNnN0xIWXV3K2RETXZNR0VPYTBSSThQYlg5STdWc0gvYXh1cWJkRVRPWW9yc01WaXNIbUlPc1U4Nml3aEZzaHcxSFR2RCtjSTJxVmp0V04zcG1WdzdocjlFZVFjRFRmTmpXc2I0ZTY3UWtxdlphNk1zQmU2OGFUQ29uM2ppS2RLTnhYL05SWmNIR0NnSnJMdUllY3RYTXNOaUxWV2pHdW5PWG00TFNHM1E3MC9lYjQvUSs4MDcrN2xkOVJPamdlQVQ5ekVxODVYaGRvYTRORFpObTlPZFROeWJETWp3NStvRjZJRGpManRGVVZIdWZ3YTZZT1M5TGY0RnNZcjIyNHg4QzZmeHZ1WVFGWXpjTlYzZWhGMURCM29LOEFScWZ3bkdwUnU2L2FxN3FYVTl0cjZpWExXaHorczArUHpmUVBYYXF2VmZtWkIzb25KYzNUcldEZ3JNL2k0cUd0MEJsanY2TnlDL2FhQUV4NzQxL0ZNMjlReHM2MTVEbXZkNDNQNUxSK1FvNWZFSGoyNzl1M1dSdWY2SVlmejN0aUI2R2JwV2F5b01jRUU4cjZJVjcyVElXdlN2Z3MxM2JIV21STU5ubEZ6dW56UU96RldPc1hVSHBWZXkvajZia3pxZzh6VE82MzVjSlNRaUdXdVJkalVGbmk5cXYyZnVlOUdBemhQQVd1V3JqVllQS2p0akpxanBkZWE2Z2pPNEJiYkFIYTdDelVGeDZiQXpJNDZXRG5XS1BGMHBpRExGQmpHSFk2V1VDTmF5dUQyWWZDMkh5ZS9OczcwYkt1ZWRrVGovTEpFMFhIcjlwMFM5clFNT2s2ZGp0b3BpRDVJUERqV0Q0N044ZXlqc3ZnazdFNUtsN3VqTkN5TzhTV09SVHZqNERpR1VyVU9WYjNKeUhDVU9LM2I3S2pzWTdBT3lvckY2cTZHMm9mOGJVdGxQQnd0bmNqY2pQc2F3QzdGc1ZqaDJxTjdyelZTN3NKZSsvYmFYeC94bzY4VEVwa0Z1TTFjckQyRkZob253K2xxcXBvS21BcnJBd1ZkYzMrc0JzeXgxZ29hOHF5UzZmNEtJSXFuamhodUtjZVFReGNRS25HczlZMXJyUU5xVGhqbzJvVmo1UHFtZWJLZlNJRlF1czFWQVIwWGNPUk5qblE0WW80MUJUdHRjTFBhOHhTZW9lRlV3VGVFd1JGQ1cxcEFkUC9LNkhlRW0xTDdCM2dlYWd4SGJPa09Ebm1kbjh5QmRHRXVpVDJGRkxIMG9pbVVvODIrLzQ5L25IZloxRVA0eEZtTlVodDRVYWZwcXI2byszRmtyc0JZb3I2YmFidCtNNXkxeGszbjJiVUdSVjJ6S2w2cExURFVZS0VXMURpdU1BYWp4RlVEWld4UEVncG5STG55NXkwdHdGRlc5UTMwd1FxY2hJZ3g3ZG0xUndxeVhLaWxvWDd4Q2VCdS9SNXFVT2IyK0xNeHJPamhVbHVTQ1BnZ1N4emxtYWNPRnJqVUFvaFJyQUxXTlV0Y3JyWjdsSEEydTVhckdIcW5TZnFmLzJyZjZucXJCOUVidXYvMzZKZUtPbU5UbjhuRFVlQ0pPNWxwWE9HTUZXQkxodFZPRTBjVGhzdmUxYmVaSnU1cmhNT0hobTlFcHVwYWJkQnRocXhtUW1vYXVEenNOWm1iR250dWhGUEdrd1RrOE9LcDZxbnJwbWVaeng0a0xmdld4N3JRTCtpcElQditrT2c3NEJKcUF0aG5VdVh2YUl2cjE1bHJqemJHY05jajJ4Z2ltRVlCMWhtalE5aEw5RGcyZTlzQTd4UFE1OUt6OXpMV1BmU2s3c2VIUXM0SS9PMFdNTm5Dc2N3YzZBaU1xUjhtWThDYys1NU9oVUVuVU9jeU40YWF6VlJ3S2ZvcG9XT1BZcThGUWN1aDFoWlliOXZyMmM4eEZhOGxiRmYzWGtlMWo0a0VuNEUrRHVZd3ZPZTFTZlNPOEJtbzU0N2tqVjJHNHludzk4RjZxSWttSFBDbTB4b3R2U2haT3ZHdGo2Sk91T1hOczB3RlIrd1psN3ZlT2ZDMzh0VHBWdStGcDA3WjhkNWJiQ0pzdmNGN0c2MDhkWjA0cmNXV3hnTFprNUxZbW9nbEp6WVg3b0h1d0Y0WTZ1VFowZDRicUhVQU16anFPc0F0OEZYaks4VEdlS2J0ZTdnUUg0UDhDTmVNOUJwZkQ1c2QrNzd1eTIzOXZhNVRjQXN3K3ZTMnd1bUdiNFM5Qlk3TWpkY3lTK0ZyWjNva2tHZWNXT3dYdS9aOUJvY1VidDFueHBBSS9kcW4yREJVL1AxOWhRYVl3alBDRWFsN2RMdTk0TG1vOGV3Sk9kbW5XZmU3TXRGRDFDZDhMREQvR3VwZzhqUDBSYXcxUlY1UlhYc1VnaDRzZFFvMXBlS2E1M1NhaFFaVEtneDFpQWNIT1lPRG1ReHZ4V0hsRG0rWHJ1MG1Ua3ZndkZQK24zRmtCbHRlUFZFLzdmZ3k1d3ZSRS9QR0xWZmtEMC85bkJuOWpycnQ1WTdmOEVzWUdRQ3ZTdDZQQml0azd0Yjl5RjNROHVoTzhYeSsvcXYzREUxUE53RkVQUnVEeWNwcjNmdXUzaEY1RXo3am9SbDZPdHVndnBhUTRhMWYzeHZFMjd3Njlua081eUNhVi81YnlUeFplcTNSQWxudEUzazY1LzFJMERRM2xkKzdERWNqOFJ6aWJkeXY2bElBWVpWZHdLL01GY2p2emxZK2dDaEg5VFBJZ1h1L1VQTHFidi9zK1JOdTc0SEVIWExWNTNzSFpHUTBYWWFZSW94NThlUFkrUHlWY1JXU0FzLzgwWkNYaUJVMGs3c3ZjbHJFZVFqN3ZzaGhoSHhnb01ndUNNY0xtbDRtQy8rUzBPV25MT0Y1bUYva25LRHlFK1p4anNLWXBoY01lVmsxRm1mNXhhTHdhQnJUbkdZSDc1MTBsK3BsUzd4c3dwQkhHV3o1MnBBVFRzWUhYMU9hOFNMRmdxSFgxNFpjaEVUdU5oVkZ1ZW9vaXFLOE51UU1CelJDMjFkQXFtOFJKeFhuc3FJb3pRdng1MEZSdXVLUEt6ZmtwNUFCU1ZqejJwQXhqNTlDSCtTazhmTHczWkgrZUQ1N3VKbCtONjV2SmcvR3dMaVp5cldDNnRkb0RvMXpiY3g2MnZqbWUyLytjUGQ5L3UyNjkzQnpNRHRQQzNvNGUvYnQ3c0dZekI2K2oyOTYxemZUN3pmam0vNkRjVGY1ZmpNQkt0Y2ZMUDEyZC8zZDJFMFlwRHlxWGtXaWpFenAwKzd6TjVRSGNuZjNBdEFscU83MTlZVE9wSGQ3ODlPVXhQcXpwR2JmZXYxZm81Y2xDSjhRMVhxem0rODdQYzJuNHdPZEJIbWVkRDk5YXFxL1hTcVh5bVd6Ky9tcTJla0lCMDRwNWltQnpYQktDWTN6RUlFM3ljcVYydlk2cldZSGYvblMva3lmV3ZpM3B0eVFvekRtcWR4dGZRYmY0Nng2ZDZoK1cwbnV5aXZxeVEzWlQzbVJDSktNRjBUdXltaVZ5WTJqRjZxcWlTbjFxMWVXaXV5Q29peS9hTXF2RFRsQ2E3bXJpTDNFLyt0MXR3Z0hZVXkvY2M0K1ZjdUZUNGw0UzNpYXkxMHcvU3NJVmI4ckJXUGJPVWZTdmNnWnhTbk5helhYR3l4b21ZRk9YM2NFSnRVQW9VK29ZT0MraDFGK1FIRW1xTDE5V2V4Q0tPQkNFRzc4cTlLQ25JbTN6R3FqQ1BxWUZWbE8wNHNEQzRENlBweFh1ZGdIazZzbis5Q1dZMDdvakRLS2MzQ1JGM25QOEdYSVAzSHdLaGJHeFZxdUVsY3Zqbmt1M2t6TEtsK3A5a1pGeml2U2w4Y0VNdlJFTDNKK1FaY2hCbDAvSVpiUnM1eUZjVkxrc04wVC9kSytRbDg2elhZTEtWKytZS3AreG1kWDFMNzh4c2VFSzRROERmT3l6MUNXMVE2UmxWbE9vNHN0eXpnTjh4QWpKaDluWURtbC82K2dXVjZKbHhSeVYyNHFTZ1JSUkNPZWxuSlhWdHRYdDZFTUhwZHpSdE90Tm41L2tlblRFeFZpVHZnTUI1UVVER1JkVUZnRmlyNUlPYU1uR3FyZDRpSmhLSWJaMnhjTTVhNThzdzZCRWNnWEZZMSt6WE9QRUI1bmR6RXJ6eS80NDFWRVpCdyswUXpZdWJpNGVJei9KczJFbEYzcHhPRS9mWGptUHNiNzl4Uzcwckw1R0MvQ21IU2xXVFcxVjAxOWpMZXBydnNZU3hMNFlsZDZQQTJ0UjNrN0tCd1Zab0F5TGlyVFZLTlZTSFNsbDBjWkpjbUpzbURwbzl3OVE3angrQ2Voc1Z2MkEzTUZkMysyb0hweU1PdjFNWDZNZjFqVnV4NEtUTCtKZWVFSFVzNmxsRUphRk8rVDFoekJVL0ZpYXZWZUtaZElpc0pZUWhKNDFLVTBEZjBndjhqQ1RSajdEV21Xb0hRaEpxSWtTZmt5akgwSjB6UVBuMElNMjBvclhqQWl4WlFTMkRlRnhabkVselNWVmp4ZE1JNUk5ZjVxRnZveFRiTkdSU3VsRXFOUHVjU0wvUExZSVlRWXFNZ0Rub1liRVFxWGl5L0NWbnRYNlZlQ1REbWo3L25Kb1hhN0J6N1JQZXRCLzlFK2toYU1adDNIK0VKQ1NhakRxWnQxcGQ4ZjVVZjVENUJ0bDR6RVE3cWtjWjRKNml5TXdqeEZzVStyN3pzbTZxK2MxSjhTc0UyVzB6aGZjbFpFRkRNVVJ1ZUg2cWVjVkI5U3VudnhlSyszYXFqT0RGbk41WkttSG5EbzA3d2hzVERMRzlJSzVUajQ0NjFjS0FucE9xY3grRXRXTzhkWldYR1I1VHphUGlQMEtZeERrVnQvWmM4a083c0hRVFRpY1Vacm5lNTc3MGNLMkkxbk9jcnBVOEdxQnovTlJlcnpKT1hQN3drTSt1WEZMMUd1ejlzdzlzOVNGdEVJa0lRbG5Pd1A1NysyMDBlMlcwS093WDk5T3crZW4vZU9sTWZQM0t2c1VuMzRXZUlSemRNUWYraURWU2o4TEdHUmlUK2dXZ05RREdqa1YwSW80U3pFNVhzTWt6QkxDL0U3QnE4Zy9pOTVhcGJ6RlBrZnlsQlArV1VaemhBVktldUlUcEVRbE5PR2xBQ1Joa1Fvb3puOU1XSmd1U05hUDdPNFNyTU5DWWg4RWxnMTVQRVJOWnhTVkZPTGVUeXQxODZuWXhqOFZQKzZwQ0Z0UDMwNlZjOGZ2d29PL3NKaFcvOW01WDluYmd5NGUwcWZ1dExMMWhVK1VHWkRlcVBKeHE5bzdmVXh6Z3J2bWVLOE91NWZ6Z0hueHZ0WXVmRUJVbjc5VjduVFI2RHR2d3pjYjRIYjN5VHhZekhDYVNaKzE1VVVIZ3V6UUFyelRCSS83dnA3SnRSd2VacDZNT2NwQ2VORFRiL0pSSUpBOWw1eXJiSlFRM292VC83cmZPSlBjc3QvbTJ2OFNuNDVTU3ovdnVuajVBMlZZNGNCcUgzZ0c5ZTd1Zjl6amNxR0NjWGRLc3FyMnFJck5lSHIzNlNlbEtBaW8wU3E2NEM2Tmw5UW1vajZuek1DZ0tRcXdUTXVCZkNnU0NRVVMwVU0yMTRDbllwR1Z4S2R0V3FmWlFpbUdZWUEyY294bEkxZFNhMzJmTmpUbFh4SVlEeVdhbmd2QVVobFl1ZVlyaVFlVS9FYjEwdXBWMlUxd1pqNFNXd2tQYVU4a2p5ZUJ4TENPVWdQMUxNOFJUbjFTeUd0Sk9WbFFvV1RBL0c1U0ZqVlFIcjRxQ3U5UkdnOUsxS2ZkcVZtUTRyUWVoNmpKUW9aOGhqdFNzcXJJRjEzS0d2U0VhUzk4WCt5VjBqU05yeTJJaDNHQ3Z6SC9yUEZnLy9RdmxrczVQaTVickdnV0huMStZMnJqbkUxN1V6UCtKMVZvbXNzRnAzMGpYZU03eUpXZkRsS3Q1T1BrcGdRK1VsMExjcmRla20wNlhwdkgwdFNrdElubXFhVVhCZHBHUHQxeHppTWZjT1ArZTd4elpyaUFuUjR0UFpDV3RIUUQvS3UxRlNVdzRFdFdScGoyajBlcU9QbVpwMmtOQlBkbURjVDRKU2haVmY2b1daMVkvZGorSzVVZFo1M2xuL1RmeGRLTzkrQTN5dnY4QzVDT016cFpZUXdtN2lPT1BDeWd5WjhWL3I5NWJIdXdvdTUrejY4OElZRkxjWGpIeEpQck5oS0tKWlZRajdLcjQyWFBhMjNQZmtQRnY2eGR5dGNDQVh4T0tmci9NQVFhUkgzc2dtUHA1em5YU2xQQzNveU5zOW9Lc3hlWHhDZkROZm80OXo0MDBlREdjV1lSOG0zNmhLdEs3M1UrYnRxWFZ4WHQyazdwZS91dS9ZK2RISGc4c0xpcDBHeUd4WjNhdUFSL3dlWGFudHZraVFhTHl1UDJPVzl0N2Zkd2xqaXl2VXdnelVPRjUyNTlUNVpKYXgwc3VyUGJyOS9nRVIxQzc2Zk9FaDU5Q2gzWHg1Mzk4MEgzNzZoUEJDckRtL0RINnZyNWhPYWs5N3R6UzlUclNpOVIxYmNqdjhsMnZXWmM3ckJtNXZ5RS8yZHZ5MC9ERG5oRDhEUVFiQmRTTHM3NWE3MDhnNUVQYmdRUGtnN1IyWGJ5K1B1M3JBU0VDZUZZS3VwS0pIZ3RMbzlGTS9FL1NGSXVDZVYwelNxQzhOYm1tWElwOTlFeTY4ckRSQmpIc0tMQno3bWZuWVgzNlFwVDQraTlwMDhJa21JTWI3NmxvYkxrRkdmM3NCUktIWTR3SXA3VVJDQjFBVkpaeEF5V3JjMFR0S1BKR0dVSUM5a1lSNEtxVW5LazY3MGUyODgvdU5BbUlTbmVYYWs1RnF6ZGYrMXNjOGUzM2lhZDZXTzhrVjVQVE0vU2JsSHowNXZIa3huNFpMR05NdSt3ZXdqQllCUDZEVHZTaThKeW9PdTlDbWdpT1hCcGlGWTNOSi9QVndpcmh3UXU2WU1sVE9LZVV3QXI3Y1BwMEE2NUVXK0cyMGZlZ1FpNFEveUFuUExqMWhKYUJweWNtNmJzenc4eG9mL3lrMnpJUisrRDNCUVVvbC9lQ1poNWZlSTVnRW5jbGZPTWlTLy92OEFBQUQvLzl4UGMxZ0tTQUFB
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370401"
      name: spot-controller
      owner: helm
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: sh.helm.release.v1.spot-controller.v1
    namespace: kube-system
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    SPOTINST_ACCOUNT: YWN0LW1hcmtlciYx
    SPOTINST_TOKEN: bWFya2VyLXNwb3QtdG9rZW4=
  kind: Secret
  metadata:
    labels:
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:SPOTINST_ACCOUNT: {}
          f:SPOTINST_TOKEN: {}
        f:metadata:
          f:labels:
            .: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:type: {}
      manager: scalerbinding
      operation: Update
      time: "2026-12-27T11:20:01Z"
    name: spot-controller-cloud-keys
    namespace: kube-system
  type: Opaque
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: spot-controller
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: spot-controller
    namespace: kube-system
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - list
    - create
    - update
    - patch
    - delete
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: spot-controller
    namespace: kube-system
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: spot-controller
  subjects:
  - kind: ServiceAccount
    name: spot-controller
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: scalerbinding:kube-system:spot-controller
  rules:
  - apiGroups:
    - ""
    resources:
    - events
    - limitranges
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
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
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
    - argoproj.io
    resources:
    - rollouts
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - autoscaling
    resources:
    - horizontalpodautoscalers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalers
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
    - metrics.k8s.io
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - node.k8s.io
    resources:
    - runtimeclasses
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
    - storageclasses
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - update
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - delete
  - apiGroups:
    - ""
    resources:
    - events
    - pods/eviction
    verbs:
    - create
  - nonResourceURLs:
    - /version
    - /version/
    verbs:
    - get
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
      time: "2026-12-27T11:20:01Z"
    name: scalerbinding:kube-system:spot-controller
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: scalerbinding:kube-system:spot-controller
  subjects:
  - kind: ServiceAccount
    name: spot-controller
    namespace: kube-system
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      meta.helm.sh/release-name: spot-controller
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: spot-controller
      scalerbinding.dev/cluster-name: spot
      scalerbinding.dev/cluster-namespace: spot
      scalerbinding.dev/scaler: spot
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
                k:{"name":"spot-controller"}:
                  .: {}
                  f:env:
                    k:{"name":"BASE_SPOTINST_URL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"CLUSTER_IDENTIFIER"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"DISABLE_AUTO_UPDATE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"POD_ID"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                    k:{"name":"POD_NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                    k:{"name":"SPOTINST_LEADER_ELECTION_ENABLED"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:envFrom: {}
                  f:image: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:initialDelaySeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":9080,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                    k:{"containerPort":9081,"protocol":"TCP"}:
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
      time: "2026-12-27T11:20:01Z"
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
      time: "2026-12-27T11:20:01Z"
    name: spot-controller
    namespace: kube-system
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: spot-controller
        scalerbinding.dev/cluster-name: spot
        scalerbinding.dev/cluster-namespace: spot
        scalerbinding.dev/scaler: spot
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: fe856a89153a088ce24c
          scalerbinding.dev/pools: MachinePool/web
        labels:
          app.kubernetes.io/name: spot-controller
          scalerbinding.dev/cluster-name: spot
          scalerbinding.dev/cluster-namespace: spot
          scalerbinding.dev/scaler: spot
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
        - env:
          - name: CLUSTER_IDENTIFIER
            value: spot
          - name: DISABLE_AUTO_UPDATE
            value: "true"
          - name: SPOTINST_LEADER_ELECTION_ENABLED
            value: "true"
          - name: POD_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.uid
          - name: POD_NAME
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.name
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: BASE_SPOTINST_URL
            value: http://127.0.0.1:46199
          envFrom:
          - secretRef:
              name: spot-controller-cloud-keys
          image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: probes
              scheme: HTTP
            initialDelaySeconds: 15
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: spot-controller
          ports:
          - containerPort: 9080
            name: metrics
            protocol: TCP
          - containerPort: 9081
            name: probes
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readyz
              port: probes
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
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
          fsGroup: 1000690000
          runAsGroup: 1000690000
          runAsNonRoot: true
          runAsUser: 1000690000
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: spot-controller
        serviceAccountName: spot-controller
        terminationGracePeriodSeconds: 30
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
