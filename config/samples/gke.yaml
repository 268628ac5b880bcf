# For a MachinePool with a GCPManagedMachinePool.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: gke-workers
spec:
  poolRef: {name: gke-workers}
  scaler: gke
  minReplicas: 1
  maxReplicas: 10
