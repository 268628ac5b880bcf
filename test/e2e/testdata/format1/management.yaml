binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: 1f68623f-8000-4c07-8c2b-8a89521e6fa5
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: management
    name: web
    namespace: management
  spec:
    deletionPolicy: Release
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
          topology.ebs.csi.aws.com/zone: Infrastructure
          topology.kubernetes.io/region: Infrastructure
          topology.kubernetes.io/zone: Infrastructure
        resources:
          cpu: MachineType
          ephemeral-storage: Image
          memory: MachineType
          pods: Default
    cluster: management
    conditions:
    - lastTransitionTime: "2026-12-27T11:19:29Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:19:30Z"
      message: cluster-autoscaler is looping and has found the pool
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:19:29Z"
      message: spec.replicas follows Auto Scaling group management-web
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:19:29Z"
      message: the scaler can see what a new node would look like
      observedGeneration: 1
      reason: Published
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:19:30Z"
      message: the scaler is in charge of the pool
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    group: arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:4a70a390-bbe4-43f4-baf5-cb96a26c862b:autoScalingGroupName/management-web
    maxReplicas: 10
    minReplicas: 0
    mode: Cloud
    observedGeneration: 1
    pool:
      name: web
      uid: 1f68623f-8000-4c07-8c2b-8a89521e6fa5
    replicas: 2
    scaler:
      image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
      namespace: management
      placement: Management
      release: management-cluster-autoscaler
management:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4YmEzT2lTUGYvS2hUUDJ5UURHRE9qVmZOQ3pBZzRhaVlhdVcyMnRwcnVEaENieThOTmNTcmYvVituUWFPSnptVjNYejMxVDAxcUluVDN1Wi96T3dmOExzWW9vbUpmakZDTWZCclJ1TGpFck13TG1sMmlza2h5akJqTnhBc3hqSjhTc2Y5ZGZBcXp2UGlMMEpRbE5TVmlYMVFrNWVaU1ZpNlZqdyt5M0pkN2ZhVjM5ZWxhNlZ4L1VucUtLMTZJRFAzbUJrSnpuSVZwRVNheDJCZU5PQzhRWXdKT29wVFJnb29YWWw2Z29zekZ2cmcvOWVWQ3hBSEtDdUF3b2dVaXFFRHdkeXZjU1lrcW11VU5DZWxLdnBMZUVYNi9TVUM1VUFSVVdQQlBhaGlUTVBhRkpLVVpLcEpNeU1vNEY4TGlTdmhDd29JdjlKb2x1WUJpQWhmQ1RFaXo1Q2xrOUVLSUUxZ1Q1a0pHR1VVNXZSSXZSSlNHNXA2clNoRXZ4S0pPUVFDVXBpekVpSFAyY2lHeUJLL0VmbHd5ZGlFV05Fb1pLbWd1OXYvWUM3eS8rT0d2TkNGWFJjcEFQSzRVa1hieTZtdW9XbzYxa1YxNzZqdjJtQms2cVpFOWwxenIybmZzcWI5Z3MyOFBvU29oZlZ3Uml5UmV4NVFtUTNYcjFhcUV0SkZrNk9iV3RjZmJjYTFLcmgxSWhqNlRISnR0RFgzT3FINWZHc09rZXJLbHI4TzQrRGhacUN2WGNsTXZXdnBHUEh0MnJBM0RZWGZyV2h2bWRPWVZEZzEvWXNzOVdHdG9Nc01SWWNZd1dDRnJKaG5EY1lEMVFZazZadWphNDlLMTV3elgzZFNyZTZWanljd0lCK1c5RWdRNHZpOGZvbEhoTGxiK2hMbUJwNXV3cmlaV1YwS1d6Q2JSSm5BaU04ZTErc25RNTlVaW5sVmVxUGFlN3RPUHRKWjgxK3F1REYzdURmMzJzMlpHeU9veVl6amVPc29vZDIyajlDeFRjcXg1UUxRdm9UR1VZUy9uNFM1VVA5SjZVQzRqTTNldDBkWmRkTzg0Yi9yYUoxcnZLMVo2SlQ4NzZnYWVaVzZ4Tm5wMkh4S2Zkbkovd3NiTTA4d0FLOHVHZjN1MmRxelppYjB0Lzl0bUg3SzZ6NTV1cnR6RklNVEtMUEEwczU3RU16anJtV2k5R3ZUQzl6WDZaMTUwNy8vRUhuRGVsbWhtM2VqeHdDYTZXaU9ySzduaEt5MG5ZcVdyc2RMZEpnekRiMjJjbDJYWVhYQmIyek0yV1lFT2x2N1RVSlU4S2QxNnlqWG5pM2J5d3RETTBoMkNUWkwyODV5NVFPZU5qRGgyVTBjeFZVZVpWV0JmSXh3VWNJWmpxNmtabVRWV1dPVTlKejU1L3ZJVktheDBieE4vcVpnMWlkaXp1eHc5TzBwUDl1TDdyd2YydkJtR0E3K2h5VXBIMmNpdWRxU2J3clhuZ2F1TkpBZjBFcXFmREsyYmV0R2NlZkc5UCtWK2xQaUd6blhiUWZZOE1ZYmRYWHlWT0RaTG9ySENYWFFoWmhSa3pkaTlOWHYyT21aSnZveEtMK3BKamoxUFBhVzc1VFlMQjc1amRVdXZBN3l4eW91bk4zRDJxOSsydHQzenZOUGJyL3Z5M242ZDZjNlhBNnd4QzJJYVdiM3lMbFJySnhvOVQ2S1JUTFNnd2hHN2FYaThMdEUyMkU0aVZrMDZ6bVlZRmFrWDNkOFlYMlk1c1dlU2E0OFhuckpoOTd2ejErbXI3aDZTcjhaUVBZZ1pOZldpV1U2cytURnZ5a2JHblRuRGphK0V4ckR4RVdPbzVvNDFacDdlNnVPMHJZN3pTaFBqTmZDMGpNd0k2SUtmekR2aml0aURHME1maDQ0MUxSM2JsSkRXcTVHZE5qb1B1OW1kUGkyUjlTazN0Tk15VHY2MkxCQlhNOW1KVXVCemUrY25oYUVYR2JLNnE3dFFmWGpuSThPMTcwRThuY3NaaXpjNWJkR3ViK1B2WEg3Q0hUVndsTGV4Q0g0bEZSUHVTNmRsd2xFdmQ1ZGo4UC9VaS9EZVByOGV3K1BLMDh3aHlJdXNibnd1Zm5FMERweTZHeEI3bm5pZGNVcWprUVMrT1lueTY3WUdLTlA3ZEtlM24va2RqNFdUZVRPU0dkRkdLOGVlQjAzZUJQM0JPYUQ3UWQza1VjN3p3clVjOEQySUZSMUhQUm5mL2dxZmEzK2ZoMEIzaTkrMHB5MTl4UjB6UkpINVRQVHB6VENVZktxMFBqbDZudytQL2ZMbmRXbTN2dldISnJiZTVleTJicDNnN1lUZEFWK294cGM1dzlxbW9wYk04eVN4Qno3UlB2bklubThOWGEzY0lka2EycXp5NG5rQStRbkhVOGg3SzBOM0swODNDOGlkT3h4eDFwZWlJeHE3WE1adFBkYkhzaGZQVTZnM2Q4L1NTVnh3SnZjRldGZTN4L250aU02L1hEdlNMZGJNNXpzZmFzZ1k2S1NPTXRyZWhZTU5uRzNVcW1yb2FrRHNHWE9IS3VTeUhQQ1lvWk9LV0p1Vm9SWE01Ym9ObUtIMWNuZW9yajNsUGplMEVkZ0VNRnZpS1p1Vm9adHJ1R2JvWnBQL2g5Y1FGMnZITnJldWRYOWphS0NmR1FPYU9ESVZaTStnSmhuSW5rbGVaOXg5MEZpQjdQc2I0OWI0YWd3SHo4Wm9ucmdMdGZLMGV4OXJ2Wldoa1Fyd0pPU1J4ajZzZEd1MXNjRVFjT1BTOXlLelkyaTkwbDJvWUlQdEJQeEVhL3lza1VNRkRKbTRsdVM3RUhNTE5mUTY4OFRRUnMrRW44ZDUzaEo5SEJETmpDbVA3WUZ2NlBNdTFwWTN4Z2ppZEpONkVUR3hCdlpadHZmZlhRYy9MeHc3ZUNEMk9JWlluRUpjV3FOcjArb0dKQnFsbmpZS1BWaDNxL0phaXhXSUk5Q0Z3VzF1RE5YQ3NlZlA2TXZmeEdZaDJNd3NzTGJoL096T1BNNWJjRzNnQXkrdXRkbTJ0YVp3Z2VmRklQazFXdXRHbDB1ZTQxTmpHRlNleFNSak9IL0Z4N0ZhdVRzNTZrSG8yT3A2RWhXeUU1bTFGNWtTeENLeVBsVmVndzNUZC9nMGJQZzh4a0J2enorTmRmZys3ZmhlSytlK0xrMTJHSXZyUXozR09ZM2VYbU9vV1hNQ2EvRWFmQ2EvdmNla085MjNzUjBkeWRQbzV0bFR1aEd5eUlOcnpXclh2ai9hQjVqQ1UyU2VrOS9qei9uU1V3b0dkUTU4Qm1RM2hnSHpiRldpaTBGcFJxT2NXT1oyRXNtQkY0MWlsK2VkK1lKQVRxbFhKL2d6Y3d5MS9KQys1UUx1UzRtK3V0bnJHWHdwNnEzYzVTaUNYSXJzZWZkVlo4MHYxc2ZNaFRvY21hdTViZ0wyajVmS0xIR3R1Y3hqV21LeEYvVnExNXAvSVRiZ0FES2k0RzhOUGp5aVpRd0hoYUVUaGl5U2tOdkVuejRNMW0vdSs5QmZ1SmJMY0dTV1VIL2UzUWVlclpIa0tNR0l3bHA3eHZNMDNyN0d4ekc5SW5QdDFZMmhkU3RYV3hZY3J5eTZHYkhHREVkZFJqU3p3YThLcnoyMXA2eDVESHJSTWplMDN0cTFJYmYwNnJ0UUhWR05iWWsrZSt2ZiszN3F5QVk2U1lubUg5YWRFdXZqRkRBQjBkbXRwNDIyV0dwOTdXRHZtVFZuTWYvZjRZUGIzRHpJQzBleEIzb3lIL2E0dWZYSmZYd1BUOFhEdnQ0ZnhTUlJtSVNHZzlWQnp5TUJMc010SnNMMTBaN2plOXQvbFc3cVdhUFlOVlhaMHpadGZNN2Y1QnhXT0JaaFM5M012ZEdNT1oweEkvcjBiK2tkSytEL3JRMlZMcCtKSE1VVjJHSTEyajVFdlhJWjlTcUlCYUtQWmZmK2NBMC91M2FzYnV3dTFCenFyakVjUTg1UnNXeHVYZHNJOTU4bFVuc2RjMjJFZzlDTlp3MFdIUnBIUERXNmFmaHZzZURxQUFQSnlMcUhuTGR5TFRjZzFrWXliaDE1OWpDdEliZER2ejk3dmo5eDN0dTgreXEvby9RS1BBSjg0cVplVTE4bGFxdUFReGU3dkRuWHpNaXh6WnpvdjlFdlJBY1ljVGNyaW81eStTM1NSalVaN3ZBdDNHOXN1OFBBKzN3YXY4WUVzdVRBVmM3TUl0b1lPdEJYZ0NQUytFODBxdDNPOUthZHBiVDIydm1KZE5LSGY5aW54NmZuQnE3VlZScDZaa25PeE9TcGM5dFlPQ2t6K0RqdmF6UUdXTytvYmdHOU9lQ0VoK1RyWktGdTI1alo5VHlIdmU1eFhYN1BCK1RvaXRqalo5ZWU3bXgwYWg1eXVPNmRIWWhtMXA3RnloWVR6Q0R2ODNqVmVqbXladDI3VU5VY2E1TTcwZWdaeWZQcVFldkZXT3FWYzN0Y2V4M2o2OW1ZMUVhNXAvVTZTMzJja29qbHJrWFkzT1o0dmVuOW54UGZqVVpRVHdGcjFxNDFXajBvM1p5YTQ4cnJ6RFVFTmJqRHRvRGQ3a0pWd3JISk1iT2pqTmFPTlU0OWpVbklNam1HY2ZWeEJUMmlKWTJtRDZQMzh6ang1ZUxFekxZWmEwYzBMcTVxRkIyUGJzKzBzRy9ib09QVTZTaTlrbWlqMUlPeWZsQTJKNHNmdGNWdnd1NU42M0ozbElZaG5jNHF6d0s0QW0xcFh1MUhINkVNclhHMU85YytTbmxxaFdNK0Fqa280ZERldHVHdHlZem80OVRwVFBPalZwSEJQbWhGL1BYZHJYbVVpanlOS1M2czZjenVjZFFMM1ljM01FRUxKS0tydWd1dGpGNnNIWHVlM0lXRENtbG00T256WkdJQjFKbGxFMmlqT21QcEx1U1F2RWJXYkhzazczRGdjM2dGb2ZSbHpqeHQxRjBxSEJLdW9KUk5INWJIZEhVSVFiTWk5aHpDcnZLaU9iUjQ4bEVhamN5QWp5L3MyWGFwanlzbmVndUgxSVRvOC9WY01ZR3ZqMWdiU2VnMjhTZEt3QnhySTZHaC9JdzA4eG5WYTJqSmFpZ3owS3JpaUQzamp2U0dINVhoaUZVdWxENmxWN3BRK201L2srZWZqenc1N09MblJ5d0cvZUFJV3RmajhtSFU2aExhUTZJRWxhY3QvZDI2eWJBOVcrdFdoajZUSGFZR1JQTnpRNTlWMENZNjlyM3ZMTlM2R1pXYUt5amJTREZMYUtNZHNLTTliZHBpS0w4UitDN21yZXJrcURTMzQ0WmxBOVhmd01yaUlQVWR5VElacWdWdkswYWNweHRqMkdORW0xWkU2ZFZJMlZTT2RaODNmTXkvZWRHbXUwc1ZCOUJGOFpTTjdFR3FlT1duTUxTZDd4KzJHUGl3RExlcG1mdnZMazNmL1NnOW40RlFuMCtubjROSGdabUg4UHNjZEtvOEZvN1ZEVnpGTEZ4b2QySXo1eW45WHhyckRROUdkTTJZaFB2ZHlmSGs4V01hRG5GS09BdjRNbTRiaUlRYi9zNUF2ZDhkZjk2ZkduK2UwZTA1aFVKL3FYVXJjcVp1OCtkZlBBRGQxSlZick5vUWVqYSs4SG5LRnVxNHB6aCtLeHhnc3BwRTV0YjRjdFRIKzlQRjlYWUt0YlllYkNiUFUyVVNxaHFPZW9WeCs2V2Nidm44Sm05bk5BWGl2VlkzYmh6NTNrZUt5YkRlQnBVMmtvblcyeWxtTjY5aEpESnJROXRVWGdjVWlNdGhORm9qMDJVNG52SCs4QmRtN3RYaHM1djdYU0ZoWTBnTzcyWnZoN1BVTTRWc043ZS8yejB6M0NXZ04zT1Ywd1ovbmZ2c0Mrdk9nWWJoMURlVklDQkROU1ZEdFhRdGM0VWhBR3QxaXl4WjlyU1I1QzZhMlJmZTk5Q2dIejZiQ3d4dFhqc1dLeWQrVWhqYWFJMldEYTZIQW1MVlJzaUxwVDVtV09uSk9Kb3hmbDA1bU1mYVVCaDUvN2FGZ3NWbm1DQ3IxWlZJMU11SkpUTkgyUVRJa3MvZXgwMnhXUEgvSTNQdGFleTV4VnlRZkNSd2VPQ1ozOS9OTWV3WjRmT3J5S3lkZUhwampJcll0ZTl6UTl1a3VBT0pqd1JFbXlYMi9RbTVsTkVhNjgxK0hKbGJyMlBXanNMeGt1ZHFJK1pCTDZpWUV0QnpOZUNuMS9Vc3N5VDZORCtjajBJL054bXFXd0k2dGx6WjAyZU02UCtFci9IdTNnbWR6MnBQNmY3WFU4WkFrLy9mckhNWmpzWU43d292V0x4dmc4TEZaNE1qQ2JEMDYvTUNuZk8wOXBSTjZuVFlTUjJBTFZ5TmJYRnNybmxjUkdQWjFjZy9rNjNEWjdqUTcreWYzNTJSYzR1c2VZMXNpRmNPdWlEK2QvNzFqQlhBdmIwYWNIaURkMmNBZ0JvZjZzd3J6R2RWczl5eFoxdnVtN3ZpYW8wa29vMmVrY2JuV1A5RWQ2ODl3MktYTDNwbmZNbms4ei93Zjl5WnNkYS9kMnVlUFFERWR1dFRPeDJBWFJUemwva3phdFhtNzBOb1RESzBMbk90K1JZS2lxRnpvQ3ExY2I3QzBTajFRb2gzUHBQYXplWjVubkRzbFkrVlR5WDBqcS9QSmxWTzF3akhKMlhqOHh6T3UxcTUrclRDQUlEMDkzd1RXNFdpeVU3NnhMbjgwbW5PZEcwM2RUbzhEN3oxT3dCbkFMakk3L0RzMnU1SjIwTXRBeDRuL0ZuRXp1NVM4VS9yQm4vV2R2K3ZQd2VFL04wOHMvM2xmTjNXYlVVTzhQc1liblc1L0xVNC9nMGFCL3B2bnZjMjY5cGFhQlI4UHQzWlBhZVNlUjRsdko2Y1hiT0doZ0ZIVEtJTG1WRmREYUFaeEl3L20xZGNleHcyTkFnanc3Vy84NzBKbnpGdDJEbC9jWlJlaFRtWWVnTUVaYW5wdnc5bkNhT2llWlpwejM3TEovOEpqZC9TNDA5MEFUYWRMRGhZUE9PRE8yQkp0dWZlNFRrTkxIT2FWU0dtQ09Pay9QVzV3ZW5YYVJxeS91ZlA0c3VmRjJLRldFbHpzZjlkUkptZmkvMC8vcndRYVZ3MWY3ejJDdk9TMGZadVZzWkZDUHg5RjNGR0NZMkxFTEY4UVhGR0M3RXZpaGRpR0NFZitNK29IK1pGVmwrdFB1VlhZZkpoOTY1ZEdQc2YzcjkvMTYva3E4N05sYnc3NEZ2SldITnFTM2hWZWhRbjhWUG9IeEpqeUtNTUJIaTVFT09FMEFWbEZCZEoxbHhKRXpLSTQ2VGdMOWZsKzJ1VGcwMXBGaVpaV05SRGh2SjgxbWhldkJBem1pZGxobW03cXJYQW9MSEF1ek9MaE5Gc2QrR1BQMTlnQnc1b2hIWXY4aldmb29RMHVoTWxTWkl2K2I4SFNlcnpmNjU0SVQ2RlhNK3c1K1ZDYktROU1JNTRlWWxaVXBMTE5FdXFrTkRzTTFybjRvVjRlUWt1azZjSTA4K2dwc3U4emdzYThUdXZhdnY4Z1JiNHd6ckpWaXhCNUFNM1BWOUM0NmNrdy9RUzlIZnBaMG1aWGtaaGZKbUhXL3E1eU5wRk9NbElFamRyUFBxVVpQU3lvRmtVeHFnSVkvOTFIZDJrS0FiV0dFVjVjYmxHZWRIY2dKMzVaNmt2Uy8yREpuUk5QWEh2YzN2WEgxaUx2K1pmTk9OdUpyWStLdmJGTXIva1I4cmNjek1LSElGeVhpWGtuMmd0OXNXZGNQbk9WUTVJSHF4L09YU3IyOUNuT2F5OXdjVHJ5cmpUcFozT1U2OTNqVDhTU2J3UW96QUd2K3BjZ3c4bHJIa25zMzBMVk95TElNbUZ5TlhIZ3dNTUpmYkZ4a0x2WDhSdGxrT004QmRDRDRTRHdOdUlmVm5pSk1XK3ROOCtSVGdJWS9vdFNkaUhabjhlSVA0T0tiMmgxOTJuRzlTVDRKZDgraWhkTjJwcVgwa0ZqbEtHTUtmTlQ5b3hJcjdzRjdYZVQrZ1RLaG0vY1JEcy95Q3FyNis2NHNuNFBXMlVnNkFXbTFOYUpWOFJXdTFwdk5Nb2FPT0hxM2w4L0h4TCt3N3h5UmVMM3ljWkxsWVcwNEp5YlNTNTJCZFpHSmNiOFZUNk9YSG0xZkVCT1hxaWwwVnlTYXNRZzRxZUVNdnBTVDdET0MwaE40cmRqN2lINU02TmRFMVI5OFpEVDkzcjB6dGFyMzNuUmkvSDZVN002SDlMbWhjTncya3A5a1Zaa2lDYlJEUktNZ2l2amlSTlEvSGw1WVU3YXh3K05ZRnplWG41R1A5SFdQQ2orc0o3WVQvOHNLWTl4cS92U1BlRlNuNk1WMkZNK3NMaUtQayt4cnVYd1B1UHNTQ0FaZnZDNDQvZmNYOFVkMHU1RXh5dmIyNDJQdGNYdmorS0tFM2ZXQVYyUG9yOVIvSFUwUmVQUDNFOHZ2T1EzazkzY0M1L2JkdU9pelBNdlR6R2ovSHYyT1hOODRsam02QTB6VCs4R3VaMnYvYi9qZktiUnNsVGlybXFNc3JmL3MvN2dnd2YveU1NaEJTVk9TVkNsakNXbElXd1RrcEdoQldsS2YvZVFjS0lrQ2JrZ24vdklFK0VBQzZVcVlCaW9ZeUJpU3M0cHptakwvRDgwZENwUWpDaUh1WkZrdFdUTUFxTHZxQTBOQjllenhYOGhPWkNFZ3R0VWhlZ0JEQk9PYVpySVlrcC95N0VsVEFRK0ZjYk9HUDhxeE9SOEpRbGtlQWxSU0FnREtpQWM1SVhHU3FvWDNOcEJhR29VOW9YNWdtRHc1Y3BRUVZ0Ym1TSGwvckM5d2h0Rm1YbTA3NGdYd2dSMml4alZLR1FJWS9SdmlDOThLUGJQTndlSGFFQ0I1UC9XWmNSaEYyVTd1UTlERG40WWYvRHNzTVBlaTJtWE1qZnE2YjgvQ1llVHJQUlZGUys3RlJOUGJPTFYxVys2VTFkM1RPK2ozWCs0YWlZelg0OVVYSUZsRVVTd2I3amt2aVFyR2g4RU92d2M0aFR1TExlQWhYT01vY3FCeHJPS1M1NU41VEVCZDBVZTY0RkNQcEJQa3ZpZVpJVWZRSGcvcHQ3eTV4bWZlR20yKzBvYis1b2dJbmYzWG82Y3oybkdDZFIrcTNCcEgzaGU1c3hHaWg2MjREVFBjTTRpUXNVeGpUTDk3eGV2cDdWMUtFVEd0MnY0TEFXTFBEM2NPMnJhUVFCbXJRRGhWMEtqeWY3dGNNdHpacVR6ZHY3WlQvdTVONnYvMWxiOTM3SEwvUjRKOGljYVBoT3lIaXUrenRjU3VPcUwvengvVkhjWjV6WFJwQkhYeXRwLy9HMVgzb1VYLzQ4OExjZGp1VXV2d095ajJJZnNrVmE4cTBBWnZscERaemwxemlnZlJSZlhsNlAya3VleEZPYTU4aW4zeElXNHJvdmpCQmpIc0tyaDJTUytQbGQvQ1hMa3V6SWdjL0VrQ0FneHBMMXR5eXNRa1o5K2dXY2lWTjRFN3lOS0lqY3hheUdnQnVGakRadThUYjBCQUdqRkhraEM0dVFTMDJ5Sk8wTGZ3d21rejhQaE1GSkZDR0FiSCtjY09ZRC9hVkpWaHc3OGZjbWhpSmFaQ0hPTDE0RDdsdVNGWDNoay9TcGUwQ0hoUldOYVo1L3l4S1BIa2tlRkVXcTBhSXZmRTlSRWZTRkR3RkZyQWd1Y1VEeDZvSVQzbE41T2R3WXhtRVJJblpMR2FvWEVBQUVzRkwzY0Fra2hxUXM5bmU3aHc2QlNQZ3ZjNVRTTEV6SUtXby9aS1dCV2VzZ1lWUm9XdUFMWVIwV2dSQW5RbDU2MzFBUlhBQ2dLd0pVQ0VqSW9OUlJJaFNRM0VFT0hORG1LNnBaR2NlQXpOS2t3WHJOVDVXd01xSlRxQWNuTGZpYVBpNEVYa08rTlZJZnBwS0x2ZGMxZnJZWHV6bjhJTWNLYnc4OTh2K01xN1g1NDBTSk85alZOQ2lIMzlpVm0zSEh5VzRkcFNtci80cG9FU1JFN0l0NWpzU1gvd3NBQVAvL0FWb3F6dVk4QUFBPQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798370369"
      name: management-cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: management
      scalerbinding.dev/cluster-namespace: management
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
      time: "2026-12-27T11:19:29Z"
    name: sh.helm.release.v1.management-cluster-autoscaler.v1
    namespace: management
  type: helm.sh/release.v1
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: management-cluster-autoscaler
      meta.helm.sh/release-namespace: management
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: management
      scalerbinding.dev/cluster-namespace: management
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
      time: "2026-12-27T11:19:29Z"
    name: management-cluster-autoscaler
    namespace: management
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      meta.helm.sh/release-name: management-cluster-autoscaler
      meta.helm.sh/release-namespace: management
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: cluster-autoscaler
      scalerbinding.dev/cluster-name: management
      scalerbinding.dev/cluster-namespace: management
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
                  f:env:
                    k:{"name":"AWS_REGION"}:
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
      time: "2026-12-27T11:19:29Z"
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
      time: "2026-12-27T11:19:30Z"
    name: management-cluster-autoscaler
    namespace: management
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: management
        scalerbinding.dev/cluster-namespace: management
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
          scalerbinding.dev/inputs: 57c9a13604ea56baf54e
          scalerbinding.dev/pools: MachinePool/web
        labels:
          app.kubernetes.io/name: cluster-autoscaler
          scalerbinding.dev/cluster-name: management
          scalerbinding.dev/cluster-namespace: management
          scalerbinding.dev/scaler: cluster-autoscaler
      spec:
        automountServiceAccountToken: false
        containers:
        - args:
          - --cloud-provider=aws
          - --namespace=kube-system
          - --kubeconfig=/etc/workload/value
          - --enforce-node-group-min-size=true
          - --cordon-node-before-terminating=true
          - --expander=least-waste
          - --nodes=0:10:management-web
          command:
          - /cluster-autoscaler
          env:
          - name: AWS_REGION
            value: us-east-1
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
        serviceAccount: management-cluster-autoscaler
        serviceAccountName: management-cluster-autoscaler
        terminationGracePeriodSeconds: 30
        volumes:
        - name: kubeconfig
          secret:
            defaultMode: 420
            secretName: management-kubeconfig
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "2"
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 15Gi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 8Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: by-hand
    scalerbinding.dev/claim: '{"binding":"web","adoptedMark":"by-hand","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: management
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/replicas-managed-by: {}
    manager: scalerbinding-shield
    operation: Apply
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:19:29Z"
tags:
  Name: management-web
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/arch: amd64
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/os: linux
  k8s.io/cluster-autoscaler/node-template/label/node.kubernetes.io/instance-type: m5.large
  k8s.io/cluster-autoscaler/node-template/label/topology.ebs.csi.aws.com/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/region: us-east-1
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/resources/cpu: "2"
  k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage: 15Gi
  k8s.io/cluster-autoscaler/node-template/resources/memory: 8Gi
  k8s.io/cluster-autoscaler/node-template/resources/pods: "110"
  kubernetes.io/cluster/management: owned
  scalerbinding.dev/managed-tags: T77daM6XzZ1gmNERj5DGhDBxkKTbAWhR2Hezu3xuZlDcXEW7IR
  sigs.k8s.io/cluster-api-provider-aws/cluster/management: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
