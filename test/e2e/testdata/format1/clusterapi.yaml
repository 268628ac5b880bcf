binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: ddbdba36-17cf-4142-8c09-baa7e6b4f783
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: clusterapi
    name: web
    namespace: clusterapi
  spec:
    deletionPolicy: Release
    maxReplicas: 10
    minReplicas: 0
    poolRef:
      kind: MachineDeployment
      name: web
    scaler: cluster-autoscaler
  status:
    capacity:
      labels:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
      resources:
        cpu: "8"
        memory: 32Gi
        pods: "110"
      sources:
        labels:
          kubernetes.io/arch: Default
          kubernetes.io/os: Default
        resources:
          cpu: Infrastructure
          memory: Infrastructure
          pods: Default
    cluster: clusterapi
    conditions:
    - lastTransitionTime: "2026-12-27T11:19:43Z"
      message: MachineDeployment web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:19:44Z"
      message: cluster-autoscaler is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:19:43Z"
      message: the scaler or the provider writes spec.replicas itself
      observedGeneration: 1
      reason: NotNeeded
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:19:43Z"
      message: the scaler can see what a new node would look like
      observedGeneration: 1
      reason: Published
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:19:44Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    maxReplicas: 10
    minReplicas: 0
    mode: ClusterAPI
    observedGeneration: 1
    pool:
      name: web
      uid: ddbdba36-17cf-4142-8c09-baa7e6b4f783
    replicas: 2
    scaler:
      image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
      namespace: clusterapi
      placement: Management
      release: clusterapi-cluster-autoscaler
management:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4YysyK2J5UGIvVnhEZlg1MFVjSjNHbHZhSDROU0E2emlObmZEYVZGZkR6QVNJaDhmbFplTXEvL3RYWjhDdnhHNlQzWld1ZEhXclhkV0dtVFBuZlQ3bmdQdFRqRkZFeFlHSVdaa1hORU5wZU5aK1BFTmxrZVFZTVpxSkhUR01ueEp4OEZOOENyTzgrQmVoS1V0cVNzU0JxRWpLeFptc25DbGY3bVY1SVBjSG43dm4vVzcvNHVMejUwdkZGVHNpUXgvY1FHaU9zekF0d2lRV0I2SVI1d1ZpVE1CSmxESmFVTEVqNWdVcXlsd2NpRnVxTHgwUkJ5Z3JnTU9JRm9pZ0FzSG5RK0VPSmFwb2xqZEhTT2Z5dWZUbTRMZWJCSlFMUlVDRk9mK21oakVKWTE5SVVwcWhJc21Fckl4eklTek9oYThrTFBoQ3IxbVNDeWdtY0NITWhEUkxua0pHTzBLY3dKb3dGekxLS01ycHVkZ1JVUnFhVzY0cVJleUlSWjJDQUNoTldZZ1I1K3lsSTdJRUw4UkJYRExXRVFzYXBRd1ZOQmNIZjI0RjNsNzg5SzgwSWVkRnlrQThyaFNSZHZQcVc2aGFqcldTWGZ2R2Qrd3hNM1JTSTNzbXVkWm4zN0Z2L0RtYmZyOFBWUW5wNDRwWUpQRzZwalFacW11dlZpV2tqU1JETjlldVBWNlBhMVZ5N1VBeTlLbmsyR3h0NkRORzlidlNHQ2JWa3kxOUc4YkZsOGxjWGJpV20zclJnMi9FMDJmSFdqRWM5dGF1dFdKT2QxYmgwUEFudHR5SHRZWW1NeHdSWmd5REJiS21rakVjQjFpL0tsSFhERjE3WExyMmpPRzZsM3AxdjNRc21SbmhWWG1uQkFHTzc4cjdhRlM0ODRVL1lXN2c2U2FzcTRuVms1QWxzMG0wQ3B6SXpIR3RYaHI2ckpySDA4b0wxZjdUWGZxRjFwTHZXcjJGb2N2OW9kOSsxOHdJV1QxbURNZHJSeG5scm0yVW5tVktqalVMaVBZMU5JWXk3T1U4M0licUYxcGZsUStSbWJ2V2FPM09lN2VjTjMzcEU2My9EU3Y5a3RPT2VvRm5tV3Vzalo3ZCs4U24zZHlmc0RIek5EUEF5a1BEdnoxZE90YjB5TjZXLzNXekQxbTlaMDgzRis3OEtzVEtOUEEwczU3RVU2RDFUTFIrRFhyaCt4cjlNeSs2ODM5akQ2QzNKcHBaTjNyY3M0bXUxc2pxU1c2NE84dUpXT2xxckhUWENjUHdmMjJjbG1YWW0zTmIyMU0yV1lBT0h2eW5vU3A1VXJyMmxNK2NMOXJOQzBNelMzY0lOa25hN3pQbXdqbXZaTVN4bXpxS3FUckt0QUw3R3VGVkFUUWNXMDNOeUt5eHdpcnZPZkhKODlkdlNHR2xlNTM0RDRwWms0Zzl1dytqWjBmcHkxNTg5MjNQbmhmRDhNcHZ6bVNsbzZ4a1Z6dlFUZUhhczhEVlJwSURlZ25WUzBQcnBWNDBZMTU4NTk5d1AwcDhRK2U2N1NKN2xoakQzaWErU2h5YkpkRlk0YzU3RURNS3NxYnN6cG8rZTEyekpGOUhwUmYxSmNlZXBaN1NXM09iaFZlK1kvVktyd3U4c2NxTGJ5NkE5czV2Vzl0dWVkN283ZjIrdkxWZjkyYmp5d0hXbUFVeGpheCtlUnVxdFJPTm5pZlJTQ1phVU9HSVhUUThmaTdST2xoUElsWk51czVxR0JXcEY5MWRHRituT2JHbmttdVA1NTZ5WW5jYitzdDBwN3Y3NUpzeFZQZGlSazI5YUpvVGEzYkltN0tTY1hmR2NPTXJvVEZzZk1RWXFybGpqWm1udC9vNGJxdkR2TkxFZUEwOFBVUm1CT2VDbjh5NjQ0cllWeGVHUGc0ZDY2WjBiRk5DV3I5R2R0cm9QT3hsdC9wTmlhekwzTkNPeXpqNXk3SkFYRTFsSjBxQnovV3RueFNHWG1USTZpMXVRL1gralk4TWw3NEg4WFFxWjh4ZjViUjV1NzZOdjFQNUNYZlZ3RkZleHlMNGxWUk11QzhkbHdsSC9keDlHSVAvcDE2RXQvWjVmd3lQSzA4emh5QXZzbnJ4cWZqRjBUaHc2bDVBN0ZuaWRjY3BqVVlTK09Za3lqKzNOVUM1dVVzM2V2dWQzL0ZZT0pvM0k1a1JiYlJ3N0ZuUTVFM1FIOUFCM1YvVlRSN2xQTTlkeXdIZmcxalJjZFNYOGZWNytGejYyendFdXB0LzBKNjI5QTEzelJCRjVqUFJieTZHb2VSVHBmWEowZHQ4ZU9pWHY2OUxtL1d0UHpTeDlTWm50M1hyQ0c5SDdBNzRRalcremhqV1ZoVzFaSjRuaVgzbEUrM1NSL1pzYmVocTVRN0oydENtbFJmUEFzaFBPTDZCdkxjd2RMZnlkTE9BM0xuQkVTZDlLVG80WTVQTHVLM0grbGoyNGxrSzllYjJXVHFLQzA3a3ZnRHI2dm93dngyYzh3L1hqblNOTmZQNTFvY2FNb1p6VWtjWnJXL0RxeFhRTm1wVk5YUTFJUGFVdVVNVmNsa09lTXpRU1VXczFjTFFDdVp5M1FiTTBQcTVPMVNYbm5LWEc5b0liQUtZTGZHVTFjTFF6U1ZjTTNTenlmL0R6eEFYUzhjMjE2NTFkMkZvb0o4cGd6TnhaQ3JJbmtKTk1wQTlsYnp1dUhldnNRTFpkeGZHdGZITkdGNDlHNk5aNHM3Vnl0UHVmS3oxRjRaR0tzQ1RrRWNhKzdEU3JkWEdCa1BBalErK0Y1bGRRK3VYN2x3Rkc2d240Q2RhNDJlTkhDcGd5TVMxSk4rRm1KdXJvZGVkSllZMmVpYWNIdWQ1VGZSeFFEUXpwankycjN4RG4vV3c5bkJoakNCT1Y2a1hFUk5yWUorSDl2NmI2K0RuaFdNSDk4UWV4eENMTnhDWDF1aXphZlVDRW8xU1R4dUZIcXk3Vm5tdHhRckVFZWpDNERZM2htcmgyTE5uOVBVdllyTVFiR1lXV0Z0eGZqWTBEL01XWEx2eWdSZlhXcTNiV2xPNHdQUDhLbm5mV2N0R2x3ODh4NmZHTUtnOGkwbkdjTGJEeDdGYXVSczU2cXZRc2RYbEpDcGtKekpyTHpJbGlFVmtYVlplZ3czVE4vZzBiUGc4eEVDdjZSL0hPbnlmZG5pdmxYTmJseVliak1YMW9SN2luRVp2dXhocTFoekJXcndHbjhodmJ6SHBSdmR0YkVjSDhqUzZlZmFVWG9Rc2N1OWEwOXExN3c3MkFhYndGSm5uNUxmNGMvYmdLUVdET2djK0E3SWJ3NEI1dGlyUitWVnBScU9jV09aNkVzbUJGNDFpbCtlZDJaeEFUcWtYUi9nemN3eTFmUDk4eXdYY2x4SjljYkhWTS9oUzFGKzRENk1JY2lteVo3MmR6cHIvc1Q1bUx0VGh5RnpNZEJPd2YveWdUQlBYbXNrOHBpVVdlMUcvZHEzWlYySUREaUFqQ3Y3VzRNT0RzNHpoVldIb2hDR0xKT1E2OFcvdXI1YXY3dnZRWDdpV3kzQmtsbEIvM3R3SG5xMlI1Q2pCaU1KYWU4cnpORjd2NHVQd3ZDSno3Y1dGb2ZVcVYzc29PRjZaOXpKaWpSbU9lb3hvWm9OZkZWNTdhazlaOGhqMG9vZmMwUHBMMTRiYzBxOXZRM1ZFTmJZbSt2UzFmMi83cVFNYjZDUWxtcjlmZDBxc2oxUEFCRVJuMTU0MldtT3A5Ylc5dlNmV25NVDhmNFVQYm5Oekx5OGN4QjdveWJ6ZjR1YldKN2Z4UFR3V0Q5dDZmeENUUkdFU0dsNHQ5bm9lQ1hBWmJqRVJyZy8ySE41Yi82UG5wcDQxaWwxVGxUMXQxY2JuN0ZYT1lZVmpFZmFnbTdrM21qS25PMlpFdi9sTGVzY0srSDlyUTZYSFp5SUhjUVcyV0l6VzkxRy9mSWo2RmNRQzBjZXllN2UvaHRPdUhhc1h1M00xaDdwckRNZVFjMVFzbTJ2WE5zTHRkNG5VWHRkY0d1RlY2TWJUQm9zT2pRT2VHdDAwL0xkWWNMR0hnV1JrM1VIT1c3aVdHeEJySlJuWGpqeTl2NmtodDBPL1AzMitPMEx2ZGQ3ZHllOG8vUUtQQUorNHFkZlVWNG5hS3VEUStTWnZ6alF6Y213ekovb0grb1ZvRHlOdVprWFJRUzYvUnRxb0pzTU52b1g3alcwM0dIaWJUK05kVENCTERsemx4Q3lpamFFOWZRVTRJbzMvUktQYTdkNWN0TE9VMWw0YlA1R08rdkF2Ky9UNCtOekF0WHBLYzU1WmtoTXhlWXh1R3d0SFpRWWY1MzJOeGdEckhkUXRPRzhHT09FKytUYVpxK3MyWmpZOXozNnZlMWlYMy9JQk9ib2k5dmpadFc4Mk5qbzJEOWxmOThZT1JETnJ6MkpsaXdtbWtQZDV2R3I5SEZuVDNtMm9hbzYxeXAxbzlJemtXWFd2OVdNczljdVpQYTY5cnZIdFpFeHFvOXpUK3QwSGZaeVNpT1d1UmRqTTVuaTk2ZjJmRTkrTlJsQlBBV3ZXcmpWYTNDdTluSnJqeXV2T05BUTF1TXZXZ04xdVExWENzY2t4czZPTWxvNDFUajJOU2NneU9ZWng5WEVGUGFJbGpXN3VSMi9uY2VKTDU4ak10aGxyUnpRdXptc1VIWTV1VDdTd3I5dWd3OVRwS1AyU2FLUFVnN0srVnpZbjgxKzF4YS9DN2xYcmNudVFoaUdkVGl2UEFyZ0NiV2xlYlVjZm9ReXRjYldoYXgra1BMWENNUitCN0pWd2FHL2I4TlprUnZSeDZuUnY4b05Xa2NFK2FFWDg1ZTIxZVpDS1BJMHBMcXpwVHU5dzFBL2QrMWN3UVFza29xdTZDNjJNWGl3ZGU1YmNobGNWMHN6QTAyZkp4QUtvTTgwbTBFWjF4OUp0eUNGNWphenAra0RlNFpYUDRSV0UwdGNaODdSUjcwSGhrSEFCcGV6bS91SHdYQjFDMEt5SVBZT3dxN3hvQmkyZWZKQkdJelBnNHd0N3VuN1F4NVVUdllaRGFrTDAyWEttbU1EWEY2eU5KSFNkK0JNbFlJNjFrdEJRZmthYStZenFKYlJrTlpRWmFGVnh4SjV4VjNyRmo4cHd4Q29YU3AvU0wxMG9mZGNmNVBuM0kwOE91emo5aU1XZ0h4eEI2M3BZUG94YWZZRDJrQ2hCNVdrUC9tYmRaTmpTMW5xVm9VOWxoNmtCMGZ6YzBLY1Z0SW1PZmVjN2M3VnVScVhtQXNvMlVzd1MybWdIN0dqZk5HMHhsTjhJZkJmelZuVnlVSnJiY2NOREE5VmZ3Y3BpTC9VZHlESVpxZ1Z2SzBhY3B3dGoyR2RFdTZtSTBxK1JzcW9jNnk1ditKaDk5NkpWYjVNcTlxQ0w0aWtyMllOVXNlT25NTFNONysrM0dIaS9ETGVwbWZ2dkprM2YvaW85bjRCUWZ4eFBQeEdLa1U4aC9aeGxIc0p2YzlDeDhsZzRWaTl3RmJOd29kMkp6WnluOUg5b3JEZmNHOUUxWXhMdWQwZkhrNGVQYVRqRUtZRVc4R1ZjTnhBSk4veWRnSG9mSFgvZUhSdC9udER0S1lWQ2Y2bjFLbktpYnZQblh6d0EzZFNWVzZ6YUhQUnNmT1h6bERYVWNVOXgvRlk0d0dRMWljeTE4Zldnai9kdjVwL1hOMUJyNjZ2VjVQbEdtWVNxaHFOK1lWeC9MVy9XZkg2VHR6T2FBdkZlcXhjM2puem5JOFZrV0crRFNodkpST3R2RkxPWjF6QVNtYldoclNxdkN3ckU1VEFhTFpIcE1oeFBlWC80anBsN3RmL3M1bTVUU05nWWtzT2IyZHYrTFBWRUlkdk03Vzgzend3M0NlalZYT1c0d1hkem4yMWgzVGpRTUx6eFRTVUl5RkJOeVZBdFhjdGNZQWpBV2wwalM1WTliU1M1ODJiMmhiYzlOT2lIeitZQ1E1dlZqc1hLaVo4VWhqWmFvb2NHMTBNQnNXb2o1TVZTSHpPczlHVWNUUm0vcnV6TlkyMG9qTHgvVzBQQjRqTk1rTlhxU1NUcTU4U1NtYU9zQW1USkorL2pwbGdzK04rUnVmUTA5dHhpTGtnK0VqZzg4TXp2YitZWTlwVHcrVlZrMWs1OGMyR01pdGkxNzNKRFc2VzRDNG1QQkVTYkp2YmRFYm1VMFJMcnpYNGNtV3V2YTlhT3d2R1M1Mm9qNWtFdnFKZ1NuT2Rxd0UrLzUxbG1TZlNiZkg4K0N2M2NaS2l1Q2VqWWNtVlBuektpL3gyK3hwdDdSM1ErclQybDkyOVBHY09aL085bW5jdHdORzU0VjNqQjRuMGJGQzQrR3h4SmdLVjN6d3QwenRQU1UxYXAwMlZIZFFDMmNEVzJ4ckc1NUhFUmpXVlhJMzlQdGk2ZjRVSy9zMzErZDBMT05iSm1OYkloWGpub2d2amYrTmN6VmdEMzltdkE0UTNlblFJQWFueW9PNnN3bjFWTmM4ZWVycmx2Ym9xck5aS0lObnBHR3A5ai9SM2Q3WHFHK1NaZjlFLzRrc25uZitEL3VEdGxyWDl2MWp4N0FJanQxcWMyT2dDN0tPYTcrVE5xMWVidlEyaE1NclFlYzYzWkdncUtvWE9nS3JWeHZzRFJLUFZDaUhjK2s5ck01bm1lY095Rmo1WExFbnJIM2JOSmxaOXJoT09qc3ZGNUR1ZGRyVno5cHNJQWdQUzNmQk5iaGFMSmp2ckVxZnpTYldpNnRwczZYWjRIWHZzZGdETUFYT1FqUEx1MmU5VDJVTXVBeHdsL0ZyR3h1MVQ4M2JyQm43WGQvZVBQQVNGL044OXMzNTJ2MjdxdHlBRitHOE90TGgvZUY4Y2ZPR05QLzgzejNtWmRXd3VOZ3MrbnU1dm5WRExQbzRUWGs1TnJsdEF3NEloSmRDNHpxcXNCTklPWThXZnppbXVQdytZTXdzaHc2Vzk4YjhKblRDdDJ5bDhjcFY5aERxWmVBVUZaYXZydi9WbkNxR2llWmRyVEQvbmszem5qUTNyOGpTN0FwcE01QjRzbmZIQURMTW42MURzOHg0RmxUck1xeEJSaG5KVHZueHNjZjUybU9kYi80dy94NVVkSHJCQXJhUzRPZm9vbzgzTng4T2VQamtqanF2bXc2eFZtSmFQdDNheU1peEQ0K3luaWpCSWFGeUZpK1p6aWpCYmlRQlE3WWhnaEgvalBxQi9tUlZhZkx5N3o4ekQ1dEhuWExvejlUMi9mdnh0VThubjM0bHplRVBoZU10WlFiUTllbEI3RlNmd1UrdnVITWVSUkJnSzhkTVE0SVhST0djVkZralZYMG9SY3hYRlM4SmZyOHUyMXlkNm1OQXVUTEN6cUlVTjVQbTAwTDNiRWpPWkptV0hhcm1vdGNOVlk0QTNOSW1FMDIxejQ4OGNMN01BQmpkRG1SYjdtVzVTUVJuZWlKRW55R2YvdlhwSUcvRDlYN0loUElkY3o3SG5waUkyMGU4WVJ6ODR3UzBweWxtWkpGUkthL2JGN3MxUHNpR2RuNERsNWlqRDlBN1IxbHRkNVFTTitaNmU5UHo3UkFuOWFKdG1DSlloODRoN0FsOUQ0S2Nrd1BRTTFudmxaVXFablVSaWY1ZUdhL2xGazdTS2NaQ1NKbXpVZWZVb3llbGJRTEFwalZJU3h2MXRIVnltS2dVTkdVVjZjTFZGZXRBVDIzMFVGV1JxdXdCTUNNQVFxd3FwWnVjY0h1TWtaQ1hPY1ZEU3I5NlFlN0NUZVhleTBIOEdhKzVjYlIydmYyendudFBxVUpnbjc0NHY4NWFLTG52b1VTZDNMeTh0K3YrOWRpa2ZkLzZlSTBsQURqcmcxV3RMbnE3UEd3MkhUbnQvOEtVWUlCMkZNZHlPL1hPeHNMc0xSZTEvM1A0TEwvK0R2c0hxY2pFOEw4UFF3aDcrV3FNQ0IrQVB5eEY5aTVwQjBtUkpVMEErU0E3M3lSVXZxdlVQbVQxenZSeVJLdVNpZDAweUU4Vk9HOGlJcmNWRm05UHkzSXRJVmlsSkdXeFoyTDgvK1ZwbWNFTGcyQk5zdVZQZzNXb3NEY1JNbCtTYjE3TG54M3ZxWC9UUjFIZm8waDdVeWthVXZ2VDcrako4dThTV2wzWXRlSDh3ZHhwQ251cDhoSjRFemdJTzEzaWtPdUhJN0l2ZC9ubXdoV0E0TzNtUS9jU0FlZGVIT3BwRGNOUHE0M3ByazA0N0lwK2FZRkdVMEJsNVBxUEQ4ZDZibzhIVFAzMjBHTFVSb0pRNWtpUXNwRHFSZnNOS2Nud2VJdnd0OThmbmlnaWc5b3ZRKzR5ZlVWM3I5aXk0dlZPMnIxVzJDSnZRSmxheUFrL2JxMGQ4b1BKL1BlK0xSRW5QY3pudDFSM3liVlRabnZIbjdIZ1Q5NVdxZXlYNi9wWDNOL2VpNzcyL3JJQmNyQTJOeWJTUzVPQkJaR0pjcjhWaUZQRUx6L0pCQWpwN29XWkdjMFNyRW9LSW54SEo2bE04d1Rrc28zNkwzaFY3MjVkN25McjFReU5NWHVlZjFwS003MmtBNDRTY3ZoM1Zaek9pL1M1b1hEZHRwQ2FFbVNWRHZJaG9sR2NSdFY1SnVRdkhsNVlYN1pCdytOUkY1ZG5iMkdQK2ZNT2VrQnNKYmtULzlFbnc5eHJ1WCtRZENKVC9HaXpBbUEyRitnQkllNDgydkZRYVBzU0NBZlFmQzQ2OS9qUEVvYnBaeVZ6aGMzOXhzUEc4Zy9Id1VVWnErc2czc2ZCUUhqK0l4MHAzSDM3amYvazUrM205M2NDN2Z0MjNEeFFubVhoN2p4L2dqZGprMnlUNDBETC9jNG9vMWQvQk5SdGlaYkpZdytqOURmZEJRR2VDaGdmQW5sNnl0MTQvaTRNL0hON0RoVWZ6UmVkd0ZiYlBvTFVUZ25Pd0RvLzBMaDE4b3JBYWl2S0kzQkgxYThEVlExZmtIWHRjZk9hTDRXeXkrUGFyQktuK0pOSWROemNJbDlkNnBtY1lhSnlWT0cwRTd2MkhzTjlYN0tDOG5rTUFIbFAvalB4ZlM3ZSszL2hmWkg0M3NoTkVaZlJvSVB6Y2U5QXVkZDRTZHdqdnZWZTdMWTV5WDNqUEZSVDU0ak0rRW44ZEs1N3VwZFU0YjZzTUY1ZFdiR1llT2g5STAzL094SFRENW40dDkwTVh5bEdLdXFvenkzejNtQTBHR3IvOG5YQWtwS25OS2hDeGhMQ2tMWVptVWpBZ0xTbFAraTh1RUVTRk5TSWYvNGpKUGhBQXVsS21BWXFHTWdZbHpvTlBRR0FnY2xqYm5WQ0VZVVEveklzbnFTUmlGeFVCUW1qUHZkM1FGUDZHNWtNUkMyeXNJMEZrd2ZuSk1sMElTVS80cjBIUGhTdUEvNnVTTThSK05Sc0pUbGtTQ2x4U0JnSEFCdWdEcWVaR2hndm8xbDFZUWlqcWxQRmlBK0VPVHJ2bU5iUC9TUVBnWm9kVzh6SHc2RU9TT0VLSFZRNHdxRkRMa01Ub1FwQmRPdW9YM0xla0lVdTdrdjlabEJHRVRwUnQ1OTBNTy9yRC9ZdG5oRDlyMWFGeklqelZwbkg0VEQ4ZlphQm8xdnV4WXEzWmlWNHZVQm8vSDI3VXQrOXVJNTE4T0V2MzAvZW1TcTZFc2tnajJIWmFMKzJSQjQ0RlFaQ1hkck56dmdibkdYamZCbkcvZUJ1K3BPYWU0NU1QZ0pDN29xdGd5TFVEa1grWFRKSjRsU1hGNFVudnZJYWZaUUxqbzlicktxenR0R1gxMTYrbkU5WnhpbkVUcDkyYmVNUkIrdG1takdYTmNONE9QTGNNNGlRc1V4alRMdDd5ZTdXZzF4ZWlJUXJjcitNZ0VEUERYWmlZN3l3Z0N5dng4VDJGbnd1T3Z4dFg3TzV1bFIyZlhiNWY5ZXBEOWR2M3ZwdHB2ZDd4anhIM2ttQ1B6N2lPazN6UDhQcUthLytBa2ZKK2JiWWZBSTJvemZYa1VCNUNSMHBLSGxDeEpVZE93OFJrTXY4YW5NSS9peTh1TzFGYWpTWHhEOHh6NTlIdkNRbHdQaEJGaXpFTjRjWjlNRWorL2piOW1XWklkeE1lSkVCVUV4Rml5L0o2RlZjaW9UNytDbFB5RVBUQ3dFd1dSMjVqVkVNK2prTkhHM1Y1SHRpQmdsQ0l2WkdFUmNxbEpscVFENGMrcnllVEhuakE0aVNJRXNQRFBJN0h5WTdjdVRiTGlNRVorTmlFYTBTSUxjZDdaeGZQM0pDc0d3cVYwMmRzN2g0VVZqV21lZjg4U2p4NUlIaFJGcXRGaUlQeE1VUkVNaEU4QlJhd0l6bkJBOGFMREQ5NmU4cksvTVl6RElrVHNtakpVenlHd0NPQ3gzdjRTeUR0SldXenY5dllkQXBId0grWW9wVm1Za0dPbi9aS1ZCc290ZzRSUm9abmVkb1JsV0FSQ25BaDU2WDFIUmRBQjBGZ0VxQkNRa0VFNXBVUW9vSFNBSERpZ3pUOEFrcFZ4RE9ndlRSbzgyZnlwRWxaRzlBYXF6VkVMN3RKU1IrQVY2bnNqOVg2SzZteTlydkd6cmRnTjhiMFVMcndtZXVEL0dWZHI4K0ZJQWQzYjFUUkIrLzhlaXR5TTRvOE9tbEdhc3ZwZkVTMkNoSWdETWMrUitQTC9BUUFBLy85QmVmQzZSRVlBQUE9PQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370383"
      name: clusterapi-cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: clusterapi
      scalerbinding.dev/cluster-namespace: clusterapi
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
      time: "2026-12-27T11:19:43Z"
    name: sh.helm.release.v1.clusterapi-cluster-autoscaler.v1
    namespace: clusterapi
  type: helm.sh/release.v1
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: clusterapi-cluster-autoscaler
      meta.helm.sh/release-namespace: clusterapi
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: clusterapi
      scalerbinding.dev/cluster-namespace: clusterapi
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
      time: "2026-12-27T11:19:43Z"
    name: clusterapi-cluster-autoscaler
    namespace: clusterapi
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: clusterapi-cluster-autoscaler
      meta.helm.sh/release-namespace: clusterapi
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: clusterapi
      scalerbinding.dev/cluster-namespace: clusterapi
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
      time: "2026-12-27T11:19:43Z"
    name: clusterapi-cluster-autoscaler
    namespace: clusterapi
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - machinedeployments
    - machinepools
    - machines
    - machinesets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - machines
    verbs:
    - update
  - apiGroups:
    - cluster.x-k8s.io
    resourceNames:
    - web
    resources:
    - machinedeployments/scale
    verbs:
    - get
    - patch
    - update
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    resources:
    - examplemachinetemplates
    verbs:
    - get
    - list
    - watch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: clusterapi-cluster-autoscaler
      meta.helm.sh/release-namespace: clusterapi
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: clusterapi
      scalerbinding.dev/cluster-namespace: clusterapi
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
      time: "2026-12-27T11:19:43Z"
    name: clusterapi-cluster-autoscaler
    namespace: clusterapi
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: clusterapi-cluster-autoscaler
  subjects:
  - kind: ServiceAccount
    name: clusterapi-cluster-autoscaler
    namespace: clusterapi
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      meta.helm.sh/release-name: clusterapi-cluster-autoscaler
      meta.helm.sh/release-namespace: clusterapi
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: clusterapi
      scalerbinding.dev/cluster-namespace: clusterapi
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
              f:automountServiceAccountToken: {}
              f:containers:
                k:{"name":"cluster-autoscaler"}:
                  .: {}
                  f:args: {}
                  f:command: {}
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
                  f:volumeMounts:
                    k:{"mountPath":"/etc/workload"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
              f:nodeSelector: {}
              f:securityContext:
                f:fsGroup: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  f:type: {}
              f:serviceAccountName: {}
              f:volumes:
                k:{"name":"kubeconfig"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
      manager: scalerbinding
      operation: Apply
      time: "2026-12-27T11:19:43Z"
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
      time: "2026-12-27T11:19:44Z"
    name: clusterapi-cluster-autoscaler
    namespace: clusterapi
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: clusterapi
        scalerbinding.dev/cluster-namespace: clusterapi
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
          scalerbinding.dev/inputs: b7e891543e62df715b50
          scalerbinding.dev/pools: MachineDeployment/web
        labels:
          app.kubernetes.io/name: cluster-autoscaler
          scalerbinding.dev/cluster-name: clusterapi
          scalerbinding.dev/cluster-namespace: clusterapi
          scalerbinding.dev/scaler: cluster-autoscaler
      spec:
        automountServiceAccountToken: true
        containers:
        - args:
          - --cloud-provider=clusterapi
          - --namespace=kube-system
          - --kubeconfig=/etc/workload/value
          - --enforce-node-group-min-size=true
          - --cordon-node-before-terminating=true
          - --expander=least-waste
          - --clusterapi-cloud-config-authoritative
          - --node-group-auto-discovery=clusterapi:namespace=clusterapi,clusterName=clusterapi,scalerbinding.dev/pool=71763af9ea03888999b8
          command:
          - /cluster-autoscaler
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
          volumeMounts:
          - mountPath: /etc/workload
            name: kubeconfig
            readOnly: true
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          fsGroup: 65532
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: clusterapi-cluster-autoscaler
        serviceAccountName: clusterapi-cluster-autoscaler
        terminationGracePeriodSeconds: 30
        volumes:
        - name: kubeconfig
          secret:
            defaultMode: 420
            secretName: clusterapi-kubeconfig
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "8"
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 32Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused: ""
    scalerbinding.dev/claim: '{"binding":"web","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/labels":"pool=ci","capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: clusterapi
    scalerbinding.dev/pool: 71763af9ea03888999b8
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
        f:labels:
          f:scalerbinding.dev/pool: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:19:43Z"
