# A batch pool whose jobs all select the label pool=batch. Escalator terminates nodes without evicting their pods.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: batch
spec:
  poolRef: {name: batch}
  scaler: escalator
  escalator:
    nodeLabel: {key: pool, value: batch}
    hardDeleteGracePeriod: 6h
