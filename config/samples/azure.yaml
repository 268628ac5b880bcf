# CAPZ does the resizing, so the autoscaler needs no credentials. A pool that joins with kubeadm needs this mode.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: rolling-scale-set
spec:
  poolRef: {name: rolling-scale-set}
  scaler: cluster-autoscaler
  mode: ClusterAPI
  minReplicas: 0
  maxReplicas: 10
---
# For another cluster, whose pools have bootstrap data that does not expire. The autoscaler signs in with a workload
# identity, and resizes the scale set itself.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerProfile
metadata:
  name: azure
spec:
  clusterAutoscaler:
    credentials:
      serviceAccountAnnotations:
        azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000000
---
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: scale-set
spec:
  poolRef: {name: scale-set}
  scaler: cluster-autoscaler
  profileRef: {name: azure}
  minReplicas: 0
  maxReplicas: 10
