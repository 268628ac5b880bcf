# Gives the autoscaler of each Cluster labelled env=prod an IAM role of its own.
apiVersion: scalerbinding.dev/v1alpha1
kind: ClusterScalerProfile
metadata:
  name: prod
spec:
  clusterSelector:
    matchLabels:
      env: prod
  profile:
    clusterAutoscaler:
      credentials:
        serviceAccountAnnotations:
          eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/${cluster.name}-scaler
