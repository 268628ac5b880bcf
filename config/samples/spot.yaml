# The Secret named spot has the keys token and account.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerProfile
metadata:
  name: spot
spec:
  spot:
    credentials:
      secretRef: {name: spot}
---
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: stateless
spec:
  poolRef: {name: stateless}
  scaler: spot
  profileRef: {name: spot}
  # A pool that joins with a kubeadm token cannot be imported. Name a group instead: {virtualNodeGroupID: ols-...}
  spot: {import: true}
  maxReplicas: 50
