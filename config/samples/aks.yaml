# For a MachinePool with an AzureManagedMachinePool or an AzureASOManagedMachinePool.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: agents
spec:
  poolRef: {name: agents}
  scaler: aks
  minReplicas: 1
  maxReplicas: 10
