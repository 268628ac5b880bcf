# List this under `components` in the kustomization that installs Argo CD. The two examples beside it are for copying.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- path: argocd-cm.yaml
