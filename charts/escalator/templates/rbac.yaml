{{- if not .Values.runtime.kubeconfigSecret }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "scaler.clusterName" . }}
  labels: {{ include "scaler.selector" . }}
rules:
- apiGroups: [""]
  resources: [nodes, pods]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [nodes]
  verbs: [update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [escalator-leader-elect]
  verbs: [get, update]
# Its only events are about that lease.
- apiGroups: [""]
  resources: [events]
  verbs: [create, update, patch]
---
{{ include "scaler.bindings" . }}
{{- end }}
