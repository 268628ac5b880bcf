apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The operator's namespace.
namespace: scalerbinding-system
labels:
- pairs:
    app.kubernetes.io/name: scalerbinding
resources:
- scraper.yaml
- monitor.yaml
- rules.yaml
