# For a pool that a scaler of your own resizes. The operator installs nothing.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: self-scaled
spec:
  poolRef: {name: self-scaled}
  scaler: external
