apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- manager.yaml
- metrics_service.yaml
- disruption_budget.yaml
