apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/scalerbinding.dev_scalerbindings.yaml
- bases/scalerbinding.dev_scalerprofiles.yaml
- bases/scalerbinding.dev_clusterscalerprofiles.yaml
- bases/scalerbinding.dev_scalerbindingsets.yaml
