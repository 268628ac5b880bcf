apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- cluster-autoscaler.yaml
- profile.yaml
- cluster-profile.yaml
- binding-set.yaml
- escalator.yaml
- schedules.yaml
- spot.yaml
- azure.yaml
- aks.yaml
- gke.yaml
- rosa.yaml
- cluster-api.yaml
- external.yaml
