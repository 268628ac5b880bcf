# A MachineDeployment on AWS, Azure or OpenStack, or on any provider that publishes status.capacity.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: deployment
spec:
  poolRef: {kind: MachineDeployment, name: deployment}
  scaler: cluster-autoscaler
  minReplicas: 0
  maxReplicas: 10
---
# An empty MachinePool whose provider publishes nothing, so the binding says what a node has.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: other-provider
spec:
  poolRef: {name: other-provider}
  scaler: cluster-autoscaler
  minReplicas: 0
  maxReplicas: 10
  capacity:
    resources: {cpu: 4, memory: 16Gi}
