# Enough to report the cluster to Ocean and to drain a node. Right-sizing, Spark and approving certificates would need
# rights over workloads and signers, and are left out.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "scaler.clusterName" . }}
  labels: {{ include "scaler.selector" . }}
rules:
{{- range $group, $resources := dict
  "" "events limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers services"
  "apiextensions.k8s.io" "customresourcedefinitions"
  "apps" "daemonsets deployments replicasets statefulsets"
  "argoproj.io" "rollouts"
  "autoscaling" "horizontalpodautoscalers"
  "autoscaling.k8s.io" "verticalpodautoscalers"
  "batch" "cronjobs jobs"
  "metrics.k8s.io" "pods"
  "node.k8s.io" "runtimeclasses"
  "policy" "poddisruptionbudgets"
  "storage.k8s.io" "storageclasses"
}}
- apiGroups: [{{ toJson $group }}]
  resources: {{ splitList " " $resources | toJson }}
  verbs: [get, list, watch]
{{- end }}
- apiGroups: [""]
  resources: [nodes]
  verbs: [update, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [delete]
- apiGroups: [""]
  resources: [events, pods/eviction]
  verbs: [create]
- nonResourceURLs: [/version, /version/]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
rules:
# Spot does not publish its lease's name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, create, update, patch, delete]
---
{{ include "scaler.bindings" . }}
