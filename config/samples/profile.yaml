# Bindings in this namespace use the profile named default unless they name another.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerProfile
metadata:
  name: default
spec:
  clusterAutoscaler:
    credentials:
      serviceAccountAnnotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/cluster-autoscaler
    scaleDownUnneededTime: 15m
    balanceSimilarNodeGroups: true
