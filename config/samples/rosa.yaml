# For a MachinePool with a ROSAMachinePool.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: rosa-workers
spec:
  poolRef: {name: rosa-workers}
  scaler: rosa
  minReplicas: 1
  maxReplicas: 10
