# A ConfigMap with the label that Grafana's dashboard sidecar looks for.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: scalerbinding-system
configMapGenerator:
- name: scalerbinding-dashboard
  files: [scalerbinding.json]
  options:
    disableNameSuffixHash: true
    labels:
      app.kubernetes.io/name: scalerbinding
      grafana_dashboard: "1"
