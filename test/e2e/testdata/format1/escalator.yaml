binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: c724acbc-da15-4da3-98e6-63934c71a8d1
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: escalator
    name: web
    namespace: escalator
  spec:
    deletionPolicy: Release
    poolRef:
      kind: MachinePool
      name: web
    scaler: escalator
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
    cluster: escalator
    conditions:
    - lastTransitionTime: "2026-12-27T11:19:52Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:19:53Z"
      message: escalator is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:19:52Z"
      message: spec.replicas follows Auto Scaling group escalator-web
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:19:52Z"
      message: escalator needs no capacity published
      observedGeneration: 1
      reason: NotNeeded
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:19:53Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    group: arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:3f7681b3-e698-49f7-9b00-55b53dfe3f92:autoScalingGroupName/escalator-web
    maxReplicas: 10
    minReplicas: 0
    mode: Cloud
    observedGeneration: 1
    pool:
      name: web
      uid: c724acbc-da15-4da3-98e6-63934c71a8d1
    replicas: 2
    scaler:
      image: ghcr.io/atlassian/escalator:v1.16.2
      namespace: kube-system
      placement: Workload
      release: escalator
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: escalator
    scalerbinding.dev/claim: '{"binding":"web"}'
  labels:
    cluster.x-k8s.io/cluster-name: escalator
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
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:19:52Z"
tags:
  Name: escalator-web
  kubernetes.io/cluster/escalator: owned
  sigs.k8s.io/cluster-api-provider-aws/cluster/escalator: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workload:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4OFczUGl5TEx1WDFGb1A1d1g3QmFpOFRTS21BZkFsaENOY1J0czNZWU9SMGtxQzVuUzVlaUdoY1AvL1VSV0NaQzR1TjJ6NSt6WXNkYnE2QjRiVlZaV1ZsNi95aEx6eG9jb3dMekU0OVJCQkdWUndyZDRQM3lPZU9tTmYvYVROSHR5Y1V5aUVydTh4SXVDZUhYUkZpL0VQeDdhYmFuZGs3cmk1ZFUzVWVoMnY0cFhGdC9pQ2ZyTkNTNU9uY1NQTXo4S2VZbFh3elJEaEhCT0ZNUUVaNWh2OFdtR3NqemxKWDdIOWIzRk8wdVVaQ0JoZ0RQa29nekI3eWMyVXVBa1paeUZ5L2FsY0xSZVB5TW9UWDBVL3ArVTI4M2pVTXBsUzh6TkhVUndNdkJEMXc4OUxvcHhRa2VUUEV3NVA3dmtibHcvbzRRMkkwazVGTHJ3d0UrNE9JbWVmWUpiWEJnQmpaOXlDU1lZcGZpU2IvRW85cldkWUlYSXQvaXNqRUYwRk1mRWR4QVY3cjNGazhoWjhWS1lFOUxpTXh6RUJHVTQ1YVcvZGx2ZFBmenlGRWZ1WlJZVDJDRlZCNDg3YWZIZEgraW0vdHEyakZ2UE5NWkVIYmtsTW1hQ3BYLzFUT1BXbTVQcGp3ZC9JS0RSdUhCMU43STdtakFaRGpaMk9SQ1FJZ3ZxU050WXhuZ3pMZ2VDWlN3RmRUUVZUSU5zMU5HTTRORjlyZzZqNHRrUXZnL0Q3SS9KZkxDeWRDdTJnMGRQRGFjdnB2NUtITCs3c2ZSWFluWm1oZU9yM3NSbzk0QldWZHJFQ1Z5aURwY3JwRThGZFRoZU9xTitqanFhYnhuajNESm14Q203c1YzMmNsTnZFOVh2NS9maWN1bUU5L2xESUdmV2ZPVk5pTFcwUnhyUWxhN2VGWkRlSnBQZ2RXa0dXdXFVZzIvcWFGYk13MmxoKzRQZTgzMzhCeTRGejlLN0szWFU3ZzI5NnJPaUJVanZFblU0M3BpaW5GcUdtdHU2SnBqNmJPa3FONzQ2Yk1OY0tzT2RQL2dEbC8zOE1kQlNTNWMzMXJ4N1IyVWJyVDFYNlgxM3hGNU9lUWZkcGExckcwZVJYNnlIeU1PZDFKdVFNYkVWYmVtSWoweCtZN28yOWVtSnVaWDhHellQNmQwWGU2U3RySG5mZDhUcDBsYTBjaEpPZ2RlTHEvUkswQXVkeC9SUDdPRGUrNFU5Z04vR1ZiU1M2YkZtazlHZ1JIcFhzUHo5V21aQWNrc2h1YldKaUFQL1N2WDhYb2JkT2JXMU1TV1RGZWpnMFhzZURnUmJpRGUyK0pYS2hUdHBwaXBhYmczQkpsSDFlVVlzV09kZ2owNW94YWFvRFV4eFdvQjlWYitmQVEvVEdNUmFvSldPU0FyN0pmTGNsNXZ2U0NTNWRSMTVqNkpXdWdGNXNSN2xGMVBzdGUzdy9udk5ubGREdisreE5VbHVpcTl0UzJub0pyT00yZEpTWk1FRXZmaURiNnJTamUxZ1J1enczcnVsZmhSNTZvanF0b09NV2FRT3U5djR5cDFReTEyRlpOYThDekVqSW4xSzd2WHBpOTNSY3ZkR3p1MmdKNWpHTExiRjdvYmF6Tzk3cHQ3TjdRN0lSZ283dkwwQzNudS9yV3k3azNtcnQ4Lzc4czUrbmR1dEx5OGRoZWdRMDBqdjVYZitvRFFEK1dVU3lHMVhXUlpPUUs2WWpGOXp0Rmx1SmdFcEpoM3pkUmhrc1IzY1g2azMwOVExcG9KbGpPZTIrRXJ1dC96WDhWNTNEOUYzZFRpb3hjd2d0b05wNnVxenBtemlhOXZweklqRGZNVlhoOHhIMU9FZ05mVXhzVWVWUGs3YnFwbFhXSXlYSU5Oam9BV3dMdmpKckRNdVhLTi9wWTdHdnFuZjVxYWhDVWpwbGNpSW1jNzlibkkzdXMyUi9pMVZsZE43blB6dHZVQmNUZHRtRUlPY216c3Z5dFJSbGlDOXU3cnpCdzlIUGpKY2V6YkUwN21jTVQvSWFmT0t2b3EvYy9uSjZReVdwbmdZaStCWFFqYWh2blI2VDA3UVM2M0hNZmgvYkFmT3pqNmZqK0Z4WVN2YUVQYUw5RzU0TG42ZFlMdzB5KzdTTldhUjNSbkhPSkFGOE0xSmtINnRhb0I0ZXg5djlmWXJ2Nk94Y0RKdkJtM2lLdkxLTkdaTGxqZEJmOEFIZE44dldSNmxNczh0M1FUZmcxZ1pPVUd2N1Z4L1JzNjF0OHREb0x2NWI5clRFTDQ3SGMxSGdmYmlqbTZ2aHI3Z1liSHlTZms0SHpiOTh0ZDFhVXRmK1FPTHJhT2NYZFd0RTdLZHNEdmdpNEY2TXlPTzhscGd2VTN6cEd2MFBWZjU1aUZqdGxGSGc4SWF1aHRWbVJaMk9GdENmbkxDVzhoN0szVmtGZlpJeXlCM2JuSEVXVjhLR210c2N4bTE5WGcwYnR2aExJWjZjL2Npbk1RRlozTGYwaGtOTnMzODFsam5INjRkOGNaUnRKYzdEMnJJR05hSlRWSGUzUG45VitDdGxvT0JPaG9zWFdOS3JPRUFjbGtLZUV3ZHVZV3J2NjVVSlNNVzFlMlNxRW92dFlhRHRTM2VwNm9pZzAwQXMwVzIrTHBTUjlvYW5xa2pqZVgvNFZlSWk3VnBhQnRMdjc5U0ZkRFBsTUNhVHFDSnlKaENUVktSTVJYc3pyajdvSkFNR2ZkWDZyWDZYUjMyWDFSNUZsbnpRV0VyOTU2ajlGYXE0aGFBSnlHUE1QdVEzQ29IekFaRHdJMlBuaDFvSFZYcDVkWjhBRGJZVE1CUEZPWm5iQjhEd0pDUnBRdWVCVEUzSC9oMlp4YXBpdnppVW41VTVvMDdHaTlkUlFzeGplMitwNDVtWFVkNXZGSmxpTlBYMkE1Y3pWSEFQby9WK05GejhQUE1OSllQcmpFT0lSWnZJUzUxK2F1bWQ1ZHVJTWUySXZzMjBGMFBhSzExUklnajBJVktiYTRPQjVscHpGN1F6ZC9FWmo3WVRNc2M1WlhLcytYWnpGdndyTytCTEpiK3VxbHFUV2FCelBOKzlMbTExa3lYanpUSHgrcHdXZGc2RWRUaGJJK1B3MEZoYmZkUjluM1RHS3duUWRZMkE2MjBBMDJBV0VUNnQ4Sm0yREErd3FjK2s3T0pnUTc1bjhZNmRKN1NIS3YydWF0TGt5M0dvdm9ZTkhFTzA5cytoaGpOQ2F4RmEvQ1ovSGFNU2JlNnIySTdhT3lINmViRkZyc0IwdDBIUzUrV2xuSGZtQWVZd2hiYk5DY2Y0OC9ab3kxbUJPb2MrQXpzWFIwdWlXME1CRHp2NTFvZ3A2NnViU1pCZTJrSGNtalJ2RE9idTVCVHl0VUorYlRVZ1ZwZVgxKzNBUGZGN21oMXRkTXorRkxRVzFtUGNnQzVGQm16N2w1bjdKOHpHaE1MNm5DZ3JXWWpEYkIvK0NoT0kwdWZ0V2xNQ3lTMGcxNXA2Yk1iMXdBYzRNb1kvSTNodzhaYTZyQ2ZxU09YSU4yTjNPdkl1MzNvcncvR1BUaGZXTHBGbkVETG9mNGNqWVBNdWl5WTRsTEdRR3RNYVo1Mk52djRhSzZYSlpheHVsS1ZibUVwanhuRksvTnU0dXBqNGdSZDRpb2F3NjhpclQybExhNXBETnJCWTZvcXZiVmxRRzdwbFhmK1FNWUsyYmlqNmFGLzc4NVREUnVNM05oVnZIcmR5WjNST0FaTTRJN0l0YTNJRzBlb2ZLMDI5d3pOV2N6L2QrU2dOdGRxZWFFUmU2QW43V0dIbXl1ZjNNWDM4RlE4N09wOUl5WmRrUWhvMkYvVnpqd0M0REtud2tSTzJaalRITnY4byt2R3RpNkhsalpvMjhwckZaK3pnNXhETWxOM3llTklTMjE1U3N6T21MaWoyNytsZDBjRS82OXNLSFpwVDZRUlYyQ0xsYng1Q0hyNVk5QXJJQmJjMGJodDNkZHBLTy9TMUx1aE5SK2tVSGZWNFJoeXpzQnBheHZMVVAzZFo4RXQ3WTYyVnYyK2I0VlRoa1dIYWtNbXBoc21mNFVGVnpVTTFFYjZQZVM4bGFWYlMxZC9GZFJyc3oxOXVDMGh0OE41Zi9weWY0TGZZZDdkNzk4VWU1a2pBejZ4WXB2VlZ3RWJBOENoODIzZW5DbGFZQnBhNm81KzQ3d1ExRERpdGxjVU5ITDVOVkxrMGgxdThTMk1NOXR1TWZBdW40YjdtRUI2ZTJtSlozb1JWUXpWOUxWMEFwZjVUeUNYVnVmMnF1cWxWUGJhK29sdzBvYy9QS2VIcC9zR2x0NFYyWHBhN3A2SnlWTjhxMWc0dVdmd2NYcXVVUWhndlViZGd2Vm1nQk1lb3UrVCtXQlR4Y3oyekZNLzZ6YnI4ckVja0tNTDF4aS9XTWJ0MWthbitpRjF1aU03dUlwVzJqckpLMHd3aGJ4UDQxWHBwVWlmZHUvOGdXTHFyNmtaeUMrb1BTc2VsRjdvQ0wxOFpveEx1Nk4rUHh1VGlwemFTcS96T0JySGJrQlNTM2ZKektCNG5aMzlYeUxQQ21Tb3A0QTFTMHVYVnc5aU44WGF1TEE3TXdWQkRlNlFEV0MzTzM4Z09LRkdNYk1weW10VEg4ZTJRZ1NrYXhURFdLTnhBV2RFWFpCdkgrVGpmaHovM2pyUnMzV2k4Tm4zTGtzVTFOcTJIN1czN3NWZWJnVWtmTkRsOWJCMm5HVkhDcnJreWFOOHM2WDVGVXlRdzNIYTBydUNlczNTU2IxMVk0c3pZdEhXeVdBekNhaXBqdExsSHJwTUN6dXdZb3VsL0Q5UGI1WDE3Z01jWmdmYlBZdWtqMDU4elNwaGlyM2NWZVRZQmxYVkVNSmsvbEVINENEREhKelM3aG9WQnlySHRMQjFRR1p3QWs4TFc1ZGptelF5NWRydWpJVURoSkxWb2doUWZvbjA2V1l5SEFDS0ZFeWQ1Sll4dm9kNWQzNy82KzIxdDI2dStScTdnWlpERkR5T3hvVVpIQ0tsUWVTT1p1dVpxQW5nZVk0aUMrZzY4aVppbTdpamNXeDJibE00ZFRzaG5QUzJ6NmE5QXg2eEhZRDN5dWxNMFZMVElKQWhDanVZMGRQbzlMNkpGR2tVNjcyMkM5VVRYQkNxNS9WalhRODBlcWhlTzlON0orajUxc01CYWxPV2dqc2FqQ3c0V1k2eXRXbk1vanUvWDRCck9nRjVjY28xbkM1THFKaTdaeDNoK3dHQ0pFNUFDdXVzSFBTRUdOdTZWcmpHckw2bmRuMy9idEJMWGIxTkhuU0swRGROWkN4NFdLeXFqckoxYlRneFV0cjdyZHlXTVh1WmlCb05NZE9ZRlk2L2h0UDAwcnJwNWZab2RhV080QlNoTmZTK1AyR2N6SklVdVpwVmlEK0syb3NUd09tL1dZSEJ2N2RkSlhwYm92OUN4bzViT0VHVzJxSzhtdFN6M0VPRlRENVQrZmVkbXBvdkNydnUxbGJtdXB4bUxWV0JuOVk3WWZ2cWR1SjBacHc3WmY1ZG5lM2xiT2hyWFVka0ZTcThCdm1xMzIvT28vT3pKMVR2enpQcEw3R1JjNXo0bURNbzNjSTlVOFliQXJjcndWanAvVWZiK0VlMVJLbHQvblM3Ni9nYWFYdDBWLzd1RmRhNGJTc2FhNU1yOGhvOU11Z0xmUFJTOVkzN3FtMG05dHBPTUNYMHVVaVBOSkJjMTdZNDJ6QWFPR0tPb1N6YmxraXZNeW5Fbmd3SEhkckdrUVdBUGZ2V0xpUVJPZlZWbXRnSFRVZ2paN1FXT20wNkpsckcyS2ZyZHJRMTFFdHJEa2tManF4ZUNwRFdWalRCMG9DL2tBMERlWTAwaXpqaE5HYjE4NWRYRUVYaktndU9zL2YvZUh2N3ZJN2htTndaUXhJL2tLdm5WcTNDamQzUlNsT2trTWRtcld6dFNPZmdvNll4SThiOVA3M0czdmJzMnBIYWg3RDl5NExkVVRPZ3QwQVhPbXZobmZHSE5tc05hdTdRdi9YbWNGeFVhTkwyTE1NaVVCQlVSUzZ0K1dCcEJyMjJPNnl1d3F2MjVlUzMvRk1UQVdNZCtZODRoVVJNL2NjMUJtQXpNcUV0MnExL0NobTdKajhaZS83MlNvVmV4NTY4M2o2WGlGS2NGTDZEa2VORStlZXgyT25iMkh5LzFNOFdYeUNTNDVTWDNuZ0dhM21KNTF0OGtvZVpEeks4OFg2QVBCREdXenJKcFI5OVFkdFhMNzdzWHJ5UWl2WmwrK3BTcE8rUjJKZ0F1L2NXSDBmdXBQWXh3V21VSnc1ZDdQMzl2Y1duemhJSGFQdWlCUHNVUkM1Ym1CY0VvWDFCL3o0SWdrVC9XbnlMZi9ZSmNJQTU3NjJkekc4OFNyeVVsLzdpTHk3Q3lNVmVFdVZ4K3VjWG5EbDdNYi9zUnk1ZjBpamtXL3pGUmVxZzBBOHpuQlNJL05rTzZET0NrWXVUQzB5d2t4MDl1R0JyWG9DTjBoZzUrTTlWYnVPTHRFd3pISHhJL2VkT2t1WUtQL2Y3NE44V0ljY3RlSkQwaVltNjRDWHVMM2pLY1cvc0J5VkFBWWFSQlYrOXhQSmxqZTBGMzlwVFVFczhyWERKeU9Jb0lpZkdxZmtaeFNFRGgwUzUreFFuVWVHN09HSFNQTzNYM1cvbWNHTGdoMCt3QVNxNlVCOUFyNmNITXVTSDJST0oxamg1Y2xDTUhEOHJuN0psZ3RObFJOeW5HQ2NPRGpPWTFUNmVsc2Z4TDZkOXJVOER3ZkZUSHA4bS9hTkJTcUkxRmZrcHdVRlVJUEtVb0l3cVFLeFJQYU0wTzAzVnJmT0tuck1uRnhPY2dXbVJnMkZWUDNLWk90dEJRNGRMbExnZkVBdE42dDJPbkNnaVQyNjBEaHZrWXBPYXFRMC9QMk1uWXdUVGFPNHNzWnNUZklKdEZENmxHVW9LdXFGblJGTE1LTjdoeDg5RitNNjNlQndXOWZlYit2cjhhWGFqcUhkVHZzb3d2TVRuNlFWR2FYYlJycWU0SDNmWFQ5UCs3YzJXVGs2aWdMM0Job2s3dzgrNzMzK2diTWxMdS9mR0x1bjg5M2RJWVFsMm9zU2xiNVg1WVpUd1V1ZHJpL283ZStlcUNoQmVBZzhIV1hmdm1VbHZOTkJva29JUEsxenlFcDFaRXhzbVFiYWkvay96Sk1RRkwvRm9uZkt0bzVmWEx0Z2lDZmJZYTJMMVhVTUE4SkxRQWpucHoycnlMWEtXZm9oL1JCSDVRcGY3MmVLckY5R21qTUxGenlnbkdmRDQ3NmRtWnRlazBzdWxpNHN2RHNuVERDY1hKMTdGKzVpWVpzQmZ6bUJQR21UdkxhcjdPVTJCekJhUVI1TVFaemlGelVRcEwvSEVEL05YbnRXU2ZoaEdHWDNIanBXclNncVVaeEhqZjlsa2tLSm5mSkZGRjdqd25ZeVhlT3E2SjhYend6alBVa3J5N2F2WXVYcnU5bnJDRmNhaUlIUjdKMmRVM25Wc09UQ2NIeVYrVmc3QkZwWDVXSEc0Mklyc0pIN21PNGp3emFMSUovai81ampOMlBiaW5KZjRyZ0FsSmNCQmxJQnJ0c1Z2dHo3MXhpd2lPTmtxNDY4M25rVXpMOVZDbVc5VkRnMTZ2a2dpZ2c4VTVFUmhsa1RrSWlZb0JPcnRtNUs4eE4rOCtpQUhCQ3JqTWF4RTdydHVGS1ozSVNsUFQvajVUdDA4OUo5eEN1SmNYRndzd3YvaTVuU1QwdjVkelM4ZllwdEZ1SC9WVXVLSzlpSmMrYUVyY1hORzJtZWtpM0NiRFNSSVJlQ09qY0swNExlUHFaZkNXSzFVczFFV0ZCTDN0dUJSSEI4b3FDcDJEWmF0eFM4aTRyY25VT0UrTllzOU9TUjlYNFNMOEJONnJyVXR6K2wzU0VsdVVmd2YxVzVWdTlkQkV6ekNsdDhXRkswdG1uaHR3UkRiRnJMdHl1bWlRbTEwSFA1YlIyNExrS3RPdW9kdk8zb0s0YzRRTWh5M0l6M0o4anlnMjgxcmdyb2pEbnRrdDZnZ1hHTjBCKzlPalg0UzR5MjJLTzk0N2krQjNtSUw5ZXB6UDBCN2l5M2VhOUNmaG55TEN2VFZTYy9ndmtXRi9CcGN6NEcvbmVyYndiRyt6NkxBL1N6aHhMVHpjSEEzVHp3eHJZRUxkNVExYkhobW9UMUFYT3doNGhZak1wQzRDTjhoS1h3cVQrMmFiczBzUlIralBGdEdpYitobGU5eTlZM21rbHIrWXJFL2l3ZytrOEVha1MvVmNwWjBrTnYrTmJKWGtoT2NTb3Z3Z2tPeHI5RDhCTG1KWC9BL1laTTc5Q0Z4ZjlISWJYRng1S1owck1DSkRjODluTFU0NHFkWmkxdWp6Rm4rL0R5M0JwODhkbEdHVzF3TVRGb2M4K3FmLzZNK1VYMGw1RCt1UVYwakluaUdueVh1Yld2TUQvVFo0bzZVMmZvOXhiMHZ3alMzWDdDVE1YOThPNFhvV3FlUVJ1c0RuUEgrLzk5L1BrZ20vNFp3NkhSQ2NhSW9jZjJ3cnNHampFQy9SZFZNQ1U2Q0VjMEIveTF1MjhkdzFvS2gwMTIyNDV6R0V0SlBjQjAxUzdrb0pDV0hDeHhtS1ljU3pDRTd5ak11VzZLTVkxOEErMVRlWXd4TzdISzdYcFVBZi83UE9PN0hHZS9mMFgvL1R0WnJwcnYvTlVudDRPV01wb2VnT0U1cnpuQzlvLzJQTCt4TUYyTkhZZ0ZNdjc2WlNsd2JQdjRYMStkaWxLZlk1WktJRUVnRDZ5Z25McmZDT0taZkhJMklDMENwUmI4NG1rWWNuQ3E0UE9aUXlPVWhySDBKZkJpUFdzODB3WVVQMWhuNWFSWWw1Y1FQL0V6aVJMYm13NTR2NTBVWUVoSUg0dnFoeCtWaDVoTzZjb2pYWEJSaSttWFdTNjdQVWhNVmpINzNOZUNla3lqZzdDaGJjc2pKUUFYQVBjM2dZT0tWRWtQbFdSbGo2dFhBL0pHbUpUYVExQjlKM0Z1QVh1ZDU0bUdKYTdlNEFMMCtocWhBUGtFMndSSW4wQVp3V2pYd0t0WUJKTGZKdjRSN2NOdzIxTFo3cThjTi9DSC9JdnVFUDJqZlhhVWIrcjMyS21YTC9QejA2cXpGV3BFZE4xblB6S0p0VmpycG9ORzZFM3dYdy9SREkrOU9UMmMydXRublp6LzBzM0kzazdWMytzZVBPUzVPOEROT0V1eGU1NGtmZXRWaDJBODkxUXVqM2VPYlYremtvTDNHM0F0dWpYMXZtVWxjV3hEcUExdTJPSFN3MUJ5b1l1am1OVTV3bWxKN0hCSkFvY0dseEgycXNkdmFmUU5lNGxpWGRtZnpvMVkxUmZPbmU5Vjc1ZFhiOXRSVkR2djIxR0MwYzEvenIxckRXdUwrZWx2d3UvdW53K3NubnQxWkxqN1h0Nll6dGp1azA5Z21GL3g3NjIzUDY3aC8vY0hFbjN1SGNuS3FvQ2pNOEd0V00wU1NoLzEwR29XektNb2tMa3R5ZkREMm1PSkU0cTY2M1k1NE1GS2hqb09oNXpQUFUrdzRVUkQvWU5kQkV2ZFdKVzkyQzNUTjdvVjJXZ2JWSUQvRXlkNXBMbW8rVGsyOGo0ZmRBTDFJQXVOLzRpWnA3d2djaHhLdjdwMFgzT0ozN3Qvcm5OalVnOHY0WTRJNm92OTQ5TU5yK3M5UFBYTm5YMmVBdzRKNTlDNkI3NjgvcVpOdDc5Z1grOHZBeWp0M003YlhvSHQ2T1ltQ0JTKzlMWFpYb2JWUFAxQzJwUE1hMTZFTGVoOWE4N2I5dWVSdHNidGNZbXljT0tjTXV1d211YnBpb28vb0pSUHcyblBLY0JKVUI3SmJuS2JJd3o4aTRqdWx4TW1JRUJzNXE0ZG9Fbm5wWFhpVEpIWEhPaDlBSEljSWlkWS9Fci93Q2Zid0RkTXp4YTYxUytidFRwQUxNUXZSSnZzRVYrMkZnN2pqT0FmRnlQYUpuL2wwMDI0U3hSTDNWMzh5K1ZuYmpCTUZBUUpNL05lWEFQbGhUV0Z4bEdSTmYzNWpJUlBnTFBHZHRMV1ByeDlSa2tuY04rR2JVT05NL0FLSE9FMS9KSkhkVE92TExJc1ZuRW5jVzR5eXBjUjkyWEdNS2FQcTQzdDlEcFFpSDVGclRGQTV4MDRVdWdCUXUzVVNTQUZSbnUxR3UzWGpJOWYvNTRSaC9lTlRDMzBvUlJHUlBNQzNVSTVQS3BaRldvc0xnT0lIazZhUk0xbzcyek5yNzRSaW5HdHBqcXR6ckZ1N3V0S1N0bXNlWDU3Vi80Y3piWFlydjczWGJyN2JnK0tZbEU4QnpwYVJ5MHQ4bWlMKy9mOEZBQUQvL3hmcnV5cUpSd0FB
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370392"
      name: escalator
      owner: helm
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: sh.helm.release.v1.escalator.v1
    namespace: kube-system
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    nodegroups.json: |-
      {
        "node_groups": [
          {
            "name": "binding/web",
            "label_key": "pool",
            "label_value": "web",
            "cloud_provider_group_name": "escalator-web",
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
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:nodegroups.json: {}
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
      time: "2026-12-27T11:19:52Z"
    name: escalator
    namespace: kube-system
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: escalator
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: escalator
    namespace: kube-system
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - escalator-leader-elect
    resources:
    - leases
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - update
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: escalator
    namespace: kube-system
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: escalator
  subjects:
  - kind: ServiceAccount
    name: escalator
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: scalerbinding:kube-system:escalator
  rules:
  - apiGroups:
    - ""
    resources:
    - nodes
    - pods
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
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
      time: "2026-12-27T11:19:52Z"
    name: scalerbinding:kube-system:escalator
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: scalerbinding:kube-system:escalator
  subjects:
  - kind: ServiceAccount
    name: escalator
    namespace: kube-system
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      meta.helm.sh/release-name: escalator
      meta.helm.sh/release-namespace: kube-system
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: escalator
      scalerbinding.dev/cluster-namespace: escalator
      scalerbinding.dev/scaler: escalator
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
                k:{"name":"escalator"}:
                  .: {}
                  f:args: {}
                  f:command: {}
                  f:env:
                    k:{"name":"AWS_REGION"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:initialDelaySeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8080,"protocol":"TCP"}:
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
                  f:volumeMounts:
                    k:{"mountPath":"/etc/escalator"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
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
              f:volumes:
                k:{"name":"config"}:
                  .: {}
                  f:configMap:
                    f:name: {}
                  f:name: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:52Z"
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
      time: "2026-12-27T11:19:52Z"
    name: escalator
    namespace: kube-system
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: escalator
        scalerbinding.dev/cluster-name: escalator
        scalerbinding.dev/cluster-namespace: escalator
        scalerbinding.dev/scaler: escalator
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: fa84236f59906ee20059
          scalerbinding.dev/pools: MachinePool/web
        labels:
          app.kubernetes.io/name: escalator
          scalerbinding.dev/cluster-name: escalator
          scalerbinding.dev/cluster-namespace: escalator
          scalerbinding.dev/scaler: escalator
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
          - --nodegroups=/etc/escalator/nodegroups.json
          - --scaninterval=1m
          - --leader-elect
          - --leader-elect-config-namespace=kube-system
          - --leader-elect-config-name=escalator-leader-elect
          command:
          - /main
          env:
          - name: AWS_REGION
            value: us-east-1
          - name: POD_NAME
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.name
          image: ghcr.io/atlassian/escalator:v1.16.2
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /metrics
              port: metrics
              scheme: HTTP
            initialDelaySeconds: 15
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: escalator
          ports:
          - containerPort: 8080
            name: metrics
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /metrics
              port: metrics
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /etc/escalator
            name: config
            readOnly: true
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
        serviceAccount: escalator
        serviceAccountName: escalator
        terminationGracePeriodSeconds: 30
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
        volumes:
        - configMap:
            defaultMode: 420
            name: escalator
          name: config
