{{- if .Values.serviceMonitor.enabled }}
{{- $name := include "scalerbinding.fullname" . }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge dict (.Values.serviceMonitor.labels | default dict) (include "scalerbinding.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "scalerbinding.selector" . | nindent 6 }}
  endpoints:
  - port: metrics
    path: /metrics
    scheme: https
    # Keeps a binding's namespace from being replaced by the operator's.
    honorLabels: true
    authorization:
      credentials: {name: {{ $name }}-scraper, key: token}
    {{- with .Values.serviceMonitor.interval }}
    interval: {{ . }}
    {{- end }}
    tlsConfig: {{- .Values.serviceMonitor.tlsConfig | default (dict "insecureSkipVerify" true) | toYaml | nindent 6 }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "scalerbinding.metadata" (list . "scraper") | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata: {{- include "scalerbinding.metadata" (list . "scraper") | nindent 2 }}
  annotations:
    kubernetes.io/service-account.name: {{ $name }}-scraper
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "scalerbinding.clusterMetadata" (list . "scraper") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-metrics-reader}
subjects:
- {kind: ServiceAccount, name: {{ $name }}-scraper, namespace: {{ quote .Release.Namespace }}}
{{- end }}
