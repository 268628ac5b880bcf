apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- installer.yaml
- installer_roles.yaml
- cluster_catalog.yaml
- cluster_extension.yaml
