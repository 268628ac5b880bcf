{{/* Values are written as JSON throughout, so that users' text stays text. */}}

{{- define "scaler.selector" -}}
{{ merge (dict "app.kubernetes.io/name" .Chart.Name) .Values.runtime.labels | toJson }}
{{- end }}

{{- define "scaler.metadata" -}}
name: {{ .Release.Name | toJson }}
namespace: {{ .Release.Namespace | toJson }}
labels: {{ include "scaler.selector" . }}
{{- end }}

{{- define "scaler.roleMetadata" -}}
name: {{ .Release.Name | toJson }}
namespace: {{ .Values.roleNamespace | default .Release.Namespace | toJson }}
labels: {{ include "scaler.selector" . }}
{{- end }}

{{- define "scaler.clusterName" -}}
{{ printf "scalerbinding:%s:%s" .Release.Namespace .Release.Name | toJson }}
{{- end }}

{{- define "scaler.serviceAccount" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
  {{- with .Values.runtime.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- end }}

{{- define "scaler.bindings" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "scaler.clusterName" . }}
  labels: {{ include "scaler.selector" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "scaler.clusterName" . }}}
subjects:
- {kind: ServiceAccount, name: {{ .Release.Name | toJson }}, namespace: {{ .Release.Namespace | toJson }}}
---
{{ include "scaler.roleBinding" . }}
{{- end }}

{{- define "scaler.roleBinding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "scaler.roleMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name | toJson }}}
subjects:
- {kind: ServiceAccount, name: {{ .Release.Name | toJson }}, namespace: {{ .Release.Namespace | toJson }}}
{{- end }}

{{/* A Deployment up to its pod's containers and volumes. */}}
{{- define "scaler.deployment" -}}
{{- $runtime := .Values.runtime -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
spec:
  replicas: 1
  # A paused rollout would keep the old pod, and so hold up an unbind.
  paused: false
  revisionHistoryLimit: 2
  # The old pod goes on scaling until the new one runs, unless it has to stop. A lease keeps them from both acting.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ if $runtime.stopOldPods }}1{{ else }}0{{ end }}}
  selector:
    matchLabels: {{ include "scaler.selector" . }}
  template:
    metadata:
      labels: {{ merge (include "scaler.selector" . | fromJson) (omit $runtime.podLabels "app.kubernetes.io/name") | toJson }}
      {{- with $runtime.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Release.Name | toJson }}
      {{- if $runtime.kubeconfigSecret }}
      automountServiceAccountToken: {{ not (empty .Values.managementRules) }}
      {{- else }}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      {{- end }}
      {{- with $runtime.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
      {{- with $runtime.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with $runtime.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- with $runtime.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        {{- if not $runtime.omitIDs }}
        {{- range list "runAsUser" "runAsGroup" "fsGroup" }}
        {{ . }}: {{ $.Values.uid | default 65532 | int64 }}
        {{- end }}
        {{- end }}
        seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "scaler.container" -}}
name: {{ .Chart.Name }}
image: {{ .Values.runtime.image | toJson }}
{{- with .Values.args }}
args:
{{- range . }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- with .Values.env }}
env: {{ toJson . }}
{{- end }}
{{- with .Values.runtime.credentialsSecret }}
envFrom:
- secretRef: {name: {{ toJson . }}}
{{- end }}
resources: {{ .Values.runtime.resources | toJson }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
