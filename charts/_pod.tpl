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

{{/* The profile's affinity, and in a workload cluster a preference for the control plane. */}}
{{- define "scaler.affinity" -}}
{{- $affinity := deepCopy (.Values.runtime.affinity | default dict) }}
{{- if not .Values.runtime.kubeconfigSecret }}
{{- $nodes := $affinity.nodeAffinity | default dict }}
{{- $preferred := "preferredDuringSchedulingIgnoredDuringExecution" }}
{{- $controlPlane := dict "key" "node-role.kubernetes.io/control-plane" "operator" "Exists" }}
{{- $ours := dict "weight" 100 "preference" (dict "matchExpressions" (list $controlPlane)) }}
{{- $_ := set $affinity "nodeAffinity" (set $nodes $preferred (prepend (get $nodes $preferred | default list) $ours)) }}
{{- end }}
{{- toJson $affinity }}
{{- end }}

{{/* A Deployment up to its pod's containers and volumes. */}}
{{- define "scaler.deployment" -}}
{{- $runtime := .Values.runtime -}}
{{- $replicas := $runtime.replicas | default 1 | int -}}
{{- /* With two replicas one must be able to go, or a second that has no node would hold up every rollout. */ -}}
{{- $unavailable := ternary 1 (sub $replicas 1) (not (empty $runtime.stopOnePod)) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
spec:
  replicas: {{ $replicas }}
  # A paused rollout would keep the old pod, and so hold up an unbind.
  paused: false
  revisionHistoryLimit: 2
  # The old pod goes on scaling until the new one runs, unless it has to stop. A lease keeps them from both acting.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ if $runtime.stopOldPods }}{{ $replicas }}{{ else }}{{ $unavailable }}{{ end }}}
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
      {{- end }}
      {{- with include "scaler.affinity" . | fromJson }}
      affinity: {{ toJson . }}
      {{- end }}
      {{- with $runtime.topologySpreadConstraints }}
      topologySpreadConstraints: {{ toJson . }}
      {{- end }}
      {{- if $runtime.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- with $runtime.dnsPolicy }}
      dnsPolicy: {{ toJson . }}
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

{{/* The container's mounts and the pod's volumes, which end a Deployment. The list "own" has those of one chart. */}}
{{- define "scaler.volumes" -}}
{{- $volumes := .own | default list }}
{{- /* The whole Secret, with no subPath, so that a rotated token reaches the running pod. */}}
{{- with .root.Values.runtime.kubeconfigSecret }}
{{- $volumes = append $volumes (dict "name" "kubeconfig" "path" "/etc/workload" "secret" (dict "secretName" .)) }}
{{- end }}
{{- if .root.Values.runtime.caBundle }}
{{- $source := dict "name" (print .root.Release.Name "-ca-bundle") }}
{{- $volumes = append $volumes (dict "name" "ca-bundle" "path" "/etc/ca-bundle" "configMap" $source) }}
{{- end }}
{{- if $volumes }}
        volumeMounts:
        {{- range $volumes }}
        - {name: {{ .name }}, mountPath: {{ .path }}, readOnly: true}
        {{- end }}
      volumes:
      {{- range $volumes }}
      - {{ omit . "path" | toJson }}
      {{- end }}
{{- end }}
{{- end }}

{{- define "scaler.caBundle" -}}
{{- with .Values.runtime.caBundle -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ print $.Release.Name "-ca-bundle" | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  labels: {{ include "scaler.selector" $ }}
data:
  ca.crt: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "scaler.disruptionBudget" -}}
{{- if gt (int .Values.runtime.replicas) 1 -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  # A scaler that does not work must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ include "scaler.selector" . }}
{{- end }}
{{- end }}

{{- define "scaler.metrics" -}}
{{- $root := .root }}
{{- $name := $root.Release.Name }}
{{- /* A Cluster's name may have dots and start with a digit, and a Service's may not. */}}
{{- if not (regexMatch "^[a-z][-a-z0-9]*$" $name) }}
{{- $name = printf "%s-%s" $root.Chart.Name (sha256sum $name | trunc 8) }}
{{- end }}
{{- $metrics := $root.Values.metrics | default dict }}
{{- if $metrics.service -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ print $name "-metrics" | toJson }}
  namespace: {{ $root.Release.Namespace | toJson }}
  labels: {{ include "scaler.selector" $root }}
spec:
  clusterIP: None
  selector: {{ include "scaler.selector" $root }}
  ports:
  - {name: metrics, port: {{ .port }}, targetPort: metrics}
{{- end }}
{{- if $metrics.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $root.Release.Name | toJson }}
  namespace: {{ $root.Release.Namespace | toJson }}
  labels: {{ merge (include "scaler.selector" $root | fromJson) ($metrics.serviceMonitorLabels | default dict) | toJson }}
spec:
  selector:
    matchLabels: {{ include "scaler.selector" $root }}
  endpoints:
  - {port: metrics, path: /metrics}
{{- end }}
{{- end }}
