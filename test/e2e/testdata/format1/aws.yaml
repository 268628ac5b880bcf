binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: d369cacc-d458-408a-a5d4-8ef8a1d3ad32
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: aws
    name: web
    namespace: aws
  spec:
    clusterAutoscaler:
      priority: 5
    deletionPolicy: Release
    maxReplicas: 8
    poolRef:
      kind: MachinePool
      name: web
    scaler: cluster-autoscaler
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
        cpu: 1930m
        ephemeral-storage: 15Gi
        memory: 7400Mi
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
          cpu: Observed
          ephemeral-storage: Image
          memory: Observed
          pods: Observed
    cluster: aws
    conditions:
    - lastTransitionTime: "2026-12-27T11:19:21Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:19:21Z"
      message: cluster-autoscaler is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:19:21Z"
      message: spec.replicas follows Auto Scaling group aws-web
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:19:21Z"
      message: the scaler can see what a new node would look like
      observedGeneration: 1
      reason: Published
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:19:21Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    group: arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:3a4435da-2129-4fd7-aa81-2a78f67af93f:autoScalingGroupName/aws-web
    maxReplicas: 8
    minReplicas: 0
    mode: Cloud
    observedGeneration: 1
    pool:
      name: web
      uid: d369cacc-d458-408a-a5d4-8ef8a1d3ad32
    replicas: 2
    scaler:
      image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
      namespace: kube-system
      placement: Workload
      release: cluster-autoscaler
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: 1930m
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 15Gi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large,pool=web,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 7400Mi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler
    scalerbinding.dev/claim: '{"binding":"web","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
    scalerbinding.dev/observed: '{"machine":"b4e8729330baaf2fedcc","allocatableMilli":{"cpu":1930,"memory":7759462400000,"pods":110000}}'
  labels:
    cluster.x-k8s.io/cluster-name: aws
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
          f:scalerbinding.dev/observed: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:19:20Z"
tags:
  Name: aws-web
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
  kubernetes.io/cluster/aws: owned
  scalerbinding.dev/managed-tags: T77daM6XzZ1gmNEfZdcfRj5DGhDBxkKTbAWhR2Hezu3xuZlDcXEW7IR
  sigs.k8s.io/cluster-api-provider-aws/cluster/aws: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workload:
- apiVersion: v1
  data:
    AWS_ACCESS_KEY_ID: aWQ=
    AWS_SECRET_ACCESS_KEY: a2V5
  kind: Secret
  metadata:
    labels:
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:AWS_ACCESS_KEY_ID: {}
          f:AWS_SECRET_ACCESS_KEY: {}
        f:metadata:
          f:labels:
            .: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
        f:type: {}
      manager: scalerbinding
      operation: Update
      time: "2026-12-27T11:19:21Z"
    name: cluster-autoscaler-cloud-keys
    namespace: kube-system
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4OGFXL2F5dHYzVjdGOHY0VWNZMG9ha000TElNRTJKYVNCeE50SjlkZDRabUljeHN2dERVelU3LzdvR3R2c3RHblAwUzA5ZjUycVMvQnMxL3E3bGpGOUZ3UGtVN0VuWXBZbEtZMmJLRXZEQkNOR1k3RWhlc0ZyS1BiZXhWY3ZUdEwvRUJxeHNLQkU3SW15SkY4M1czSlQvdnpVYXZWYTNaN2N1cEkrZHo1ZmR6dmRsaTAyUklaK2NRR2hDWTY5S1BYQ1FPeUpXcENraURFQmgzN0VhRXJGaHBpa0tNMFNzU2R1ZC8zZUVQRUN4U2xRNk5NVUVaUWkrUGxISE9VMFRzb2pwS3ZXbFhSeThPa2lBU1ZDdXFEQ25IOGFlQUh4QWxjSUl4cWpOSXlGT0FzU3dVdXZoRHZpcFh5aVUwNUpCQlFRZU9ERlFoU0hyeDZqRFNFSVlZNlhDREZsRkNYMFNteUlLUEwwTFZXNUxEYkV0SWlBQVJSRnpNT0lVL2E5SWJJUUw4VmVrREhXRUZQcVJ3eWxOQkY3ZjIwWjNqNzg0ejlSU0s3U2lBRjdYQ2dpYlNmNUYyOWdXTWE2Wlp2M3JtV09tYWFTQXBrenlUWSt1Wlo1Nzg3WjlPdVRONUNRT3M2SlFVS25yVXVUNFdEakZBTUpLU05KVS9XTmJZNDM0MklnMmVaQzB0U3BaSmxzbzZrelJ0WEhUQnVHK2FzcGZSa0c2ZWZKZkxDMERUdHkvR2RYQzZadmxyRm0yT3RzYkdQTnJQWXN4NTdtVHN4V0YrWnFTb3RobnpCdHVGZ2lZeXBwdy9FQ3EvME10WFhQTnNlWmJjNFlManFSVTNRenkyZ3h6ZXRuai9KaWdZUEg3TWtmcGZaODZVNll2WEJVSGVZVnhPaEl5R2l4aWI5ZVdMNmU0R0p3bzZtemZCNU1jOGNiZEY4Zm84KzBrRnpiNkN3MXRkVWR1dFZuUmZlUjBXSGFjTHl4NUZGaW0xcm1HTHBrR2JNRlVlNDhiZGlDdFp5R0IyL3dtUmI5N05uWEU5c1liZXg1NTRIVHBxNWNvblMvWUxtYjhiMzl6c0l4OUExV1JtLzJVK2pTZHVKTzJKZzVpcjdBOG5OSnZ6bGRXY2Iwek5xSy9rMjVEaG1kTjBmVmwvYTg3MkY1dW5BVXZaZ0VVOWpyalNqZEF1VEMxNVh5WjQ3LzZQNUVIN0RmaGloNlVjcHhUeWZxb0VCR1I3SzkzVm1XenpKYllabTlDUm1HUDRWMm1aZGhaODUxYlU3WlpBa3llSFpmaHdQSmthS05JMy9pZE5GMmttcUtudGxEMEVsWWZaNHhHODQ1NGhFSGRtVEorc0NTcHpub1YvUDZLZXhobVlOSTkvVUN5eXgzM2tLWHZOMTlRVExMN052UWZaYjFndmpzelg0ZXZWbHl0K1VFajEvMjlIazk5UHB1ZVNiTExIbmRzcFVEMmFTMk9Wdll5a2l5UUM3ZTRFWlRPcEhqejVnVFBMcjMzSTVDVjFPNWJOdkluSVhhc0ZQN1Y0WURQU01LUysxNUIzeEdSc2FVUFJyVE42ZXRaK1J1bERsK1Y3TE1XZVRJblEzWG1kZDNMYU9UT1cyZ2plVk9jSDhOZSsvc3R0THRsdVphYmgrMzVhMysydmUxTFMrd3dnendhV1Iwc3dkdlVGais2RzNpajFwRVdlVFlaOWNsalo4eXRGbHNKajdMSjIxclBmVFR5UEVmcjdXN2FVTE1xV1NiNDdranI5bGp2ZjhxMnNudUtmeWlEUWQ3UGpPSUhIK2FFR04yU0p1OGJ1SDJqT0hTVmp4dFdOcUlOaHdrbGpGbWpscko0N3l1RG5HbDlQRUNhSHIyZFIvT0JUdVp0Y2M1TWZ2WG1qcjJMT00rczB4ZFFrcTNRR1pVeXR6cnhBL3FmWWFNbTBSVHp2TTQrVzFld0srbUxjdVBnTTdOZ3h1bW1wckd5T2dzSDd6QjA0bU5ERmV1QS81MENUUG1SNWcycitaWC9uY0puM0I3c0xEa1kxOEV1NUxTQ2JlbDh6eGh2NXZZejJPdy84ang4VlkvSC9maGNlNG8raEQ0UlVZbnVPUy8yQjh2cktLeklPWXNkTnJqaVBvakNXeHo0aWVmcWhnZzN6OUd0ZHgrWm5mY0Y4N2lwdDlpUkJrdExYTzJLSEVUNUFmN2dPejdSWW1qbk9hNWJWaGdlK0FyS3ZhN0xYejdFVHBYN2hhSFFIYnpYOVNuS1gzQmJkMUR2djVHMVB2cm9TZTVWSzVzY25TS2g0ZDIrZk80Vk0rdjdLSDByUlBNcnVMV0dkck82QjN5aTRGMk4yTllXZWZVYUhHY0pHYmZKY3FOaTh6WlJsTUh1VDBrRzAyWjVrNHdXd0ErNGVBZWNHK3BxWGJ1cUhvSzJGbm5FUmR0eVQ4NG84WXlydXV4T200NXdTeUNlUFB3SnAzTkN5NWczd0tyZzgwaHZoMmM4dy9Iam1pREZmM3R3WVVZTW9aeklrc2ViUjY4L2hyMjFvckJRRk1IQzJKT21UMGNBSllsa0k5cEtzbUpzVjVxU3Nwc0x0c0YwNVJ1WWc4SEswZCtURFJsQkRxQm5DMTA1UFZTVS9VVlBOTlV2Y1QvNFNmd2k1Vmw2aHZiZUx6V0ZKRFBsTUdaMk5kbFpFNGhKbW5JbkVwT2U5eDVVbGlLek1kcjdWYjdvZzM3Yjlwb0Z0cnpRZTRvank1V3VrdE5JVG5razRBanBYNVlaaGVEVWdkRHlCdWZYY2ZYMjVyU3plejVBSFN3bVlDZEtLV2RsWHdNSUljTWJVTnliZkM1K2NCejJyTlFVMFp2aE8vSGFkNFFkYndnaWg1UTd0dDlWMU5uSGF3OFgyc2o4Tk4xNVBoRXh3cm81N2thUDNrT2RwNWE1dUtKbU9NQWZQRWUvTklZZmRLTnpvTDRvOGhSUnA0RDgyNEhQTlppR2Z3SVpLRnhuV3ZEUVdxWnN6ZDA5NXU1bVFjNjAxT3NyRGs5OVo2SHVBWFAraTdRWWh2clRSVnJVaHRvbnZmRGo1MjFLbVg1ekRFKzBvYUwzREdZcEExbnUvdzRHT1IyelVmUjl5eHpzSnI0YWN2eTljTHhkUWw4RVJrM3VWUG1odEZKZnVxVmRCN21RTWY3bjg5MStEcmxjS3ppY3h1WEpuV094ZVV4T014elNybnRmS2ljY3liWDRqSDRBcjZkNXFTMTdDdmY5Zy80S1dYejVzZ2RIeG5reVRhbWhXMCtIcXlEbk1LUld4eVRUL1BQMmJNanB3emlITmdNOEs0TkY4d3hCeEtkOXpQZEh5WEUwRGNUdjdWdy9GRmdjOXlaelFsZ1NyRThRNStlWUlqbCsrY2JOdVI5RVZHWDExczVneTM1M2FYOVBQSUJTNUU1Nit4a1Z2N0I2cGpaRUlkOWZUbFRkY2o5ZzJkNUd0ckdyTVY5V21LQjQzY0wyNWpkRVJQeUFES2lZRzlsZm5od2xqYnNwNXBLR0RKSVNHNUQ5LzZwdnpvYWQ2RytzQTJiWVYvUElQNmNqQVBOeGtpeTVNV0l3bHh6eW5FYWIzYitjWGhlR3R2bThscFRPcm10UEtjOFg1bDNZbUtNR2ZZN2pDaDZtYi9LUFBZVWpyemlQdWo0ejRtbWRGZTJDZGpTTFI2OHdZZ3FiRVBVNmJGOWIrdXBBeDJvSkNLS3V4OTNNcXlPSThnSmlNcHVIV1cwd1ZKbGEzdHJMOHk1bVBQL0RoMWM1L29lTGh6NEhzaEpmOXJtelpWTmJ2MTdlTTRmdHZIK3dDZUp6Q1EwN0MvM2FoNEo4akpjNVVTNE9GaHpPTGI1UjgrTkhHTVUyUHFnNVNqcnlqOW5SNWpEVXNzZzdGblZFMmMwWlZaN3pJaDYvMXR5eHpMWWY2VkR1Y043SWdkK0JicFlqalpQZmpkNzlyczUrQUpSeHkzN2NYOE8zN3V3akU1Z3p3Y0p4RjF0T0FiTUdlQ1d2ckZOemR0K2xramh0UFdWNXZVOU81aVd1ZWhRTzZDcGxFMUpmNVVMTHZkeW9CWXlIZ0h6bHJaaEw0aXhsclJicXpWOXVpOEEyNkhlbjc0OW50bnZHSGQzL0Z0eU44VWp5RS9zeUNuanEwVE5BZVNoOHhvM1o0cnVXNmFlRVBVWDZnVi9MMGVzZTBYK0FaYmZJbVZVa0dHZDM4SjRxZHM2Qjk3aWFiRHpDV1MwRnJaOG9SZFIrZENldkJiWUo2WDkrS1BDYnQ5ZlY3MlVTbCsxblVobmJmaUhkWHB3dm05Z0d4MjVQRS9QeUFXZlBMZHY1UXRuZVFZYjUzV053aURYTzRoYmNONE04b1NuOE10a1B0aFVQbFBYUFB1MTdtRmNQcVVETURvbjV2ak5OdTlySFozcmgrelBPOUVEVWZUQ01WaFc1UVJUd0gzdXIwbzNRY2EwOCtBTkZNdFlKNVkvZWtPdFdmNmtkQU1zZGJPWk9TNmN0dmJsb2s4cW84UlJ1dTFuZFJ3Um55VzJRZGpNNVBsNldmdS9oYTd0anlDZVFxNVoyTVpvK1NSM0VxcVBjNmM5VXhERTREYmJRTzcyNEEwa0hPZzhaN2JrMGNveXhwR2pNQWtaT3M5aGJIV2NRNDFvU0tQN3A5RnBQMDc4M2pqVHN5M2IyajROMHFzQytZZXQyd3NsN0hFWmRBaWRsdHpOaURLS0hBanJlMkZ6TXY5UldYemtka2VseThNQkRBT2NUblBIZ0hRRnl0SWszN1krdkJhVXhubTlyM2tBZVlNY0I3d0ZzaGZDb2J5dDNGdHBNYUtPSTZ0OW54eVVpZ3pXUVNuaXJoNXU5UU1vY2hRbTJ6Q25QWDNFZnRlem40N1NCR1VoRVhXZzJsREtxT25LTW1maGc5ZlBrYUl2SEhVV1RneElkYWJ4Qk1xbzlsaDY4SGhLWGlCanVqbmdkOWgzZVhvRnJuUTNZNDR5Nmp6TFBDVmNRaWk3ZjNvK1BGY0ZGOVJ6WXM3QTdYTEhuMEdKMXpxQVVWOWY4UGFGT2QwOHErUGM4by9Ub1VGSTFObHFKdXRBMTJlc2pDUjBHN29UZWNFc1l5MmhZZXNOS2ZvYktsWlFraFVRWnFCVXhUNTd3MjNwaUo0Qnd6N0xiUWg5Y2pleklmVGQvaUxOUDI5NThyU0w3Kyt6QU9TRGZTaGREOE9IVmd5ZW9Ud2s4aUozbEdlM25qY1pWbnNyblZ4VHB5MkxEUlpFY1JOTm5lWlFKbHJtbzJ2TkIwWFpLdFdYRUxhUnJHZFFSbHVnUi9PK0xJc2gvUHBndTVpWHFwT0QwRnkxRzU3TFZQMG9yVXozb08rQWw4bHdrUEt5WXNScHV0YUdYVWFVKzV6STNRTEo2OXd5SHBPU2p0bFh4MTkzYXFqWVMxMWtSMTYzSElDS0hUMnBwdFMydjE5aTRQMHdYRUV6dDk4YXBoOStCTThYVXFnL3o4T1Bqd0xrVW9DZlp1d2dmSXBCNThKamFobWRoUzNycVEzbFRxQW5ITkwvb2JiZWNLOUZWN1pKdU4yZGJVOGVYdFB3RkNlRHZZQXU3YlpNa1hCSjM0VlU3MWZibjQvbjJwOFhaSHRKb0ZCZktwMmNYSWpiL1A2TE82QWQyYTBxVnkwUGV0UHVlRDlsQTNIY2tTMjNZZzV5c29MNCtrYTdPNmpqM2Z2NXA4MDl4TnFpdjU2ODNjc1RiNkJndjV0cXQzZlovWWIzYjVLcVI1TWlYbXQxZ3RLUUgxMGs2d3lybFZNcG94WlJ1clZnNm40Tkk3NWVhTW82ZDlvZ1FKd04vZEVLNlRiRHdaVFhoeC9vdWVmN2R6ZVBkU0JoWXdDSGs5N2JmaS8xUWlDcisvWVA5WjFoRFVCSGZaWHpDdC8xZmJhQnRUYWdvWGZ2NnZKaVFZYURpQXdIbVczb1N3d09XQXcyeUdpMUhHVWsyZk95OTRXM05UVEloL2ZtRnBveUt5eURaUk0zVERWbHRFTFBaVjRQQWNRb05JOEhTM1hNc054dFlYL0srSE41cng5clFtRGs5ZHNHQWhidllRS3ZSa2NpZmpjaFJvdFo4bnFCak5iRmNWd0dpeVgvMTlkWGpzTGVxcHdMd0VjQ2d3ZWErWGpkeHpDbmhQZXZmTDJ3Z3Z0cmJaUUd0dm1ZYU1vNndtMEFQcklneWpRMEg4L3dKWTlXV0MzWFkxL2ZPRzI5c0dTZUx6bTJNbUlPMUlLeUxzRjV0Z0wwZER1T29XZEV2VS8yKzZOUXowMkdndzBCR1J0MnkxR25qS2gvaDY1eFBYWkc1dFBDa1R2LzY4aGpPSlAvVzg2ekdmYkhKZTB5RDFpOGJvUEF4WHVESXdseTZkMTlnY3BwV2pueU9yTGE3S3dNUUJlMndqWTQwRmZjTC94eHkxYkkzK090elh1NFVPOXM3Kzh1OExsQnhxeEFKdmdyVDdyQS8ydjdlc015NUwzZEF2THdNdCtkUWdKVTJsQjdsbVBlcTVvbWxqbmRjTnVzZzZzeGtvZ3lla01LNzJQOUhkbnRhb1o1alJmZEM3YWs4LzRmMkQ5dVQxbGwzL1djTndjU1lyT3lxVm9Hb0JkWi96QjlXakV3K2ZzUUNwTTBwY05zWTdhQmdLS3BQRkdWS2o5ZlluOFVPUjc0Tys5SjFiMTVqaE9XdVhTeGZKTkI3Ymk3bXh6d2N6VnZmSlkzM3MvaHRBOXlXNzNQTVNSQTZpbmR4QnhBMEdSbmJlSVN2clRMUFczVGpxdzJ4NEZqdTRQa0RCSXU4aXMwMjZaOVZ2Y1F5NERHQ2IrTHFQVXVwWDgzYnZDN3RzZC8vQjRROEx1OHMvMHdYbGR4VzI0dDhLa1BWN0o4L3BnZi84SVplL0l2NzN2TGVWVXMxRkxlbjI3WDkxUXRqcU9FeDVPTGMxWlFNR0NmU1hUZVlsUWRMS0FZeEl6ZnpjdTJPZmJLTXdnanc1VmIyOTZFOTVqVzdKSzlXSEkzeHp5Wk9rb0VXMUpaZisvM0VrWnBlWmRwVG4vSkp2L09HYjhreDUvSUFuUTZtZk5rOFlJTjFva2wyVng2aCtkOFlwblFPUGN3UlJpSDJjZjdCdWRmcHltUGRmLzhVL3orclNIbWlHVTBFWHZ2SW9yZFJPejk5YTBoMGlBdmY5alZDck9NMFdvMHpvTFVBL3JlUlJ4VFFvUFVReXlaVXh6VFZPeUpZa1AwZk9RQy9URjF2U1NOaTZ2bFRYTGxoWC9VNzlwNWdmdkg2ZnQzdmJ4MTFiNithdFViZk0wWUszZXREbDVtRHNWaDhPcTUrNGN4NUZBR0RIeHZpRUZJNkp3eWl0TXdMcDlFSWVrSFFaanlsK3VTN2JQSjNxSW85c0xZUzRzaFEwa3lMU1V2TnNTWUptRVdZMXJOcWpUUUx6VndzbWNhTWhyWEQvNzY5aDFXNEFYMVVmMGlYL25KRDBrcE8xR1NwRmFULzM2U3BCNy9iWXNOOGRYamNvWTEzeHRpeWUyZWNzUm1FN013STgwb0RuT1AwUGhQdEVyRWh0aHNnc2trRWNMMFR4QlRNeW1TbFBwOGhBYXZZWXhwRTRUVGRPTXdpNXErRnpRVGIwUC9UT09NOGtrNGpFa1lsSE1jK2hyR3RKblMyUGNDbEhxQnU1dEgxeEVLNE54YWFnMUdVWkkyVnloSnl4a0pSa0hUQzFJYTU0ajkyYW1vQ3dsTi9wUjZOejIwU3BvcjZvaGJNOXRhZTkrWS8yZDJwMmdQVTdFeVM3RW5aa21UNzkvaXhocFRvUFBJOHNTZTJNR3ZuejhqaXAzMlRmdno5WTBqeS9LMTJCQjlMd0E3YUg4Q25ZZXNmSWV5ZW10VDdJbEFSa1BrRXVGYmdtREZubGhLdENLcUpyZkJqWm0vdWJsSEVuaklXdXpkOEtQRW5yUmRkby93d2d2bzF6QmtmNVRMYTNtSnZVNURUQmFJdi9qNVNaS3Z1MDc3dW9OdVhqKzNzSHhOYjI0NG85VjdwQ1ZaM0ZINnU1ZGJqOWwvRnhQdUR6UDZ1dmRXN0pJV2lWamFJUXEwU2g4Z3EvSnBkVUpsNzRTK29veWx3TkZQM1B2VWJ5dUw1T2Y5TGQvL2ROWFo5MmV4SEtyMGRVVm92bDI0VTQ3WStNazA3aE0vbUZ2TDlOeGJ4S2VJd2pFb0RtaEtPVk1oR0Ivemdtd3Ruc09hTTN0ZUhXNlFvRmZhVE1NbXpUME0wbjFGTEtGbjZmU0NLQU1nRkZ1ZnlmVU5wdGRkOUVwZk1aR3VYL0hyMlJXVnlaL1k0Z1hJS3hHaldaT01ZeS8xTUdKSFNDakc5SDh6bXFRbGUxRUdCRWtTQUkxUC9UQXV4SjdZbHFSN2o5dllJU2kraS9UMWxYSTJwK0VjTHlqSkdQQzZwTENLSTA4Y01ub2tJUndHYVJ5eVpzUlFBTFByOTdIRm5uaTM5b0FRQ0pqbEhzT0s1ajRoWVpBOEJLdzR2NEREczQ4Qzc1VW1RRTZ6Mlh3Si9rZVljeTU3d3FuVy92aGhKSDRKZG05Mjk0Uzg5UklzdllEMGhQbEJ5SGdKNmxmWGV5K0JJSUJ0OW9TWE15YnlJdGJqM0haaDBoNmtsNk9say9TRTl4Y1JSZEdSeUdEcGk5Zzd2M2ZqNVNjT3cxZWlWZktCcVp5K244eXZ6NzFBenZlWDRDWDRGZmx2VzJ5dzRpR2dRa0pUSVh3VllraFFCTkFPVFlRdlcza0lyYXUySktTaHdITUxZUlNIUHZ6WUZzS2dJWVFCRlh3dlNiekFGV0tLaUxDa05DcS9CTEQzdFlCWFdFTnpHZ3NzRENQZzYxRGhuQ0tVcFlzdzlqYmMybXZNMjVuQ3NHUnBGako2d1E0T0pOZmJVM2p2a29YOE45a0ExMTRQVkdvc1VDcDRxUkJRU2hKUVhPTDVHYWllcXlXcFlDUG0zN2xBQW9tUkYxeTlCRTBCUlo0Q2tUenBDWCs5aUMvaU54RFJGcmw2d2w5YllwT0d3Tk9SaGhDQkNwT1VCbWtlc3N5bm1DSFBQL01jSG9Va2FRZ3gzWDVSbzhJbFJ1T2tJVlNna1BCRGN4bzdjS0JMMDRiQXZDUnRDQ3VVNHNXM1l6SlJGQ1VuWkJKRS9UQklhSm8waE4xTjRlN3NjaVJKVVVwZk13YWZmdTFRcDNwNmVDcU93K0F0ZEpLR0FILy8ybzVSeUR4Y25Hd1poWVI0U1p6eEw5dzRHWEYvbWRRa0RXUGswc3FiVG1sT1BCSjdPVmNBVHJ4S3B4ZzB4OWRoRkNIc3BSN2w4aW9mUWJ5RHo2VmVVWm9pdk9EeS9UWEthakl1a1VZZ251OU9xNGRxKzlwT1pSOHhtak0ra1NJdlNMa0xjQWNRRUxmb1J2bEZwRkJJVUNFazRRZmRvbktGa0NSL2xOKzhPcUFuaXdoSzZiY1BiY1gzNEptTUZ3WUh1K0NZZm5nWG1wL29vMXplRUtKS0lyOGRNZjRHYkZmZkIvc1h2YytoZDhqb2pMNzJoUGRhdXo4UWIwTTRrVzNqTitYNC9TVklNdWVONGhSaVIxTjRQNWQzTlg2WWFqVitrR2g5L3orMHRCOWtCdjltaUhWMjhBSDBLRHNtUG9yT0k4aVBRUDBqKzlWRFVEUHg0ZE5xdUFUUnhobExhZFpsMTdhTGNncjlKZDVDNkdmMERHTGlNSXdKYjhwc2plaUVaUDU5MCtRaitQdUx1LzJjK1V2OGZQcy85cVFmZy9XL0R2VmJnSDJJMVA4LzRQSFJtM2FIdGdUWjk1N1ozRzduL21zMWwzUWJVZHdyZ2FBc1JYcENDejcrajlBWElwUWxsQWhRRVlWWktxekNqSlhsTkMvYlFrWWd3eXdUMUNRVUZ2QWdpd1FVQ0ZrQVJGekJQdVVlUFlFM3djcHpjZytVcGZLVXZwaDR2cGYyQkxrODgybTNyK0NHTkJIQ1FLZ2FqRUlXcEI3akp3ZDB4Y3Y4T0F1U0s2RXZjRGpiMWZsK1dkMDdZYm9RRUU3TDRsNFFralJHS1hVTHpxMGdwRVZFdWYzRDVzOGMwY3FCZVA5UlQzajMwWHFleFM3dENhMkc0S1AxYzRCeTVESGtNTm9UcE85ODY2cVpXRzN0UXlpYS9CY1ppU0RVL2xkenVPOU04SXY5VjNFTHY5Q3U2OHZaK3JXMkw5Ky90UG56WkpTdFh6N3RYUFAzd2lyZS91V0xqaHJBVzhLMy9zdy9ISUQwOUNlZ3g3bCtmZlVDTHkyMld3aThDdTJmUGhhRUtLYXZOSTRwdWMxaUwzQ3I3cThYdUpvYmhOdkhkMnVLTXhEandkcW1zS0tldTBoN1FrdVM5Z2ZxYldtQWFlOXdvSEtzdTNVVTB5VGhpam1lQU9HSkZqM2hRNDNueHZiL0Fla0paUmQ1cS95VFhqcXZZODQzMDNmQzI3OVg0RFp6ZkxIQU5jZXZGdllNYmEraDNoUCtlbitwT3VwODdxNm56ZzFpU1F2KytFUHM4UlUxaDN4WnllU0wrTDN4dnR2cnRMLytnNFhmZHBhRk15NmdNRWpwT3QxVFJKd0YvV1FhQnJNd1RIdENHbWYwYU93NW9YRlB1TzUwMnZMUlNKVzBIQTI5WG5pZVVJeERQL3BhM25uMWhQY0swY3VycnR2eThtc3JaUkFOOGdJYTc0eW11V2ZqWE1WbkhHTTdnMStCZ1JYODNoM1l6a2dFQWNYdXZ1VTJoWmV6TjhEN1M4bzVaNitEVDZmOTdHNzRkTVVITG9yUEhQT2pXK1BUNmNkWHlHZllPNzVQM3A5Q2c3ejBqbTFJMkYwdGM0UGxsOHQ4WUh1WHUyK3dmSWRSSFBvSGt0L2VzZmFFOThzNTRkNWw2SjdmSHBSVTd5L2JTN1FYc1FmaElzcEtjSmNrbjlOWFhxWHhaL3d5N1VYOHZyZlZWdHhoY0UrVEJMbjBLKy9BOW9RUllzeEJlUGtVVGtJM2VRanU0amlNRDd6Z2dpTUtBbUlzWEgyTnZkeGoxS1Yzd0F3L1lTOGIyN0dDQ1BnK2VPM0lZN1JxMEJ6NXJ5QmdGQ0hIWTd3RDJ4UGVTUnhHUGVHdi9tVHliWThaSFBvK2d2ejdyejh1bEpNVnlvWnhldWdKbFJKOG1zWWVobnE3OXRxdllaejJoQnZwcHJOM0R2TnlHdEFrK1JxSHptR3dXS1JwcE5DMEo3eEhLRjMwaEQ4V0ZMRjAwY1FMaXBjTmZ2RDJsTy83Q3lIS2VZamRVb2FLT2NWaFFDQWg3dXhQQVhRSnMzUTcydGszQ0VTOGY1aWlpTVplU002ZGRwYVVsMkQvLzhscWxTOHYxUGZsaDIrUm9DaGl4WDk4bWk1Q0l2YkVKRUhpOS84WEFBRC8veTV1clpsU1RBQUE=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370361"
      name: cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
    name: sh.helm.release.v1.cluster-autoscaler.v1
    namespace: kube-system
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    priorities: |
      5: ["^aws-web$"]
  kind: ConfigMap
  metadata:
    labels:
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
      scalerbinding.dev/scaler: cluster-autoscaler
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:priorities: {}
        f:metadata:
          f:labels:
            .: {}
            f:scalerbinding.dev/cluster-name: {}
            f:scalerbinding.dev/cluster-namespace: {}
            f:scalerbinding.dev/scaler: {}
      manager: scalerbinding
      operation: Update
      time: "2026-12-27T11:19:21Z"
    name: cluster-autoscaler-priority-expander
    namespace: kube-system
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: cluster-autoscaler
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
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
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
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
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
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
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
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
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
      time: "2026-12-27T11:19:21Z"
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
      scalerbinding.dev/cluster-name: aws
      scalerbinding.dev/cluster-namespace: aws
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
                    k:{"name":"AWS_REGION"}:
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
      time: "2026-12-27T11:19:21Z"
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
      time: "2026-12-27T11:19:21Z"
    name: cluster-autoscaler
    namespace: kube-system
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: aws
        scalerbinding.dev/cluster-namespace: aws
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
          scalerbinding.dev/inputs: 17d68ce69afefcd06fcf
          scalerbinding.dev/pools: MachinePool/web
        labels:
          app.kubernetes.io/name: cluster-autoscaler
          scalerbinding.dev/cluster-name: aws
          scalerbinding.dev/cluster-namespace: aws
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
          - --cloud-provider=aws
          - --namespace=kube-system
          - --enforce-node-group-min-size=true
          - --cordon-node-before-terminating=true
          - --expander=priority,least-waste
          - --scan-interval=5s
          - --nodes=0:8:aws-web
          command:
          - /cluster-autoscaler
          env:
          - name: AWS_REGION
            value: us-east-1
          envFrom:
          - secretRef:
              name: cluster-autoscaler-cloud-keys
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
